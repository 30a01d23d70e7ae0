"""The phrases that name things, as a search takes them."""

import pytest

from latentstream_ros.language.phrases import head_of, indefinite, qualified
from latentstream_ros.query.seeing.vocabulary import turns_on_colour
from latentstream_ros.query.seeing.writing import holds, words_sought


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("room 214", "214"),
        ("Have you seen gate B12 on the left?", "b12"),
        ("Did you see room 2.14 in the last 5 minutes?", "2 14"),
        ("Is the word EXIT in view?", "exit"),
        ("a sign that says keep off the grass", "keep off the grass"),
        ('"Fire exit"', "fire exit"),
        ('Have you seen a "no entry" sign?', "no entry"),
        ('Have you seen a "ladder"?', ""),
        ("Where's the dog's bowl?", ""),
        ("a 3d printer", ""),
        ("Have you seen 2 cats?", ""),
        ("Was there a cat after 5?", ""),
        ("Any cats in the last 10s?", ""),
        ("the word on the door", ""),
    ],
)
def test_words_to_look_for(text, words):
    assert words_sought(text) == words


@pytest.mark.parametrize(
    ("writing", "words", "held"),
    [
        ("ROOM214", "214", True),
        ("Room 2140", "214", False),
        ("FIREEXIT", "fire exit", True),
        ("Exits", "exit", False),
        ("B-12", "b12", True),
        ("anything", "?", False),
    ],
)
def test_what_counts_as_the_same_words(writing, words, held):
    assert holds(writing, words) is held


def test_colour_words():
    yes = ("Is the cup green?", "What color was it?", "an orange cone", "Welche Farbe hat es?")
    no = ("Have you seen an orange?", "Is the cup white?", "Was there a bored dog?")
    assert [text for text in yes + no if turns_on_colour(text)] == list(yes)


def test_the_head_of_a_phrase():
    assert head_of("a pen lying on the long table") == "a pen"
    assert head_of("a bottle of oil") == "a bottle of oil"


def test_a_quality_joins_its_thing():
    assert qualified("the gate", "open") == "the open gate"
    assert qualified("anyone", "riding a bike") == "anyone riding a bike"


@pytest.mark.parametrize(
    ("thing", "asked"),
    [
        ("my orange bag", "an orange bag"),
        ("the man with the keys", "a man with the keys"),
        ("our keys on the bus", "keys on the bus"),
        ("a dog", "a dog"),
    ],
)
def test_the_vlm_is_asked_about_any_such_thing(thing, asked):
    assert indefinite(thing) == asked
