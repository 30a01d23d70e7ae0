import pytest
from hypothesis import given
from hypothesis import strategies as st

from latentstream_ros.language.negation import affirm


@pytest.mark.parametrize(
    ("question", "positive", "place"),
    [
        ("Is the room empty?", "Is anyone there?", ""),
        ("IS THE STAFF KITCHEN STILL VACANT ?", "Is anyone still there ?", "the staff kitchen"),
        ("Has everybody left the lab?", "Is anyone there?", "the lab"),
        ("Is the ramp clear of pallets?", "Is there any pallets?", ""),
        ("Is the cat out of sight?", "Is the cat in view?", ""),
        ("Is there no-one here?", "Is there anyone here?", ""),
        ("No rush, but is the gate not locked?", "No rush, but is the gate locked?", ""),
        ("Check that the cat isn\u2019t there", "Check that the cat is there", ""),
        ("Have you never seen a fox?", "Have you ever seen a fox?", ""),
        ("Is the street clear?", "Is there a vehicle or a person?", ""),
        ("Did you see neither a fox nor a hen?", "Did you see a fox or a hen?", ""),
        ("Has nothing moved?", "Has anything moved?", ""),
        ("Was the room always empty?", "Was anyone there?", ""),
        ("¿No hay nadie?", "Is anyone there?", ""),
    ],
)
def test_a_negative_question_is_the_denial_of_a_positive_one(question, positive, place):
    found = affirm(question)
    assert (found.question, found.place) == (positive, place)
    assert (found.negated, found.lacking) == (True, False)


@pytest.mark.parametrize(
    ("question", "negated", "lacking"),
    [
        ("Is the room occupied?", False, False),
        ("Is the room not empty?", False, False),
        ("Was the room ever empty?", False, True),
        ("Was there a time when nobody was here?", False, True),
        ("There was no van, right?", True, False),
        ("Do not guess. Nobody around?", True, False),
        ("Is there not a van?", True, False),
        ("Was there ever no van?", False, True),
        ("When was the room last empty?", False, True),
        ("Was the van always there?", True, True),
        ("Was the room never empty?", True, True),
        ("Was the van not always there?", False, True),
        ("Was there no van the whole time?", True, False),
    ],
)
def test_ever_and_always_combine_with_a_negative(question, negated, lacking):
    found = affirm(question)
    assert (found.negated, found.lacking) == (negated, lacking)


@pytest.mark.parametrize(
    "question",
    [
        "Isn't there a dog?",
        "Is the bin empty?",
        "Is the parking space empty?",
        "Is there an empty room?",
        "Is the room empty or busy?",
        "Is there a no entry sign?",
        "Did you see no parking signs?",
        "Does the door say do not enter?",
        "Did you see a car with no wheels?",
        "Is the cup that is not red full?",
        "Is the door open or not?",
        "Is there a cat? Yes or no please.",
        "I'm not sure, did you see my bag?",
        "Is the sample free of charge?",
        "Has the car turned left?",
        "Y a-t-il un chien ?",
        "Do not guess. Is there a dog?",
        "No idea where it went. Seen my bag?",
        "is there a dog if not say so",
        "Is there a dog yes/no please",
        "Is the red no smoking light on?",
        "Is the cart in bay no 5?",
        "Does the gauge show zero bar?",
        "Is anyone not wearing a helmet?",
        "Is there a man not smiling?",
    ],
)
def test_other_negative_words_deny_nothing(question):
    assert affirm(question) is None


WORDS = ["is", "the room", "not", "no", "empty", "ever", "always", "or", ",", "?", "İ", "\\1"]


@given(st.lists(st.sampled_from(WORDS)))
def test_any_text_is_restated_without_error(words):
    found = affirm(" ".join(words))
    assert found is None or not found.at_one_moment().lacking
