import pytest
from hypothesis import given
from hypothesis import strategies as st

from latentstream_ros.language.exclusions import find_exclusion
from latentstream_ros.language.unseeable import beyond_sight


@pytest.mark.parametrize(
    ("question", "things", "rest"),
    [
        (
            "Is anyone other than the nurse wearing gloves?",
            ("the nurse",),
            "Is anyone wearing gloves?",
        ),
        ("Besides the van, was there a vehicle?", ("the van",), "Was there a vehicle?"),
        ("other than the fox which animals did you see", ("the fox",), "Which animals did you see"),
        (
            "Any fruit except the fig, the pear and a lime today?",
            ("the fig", "the pear", "a lime"),
            "Any fruit today?",
        ),
        ("Was anyone but the man in the hat there?", ("the man in the hat",), "Was anyone there?"),
        ("Any car other than the taxi 5 minutes ago?", ("the taxi",), "Any car 5 minutes ago?"),
        ("Did anyone but the old man ride a bike?", ("the old man",), "Did anyone ride a bike?"),
        ("Is anyone other than you here?", (), "Is anyone here?"),
    ],
)
def test_an_exception_is_taken_out_of_the_question(question, things, rest):
    found = find_exclusion(question)
    assert (found.things, found.rest) == (things, rest)


@pytest.mark.parametrize(
    "question",
    [
        "Is there a cup besides the laptop?",
        "Is the chair set apart from the table?",
        'Does a sign say "no entry except bicycles"?',
        "Sorry to bother anyone but is the door open?",
    ],
)
def test_the_same_words_may_except_nothing(question):
    assert find_exclusion(question) is None


WORDS = ("is", "anyone", "other than", "except", "but", "besides", "the fox", ",", "?", "or", "ago")


@given(st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join))
def test_an_exception_always_leaves_a_shorter_question(question):
    if found := find_exclusion(question):
        assert 0 < len(found.rest) < len(question)


@pytest.mark.parametrize(
    ("question", "what"),
    [
        ("Did you hear an alarm?", "sound"),
        ("Hello. Does it smell of gas?", "smell"),
        ("When will the bus arrive?", "future"),
        ("Do you know what time it is?", "time"),
        ("What\u2019s your battery level?", "own state"),
    ],
)
def test_what_no_picture_shows(question, what):
    assert what in beyond_sight(question)


@pytest.mark.parametrize(
    "question",
    [
        "There was a noise earlier. Did you see anyone?",
        "I smell smoke. Is there a fire?",
        "Is there a sound bar?",
        "Will you tell me what you see?",
        "The courier will come soon, is he there?",
        "The van came at what time?",
        "What time is it on the clock?",
        "What is the temperature on the display?",
        "Can you see your battery?",
    ],
)
def test_a_question_that_only_mentions_such_things_is_answered(question):
    assert not beyond_sight(question)
