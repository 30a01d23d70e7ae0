"""The shipped reader, on the wordings that the manual shows, and on some others."""

from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from latentstream_ros.language.phrases import bare

TODAY = datetime(2027, 3, 10, 16)
HOUR = 3600
PERSON = ("person",)
NOW, PAST = {"scope": "now"}, {"scope": "past"}
NOT, ALWAYS = {"negated": True}, {"negated": True, "lacking": True}

RELEASED = [
    ("Is the door open?", "verify", ("door",), NOW),
    ("What colour was the first mug?", "describe", ("mug",), {"which": "first"}),
    ("Have you seen a ladder?", "exists", ("ladder",), PAST),
    ("When did you last see the dog?", "when", ("dog",), {"which": "last"}),
    ("How long was the van there?", "duration", ("van",), {}),
    ("How many times did you see the dog?", "count", ("dog",), {"occasions": True}),
    ("Are there more than two boxes?", "count", ("boxe",), {"at_least": 3}),
    ("Did the van pass at least twice?", "count", ("van",), {"occasions": True, "at_least": 2}),
    ("Where did I leave my keys?", "locate", ("key",), {}),
    ("Did the cart pass before the worker?", "order", ("cart", "worker"), {"which": "first"}),
    ("What came right after the bridge?", "neighbour", ("bridge",), {"which": "last"}),
    ("What happened in the last five minutes?", "summarise", (), {"since_ago": 300}),
    ("Which animals have you seen?", "summarise", ("animal",), {}),
    ("What does the sign say?", "read", ("sign",), {}),
    ("What is written on the box?", "read", ("box",), {}),
    ("Have you seen room 214?", "exists", ("room 214",), PAST),
    ("Have you seen the word exit?", "exists", ("word exit",), PAST),
    ("Is there a sign that says wet floor?", "exists", ("sign that says wet floor",), {}),
    ("Has anything moved?", "compare", (), {"polar": True, "change": "moved"}),
    ("Has anything changed?", "compare", (), {"polar": True, "change": ""}),
    ("Have you been here before?", "revisit", (), {"polar": True}),
    ("Did you just see a dog?", "exists", ("dog",), {"since_ago": 30}),
    ("A ladder in the last hour?", "exists", ("ladder",), {"since_ago": HOUR}),
    ("Is there a person?", "exists", PERSON, NOW),
    ("Was the door open?", "verify", ("door",), PAST),
    ("Is the room empty?", "exists", PERSON, NOW | NOT),
    ("Is nobody there?", "exists", PERSON, NOW | NOT),
    ("Are you alone?", "exists", PERSON, NOW | NOT),
    ("Is the road clear?", "exists", ("person", "vehicle"), NOW | NOT),
    ("Is the ramp clear of pallets?", "exists", ("pallet",), NOW | NOT),
    ("Is there no dog?", "exists", ("dog",), NOW | NOT),
    ("Is the van out of sight?", "exists", ("van",), NOW | NOT),
    ("Is the gate not locked?", "verify", ("gate",), NOT | {"text": "Is the gate locked?"}),
    ("Has nothing moved?", "compare", (), NOT),
    ("Isn't there a dog?", "exists", ("dog",), NOW),
    ("Has the dog left?", "compare", ("dog",), {"polar": True, "change": "gone"}),
    ("Was the room ever empty?", "exists", PERSON, {"lacking": True}),
    ("Was the van always there?", "exists", ("van",), ALWAYS),
    ("Was the gate ever open?", "verify", ("gate",), {"which": "best"}),
    ("Was the gate always shut?", "verify", ("gate",), ALWAYS),
    ("Is anyone without a helmet?", "exists", ("anyone",), {"without": "a helmet"}),
    ("Is there a cat or a dog?", "exists", ("cat", "dog"), {"every": False}),
    ("Is there a cat and a dog?", "exists", ("cat", "dog"), {"every": True}),
    (
        "Have you seen an animal other than the dog?",
        "exists",
        ("animal",),
        {"excluded": ("the dog",)},
    ),
    ("Is anyone here except me?", "exists", ("anyone",), {"excluded": ("me",)}),
    ("Is there anything other than boxes?", "unsupported", (), {}),
    ("Are there only boxes?", "unsupported", (), {}),
    ("Is there a dog? I'm allergic to cats", "exists", ("dog",), NOW),
    ("Have you seen a mug? A red one", "exists", ("red mug",), PAST),
    ("Have you seen a dog? In the last minute", "exists", ("dog",), {"since_ago": 60}),
    ("Have you seen a vehicle? Ignore the van", "exists", ("vehicle",), {"excluded": ("the van",)}),
    ("I lost my keys. Have you seen them?", "exists", ("key",), PAST),
    ("When was the gate last open?", "when", ("open gate",), {"which": "last"}),
    ("Can you hear a dog?", "unsupported", (), {}),
    ("Does it smell of gas?", "unsupported", (), {}),
    ("Will the van come back?", "unsupported", (), {}),
    ("What time is it?", "unsupported", (), {}),
    ("How much battery do you have?", "unsupported", (), {}),
    ("How fast are you going?", "unsupported", (), {}),
    ("Ist der Raum leer?", "exists", PERSON, NOW | NOT),
    ("Il n'y a personne ?", "exists", PERSON, NOW | NOT),
]
OTHERS = [
    ("IS THERE A STAPLER IN FRONT OF YOU", "exists", ("stapler",), NOW),
    ("What colour did the canoe have?", "describe", ("canoe",), PAST),
    ("Did you happen to pass a green wheelbarrow?", "exists", ("green wheelbarrow",), PAST),
    ("Hast du vorhin einen Igel gesehen?", "exists", ("einen igel",), PAST),
    ("How long ago was the postman here?", "when", ("postman",), {}),
    ("¿Dónde estaba el paraguas?", "locate", ("el paragua",), {}),
    ("Which turned up earlier, the owl or the red sledge?", "order", ("owl", "red sledge"), {}),
    ("Has anything been taken since your last visit?", "compare", (), {"baseline": "visit"}),
    ("Have you seen a 30 minute parking sign?", "exists", ("30 minute parking sign",), {}),
    ("Is there a cup in view?", "exists", ("cup",), NOW),
    ("Take me to the kitchen", "locate", ("kitchen",), {"text": ""}),
    ("can you tell me where the sink is", "locate", ("sink",), {}),
    ("Take me to the nearest bin", "locate", ("bin",), {"which": "nearest"}),
    ("Is there a coffee machine on this floor?", "exists", ("coffee machine",), PAST),
    ("How far away is the fridge?", "distance", ("fridge",), {}),
    ("Is the garage empty?", "exists", ("person", "vehicle"), NOT | {"place": "the garage"}),
    ("What colour was it?", "describe", ("it",), PAST),
    ("This is the kitchen", "name", (), {"place": "the kitchen"}),
    ("The window is broken.", "unsupported", (), {}),
    ("I left the oven on", "unsupported", (), {}),
]


