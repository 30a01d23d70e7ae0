"""Replies that are babble, are cut short, or quote what is not there."""

import re
from types import SimpleNamespace

import pytest
from footage import keyframe, photo
from hypothesis import given
from hypothesis import strategies as st

from latentstream_ros.clock import Timeline
from latentstream_ros.config import Config
from latentstream_ros.memory.memory import Ingest, Memory
from latentstream_ros.messages import Box, Request, Status
from latentstream_ros.models.ocr import Line
from latentstream_ros.query.answering import answer
from latentstream_ros.query.policies import POLICIES, Policy
from latentstream_ros.query.resources import Hooks, Models
from latentstream_ros.query.speech import agree

FRAME = keyframe(photo("coffee.png").resize((16, 9)), 0)


def reply_to(script, limit=64):
    """The answer and the streamed text, if the VLM says `script` three letters at a time."""
    pieces = [(piece, 0.9) for piece in re.findall(r" ?\w{1,3}| ?\S", script)]
    prompt = SimpleNamespace(generate=lambda most: iter(pieces[:most]))
    ocr = SimpleNamespace(read=lambda _: [Line("EXIT", Box(0, 0, 1, 1), 1.0)])
    models = Models(SimpleNamespace(prompt=lambda _: prompt), ocr=ocr)
    config, shown = Config().updated({"max_new_tokens": limit}), []
    memory = Memory(config, Ingest(), Timeline(lambda: 0))
    memory.take(FRAME, 0, None, None)
    policy, hooks = Policy(POLICIES["recent"].find, careful=True), Hooks(on_text=shown.append)
    return answer(Request("?"), memory, models, config, hooks, policy=policy), "".join(shown)


@pytest.mark.parametrize("script", ["The. The. The. The.", "The.", "It is in the", "... ...", ""])
def test_babble_is_no_answer(script):
    given, shown = reply_to(script)
    assert (given.status, given.text) == (Status.UNSURE, "")
    assert len(shown.split()) <= 1


@pytest.mark.parametrize(
    ("script", "text"),
    [
        ("A cup, a cup, a cup, a cup, a cup", "A cup"),
        ("It is red. It is red. It is red. It is", "It is red"),
        ("No.", "No."),
        ("It shows 1 000 000 000 stars.", "It shows 1 000 000 000 stars."),
        ('A door marked "Exit" is open.', 'A door marked "Exit" is open.'),
        ('A door marked "Office" is open.', "A door marked (unreadable) is open."),
        ("The man's sign reads 'Hello'.", "The man's sign reads (unreadable)."),
    ],
)
def test_what_is_left_of_a_reply(script, text):
    given, shown = reply_to(script)
    assert given.text == text
    assert shown.startswith(text)


@given(st.integers(2, 20))
def test_a_reply_never_ends_in_mid_word(limit):
    script = "Refrigerators stand beside the dishwasher's half-open door today"
    given, shown = reply_to(script, limit)
    assert shown == given.text
    assert f"{script} ".startswith(f"{given.text} ")


def test_two_replies_agree_only_in_what_they_add():
    question = "What colour is the bag?"
    assert agree("The bag is red.", "It is a red and black bag.", question)
    assert not agree("The bag is red.", "The colour of the bag is blue.", question)
