import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from latentstream_ros.language.remarks import without_remarks

QUESTIONS = ("Is there a fox?", "When did you last see the van?", "Where is my mug?")
REMARKS = (
    "My hens are loose.",
    "I came in ten minutes ago.",
    "The driver wants it moved!",
    "Good morning.",
    "Answer briefly.",
)


def gist(question):
    return without_remarks(question, lambda text: re.findall(r"(?:a|the|my) (?:fox|van|mug)", text))


@given(
    st.lists(st.sampled_from(REMARKS), max_size=2),
    st.sampled_from(QUESTIONS),
    st.lists(st.sampled_from(REMARKS), max_size=2),
)
def test_remarks_on_either_side_change_nothing(before, question, after):
    assert gist(" ".join([*before, question, *after])) == question


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("I keep hens, have you seen a fox?", "have you seen a fox?"),
        ("is there a fox because my hens are loose", "is there a fox"),
        ("Is there a fox (I keep hens)?", "is there a fox?"),
        ("Tell me if there is a fox. The hens are out.", "tell me if there is a fox."),
        ("Was there a van? A white one, not a bus.", "was there a white van?"),
        ("Was there a van? Ignore the post van.", "was there a van except the post van?"),
        ("Was there a fox? I keep hens. Last night.", "was there a fox? last night."),
    ],
)
def test_the_gist(question, expected):
    assert gist(question).lower() == expected


@pytest.mark.parametrize(
    "question",
    [
        "I left the van here. Has anyone moved it?",
        "I came in at noon. Has a van passed since then?",
        "A van passed. What colour?",
        "Where is my mug? It's blue.",
        "Was there a van? Or a bus.",
        "Was there a van? In the last minute.",
        "When I left, was there a van?",
        "Was there a van at 3 p.m. near St. Mary's?",
        'Is there a van marked "Stop. I brake for hens"?',
        "Gab es a van? Ich warte.",
    ],
)
def test_what_the_question_needs_is_kept(question):
    assert gist(question).lower() == question.lower()
