"""No text makes the reader raise, or take more than linear time."""

import contextlib
import random
import re
from datetime import datetime
from pathlib import Path

import pytest
from steps import count_steps

from latentstream_ros import language
from latentstream_ros.errors import InputError
from latentstream_ros.language import (
    amounts,
    durations,
    exclusions,
    grammar,
    negation,
    periods,
    phrases,
    remarks,
    states,
    unseeable,
)
from latentstream_ros.messages import MAX_QUESTION
from latentstream_ros.replay.questions import parse_time

NOW = datetime(2027, 1, 4, 12)
OPENINGS = (
    *("", "Is there a dog? ", "Is the ", "When was the ", "Have you seen ", "Is anyone "),
    *("How many ", "How long has ", "Has the ", "Which ", "Is there anything other than "),
)
ENDINGS = ("", "?", " ok", "x", " ok?", ". Ok", " not there?", " ago?")
SCRAPS = (
    *("1", "12", "1day", "2:30", "1.5", "31 June", "9" * 30, "a", "the", "is", "was", "not", "no"),
    *("dog", "or", "and", "today", ",", ".", "?", "!", '"', "\u201c", "(", "-", "'", "猫", "\0"),
)
# Whatever a pattern names is what can make it struggle, so the words come from the sources.
WORDS = sorted(
    {
        word
        for path in Path(language.__file__).parent.glob("*.py")
        for word in re.findall(r"(?<=[|:])[^\W\d][\w' ]*(?=[|)])", path.read_text())
    }
)
KNOWN_TRAPS = [
    ("Is there a dog? ", "1day ", "ok"),
    ("", "1", "?"),
    ("When was the ", "was ", "?"),
    ("", "is ", "ok?"),
    ("Is the gate ", "!", "x"),
]


def recipes(count):
    """An opening, a piece to repeat, and an ending."""
    rng = random.Random(0)
    for _ in range(count):
        words = [rng.choice(rng.choice([WORDS, SCRAPS])) for _ in range(rng.randint(1, 3))]
        space = rng.choice(["", " ", " ", " "])
        yield rng.choice(OPENINGS), space.join(words) + space, rng.choice(ENDINGS)


def parse_every_way(text):
    periods.find_period(text, NOW)
    remarks.without_remarks(text, lambda _: ["a dog"])
    grammar.possible(["now"], text.lower())
    for parse in (
        *(durations.find_duration, durations.find_count, durations.find_bound, amounts.find_amount),
        *(exclusions.find_exclusion, negation.affirm, states.with_state_in_subject),
        *(unseeable.beyond_sight, phrases.indefinite, phrases.split_lack, phrases.members),
    ):
        parse(text)
    with contextlib.suppress(InputError):
        parse_time(text)


def growth(parse, opening, piece, ending):
    """How many more steps the third thousand characters take than the second."""
    texts = [opening + piece * (1000 // len(piece) * size) + ending for size in (1, 2, 3)]
    count_steps(lambda: parse(texts[0]), 10**6)  # Patterns are compiled on first use.
    one, two, three = (count_steps(lambda t=text: parse(t), 100 * len(text)) for text in texts)
    return (three - two) - (two - one)


def test_the_measure_sees_a_quadratic_pattern():
    assert growth(re.compile(r"(?:\w )+\d").search, "", "a ", "") > 50


def test_parsing_takes_linear_time():
    for recipe in [*KNOWN_TRAPS, *recipes(60)]:
        assert growth(parse_every_way, *recipe) < 20, recipe


def test_a_jumble_of_words_raises_nothing():
    rng = random.Random(0)
    for _ in range(3000):
        words = [rng.choice(rng.choice([WORDS, SCRAPS])) for _ in range(rng.randint(1, 9))]
        parse_every_way(rng.choice(OPENINGS) + " ".join(words) + rng.choice(ENDINGS))


@pytest.mark.parametrize("length", [40, MAX_QUESTION])
def test_the_whole_reader_is_bounded(models, length):
    reader = models.reader
    for opening, piece, ending in [*KNOWN_TRAPS, *recipes(15)]:
        text = (opening + piece * length)[: length - len(ending)] + ending
        count_steps(lambda t=text: reader.read(reader.gist(t)), 100_000 + 100 * length)
