"""None of these sentences is among the worked examples."""

import pytest

from latentstream_ros.language.subjects import Subjects


@pytest.mark.parametrize(
    ("question", "kind", "subjects"),
    [
        ("describe what's in your view at the moment", "now", []),
        ("IS THERE A STAPLER IN FRONT OF YOU", "present", ["a stapler"]),
        ("What colour did the canoe have?", "past", ["the canoe"]),
        ("Did you happen to pass a green wheelbarrow?", "seen", ["a green wheelbarrow"]),
        ("Hast du vorhin einen Igel gesehen?", "seen", ["einen igel"]),
        ("How long ago was the postman here?", "when", ["the postman"]),
        ("¿Dónde estaba el paraguas?", "where", ["el paraguas"]),
        (
            "Which turned up earlier, the owl or the red sledge?",
            "order",
            ["the owl", "the red sledge"],
        ),
        ("Has anything been taken since your last visit?", "change", []),
    ],
)
def test_kind_and_subjects(models, question, kind, subjects):
    reading = models.reader.read(question)
    assert (reading.kind, reading.subjects.phrases()) == (kind, subjects)


@pytest.mark.parametrize(
    ("question", "sense"),
    [
        ("What did you see 7 minutes ago?", "ago"),
        ("Did you see a heron two hours ago?", "ago"),
        ("What was on the bench ten minutes ago?", "ago"),
        ("Was hast du vor 5 Minuten gesehen?", "ago"),
        ("Did you see a heron less than 3 minutes ago?", "within"),
        ("Any herons in the past 7 minutes?", "within"),
        ("Did you see a heron more than 6 minutes ago?", "older"),
        ("Was there a heron over two hours ago?", "older"),
        ("Was there a heron over there 2 hours ago?", "ago"),
        ("What did you pass in the first 12 seconds?", "opening"),
    ],
)
def test_how_a_length_of_time_is_meant(models, question, sense):
    assert models.reader.read(question).sense == sense


def test_choices_are_read_for_their_meaning(models):
    reading = models.reader.read("Seen a fox?", ["No, I have not.", "Yes, I saw one."])
    assert (reading.replies, reading.polar) == (("no", "yes"), True)


@pytest.mark.parametrize("question", ["???", "\0", "\N{ROBOT FACE}", "word " * 390, "<eos><pad>"])
def test_odd_text_is_read_without_error(models, question):
    assert 0 <= models.reader.read(question).about_now <= 1


def test_subjects_are_whole_words_and_the_weakest_gap_closes_first():
    offsets = [(0, 2), (2, 4), (4, 6), (6, 8), (8, 10), (10, 12)]
    subjects = Subjects.find("aaaa b c d e", offsets, [5, -3, -4, 5, -9, 5])
    assert subjects.phrases() == ["aaaa", "c", "e"]
    assert (subjects.phrases(2), subjects.whole) == (["aaaa b c", "e"], "aaaa b c d e")


def test_a_unit_of_time_inside_the_subject_is_no_window(models):
    assert models.reader.read("Have you seen a 30 minute parking sign?").duration is None
    assert (
        models.reader.read("Have you seen a parking sign in the last 30 minutes?").duration == 1800
    )