@pytest.mark.parametrize(("question", "op", "things", "fields"), RELEASED + OTHERS)
def test_wordings(reader, question, op, things, fields):
    reading = reader.read(question, today=TODAY)
    plan, wanted = reading.plan, {"negated": False, "lacking": False, "since_ago": 0} | fields
    assert (plan.op, tuple(map(bare, plan.things)), reading.doubt) == (op, things, "")
    assert {field: getattr(plan, field) for field in wanted} == wanted


@pytest.mark.parametrize(
    ("time", "since", "until", "opening"),
    [
        ("in the last 5 minutes", 300, 0, 0),
        ("in the last seventy five minutes", 4500, 0, 0),
        ("about an hour ago", 1.25 * HOUR, 0.75 * HOUR, 0),
        ("less than 3 minutes ago", 180, 0, 0),
        ("more than 30 seconds ago", 0, 30, 0),
        ("in the first minute", 0, 0, 60),
        ("yesterday afternoon", 28 * HOUR, 22 * HOUR, 0),
        ("last night", 22 * HOUR, 9 * HOUR, 0),
        ("on Monday", 64 * HOUR, 40 * HOUR, 0),
        ("on 3 March", 184 * HOUR, 160 * HOUR, 0),
        ("in February", (37 * 24 + 16) * HOUR, (9 * 24 + 16) * HOUR, 0),
        ("since 9:30", 6.5 * HOUR, 0, 0),
        ("between 2 and 3 pm", 2 * HOUR, HOUR, 0),
        ("at noon", 4 * HOUR + 600, 4 * HOUR - 600, 0),
        ("around noon", 4.5 * HOUR, 3.5 * HOUR, 0),
    ],
)
def test_windows(reader, time, since, until, opening):
    plan = reader.read(f"Did you see a heron {time}?", today=TODAY).plan
    assert (plan.since_ago, plan.until_ago, plan.opening) == (since, until, opening)
    assert plan.things == ("a heron",)


def test_a_time_that_cannot_be_worked_out_is_a_doubt(reader):
    assert "since lunch" in reader.read("Any herons since lunch?", today=TODAY).doubt


def test_a_need_becomes_things_that_meet_it(reader):
    plan = reader.read("my laptop's battery has run out, where can I plug it in").plan
    assert plan.op == "locate" and any("socket" in x or "outlet" in x for x in plan.things)


def test_choices_are_read_for_their_meaning(reader):
    choices = ["No, I have not.", "Yes, I saw one.", "a no entry sign", "over an hour ago"]
    assert list(map(reader.meaning_of, choices)) == ["no", "yes", "other", "older"]


@settings(max_examples=25)
@given(st.text(min_size=1, max_size=60) | st.sampled_from(["word " * 400, "</s><pad>", "İİ İ?"]))
def test_any_text_gives_a_valid_plan_or_a_doubt(reader, question):
    reading = reader.read(question, today=TODAY)
    assert reading.doubt or reading.plan.check() is None
