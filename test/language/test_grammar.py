import math

import pytest

from latentstream_ros.language.amounts import find_amount
from latentstream_ros.language.phrases import indefinite, members, without_action
from latentstream_ros.language.states import with_state_in_subject


@pytest.mark.parametrize(
    ("phrase", "things", "every"),
    [
        ("a fox a hen or my duck", ["a fox", "a hen", "my duck"], False),
        ("any forks or spoons", ["any forks", "spoons"], False),
        ("a tall man and a van", ["a tall man", "a van"], True),
        ("a black and white cat", ["a black and white cat"], False),
        ("a man with a hat and a beard", ["a man with a hat and a beard"], False),
    ],
)
def test_a_list_is_split_and_a_description_is_not(phrase, things, every):
    assert members(phrase) == (things, every)


def test_an_action_is_no_part_of_who_has_to_be_there():
    assert without_action("the tall man holding a saw") == "the tall man"
    assert without_action("the red washing machine") == "the red washing machine"


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Are there more than two vans?", (3, math.inf, False, "Are there any vans?")),
        ("Are there at most 4 vans?", (-math.inf, 4, False, "Are there any vans?")),
        ("Did it pass exactly three times?", (3, 3, True, "Did it pass ?")),
        ("Did it pass twice?", (2, math.inf, True, "Did it pass ?")),
        ("Are there two vans?", None),
        ("Did you once see a van?", None),
        ("Was there a van more than 5 minutes ago?", None),
        ("Did you just see a van?", None),
    ],
)
def test_amounts(question, expected):
    found = find_amount(question)
    assert (found and (found.least, found.most, found.of_times, found.rest)) == expected


@pytest.mark.parametrize(
    ("question", "field", "expected"),
    [
        ("Was the barrow there?", "kind", "seen"),
        ("Have you seen a fox since the tractor?", "kind", "order"),
        ("How long has the gate been in view?", "kind", "lasting"),
        ("How many geese have you seen?", "kind", "past"),
        ("Do you see a fox anywhere?", "kind", "present"),
        ("How many geese did you spot on the lake?", "kind", "past"),
        ("Can you see a fox in your past frames?", "kind", "seen"),
        ("Have we stood here before?", "kind", "revisit"),
        ("Which birds have you seen?", "kind", "listing"),
        ("Tell me who you saw", "kind", "listing"),
        ("What colours did you see on the kite?", "kind", "past"),
        ("Which metal objects have you seen?", "kind", "listing"),
        ("What things did you see?", "kind", "summary"),
        ("What was the last cyclist wearing?", "end", "last"),
        ("Was there a fox a moment ago?", "duration", 30),
    ],
)
def test_function_words_settle_a_reading(models, question, field, expected):
    assert getattr(models.reader.read(question), field) == expected


@pytest.mark.parametrize(
    ("question", "word"),
    [("Is anyone wearing goggles right now?", "goggles"), ("Has anybody fallen?", "fallen")],
)
def test_what_someone_does_is_part_of_the_subject(models, question, word):
    assert models.reader.read(question).subjects.whole.endswith(word)


@pytest.mark.parametrize(
    ("question", "restated"),
    [
        ("When was the back door last open?", "When was the open back door last there?"),
        ("How long has my bin been not full?", "How long has my empty bin been there?"),
        ("When was the lamp switched on?", "When was the switched on lamp there?"),
        ("When was the cup on the desk?", "When was the cup on the desk?"),
        ("Was the door open?", "Was the door open?"),
    ],
)
def test_a_state_joins_the_subject_of_a_question_of_time(question, restated):
    assert with_state_in_subject(question) == restated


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
