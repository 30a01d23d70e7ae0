"""Every operator, on made-up sightings. No model is loaded."""

import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from latentstream_ros.camera.keyframe import Pose
from latentstream_ros.clock import SECOND
from latentstream_ros.errors import InputError
from latentstream_ros.memory.store import Frame
from latentstream_ros.messages import Spot, Status, UnansweredError
from latentstream_ros.plan import OPERATIONS, Plan
from latentstream_ros.query.recall.operations import OPERATORS
from latentstream_ros.query.recall.phrasing import Choice
from latentstream_ros.query.recall.rendering import render
from latentstream_ros.query.seeing.changes import Change, Comparison
from latentstream_ros.query.seeing.lettering import Lettering
from latentstream_ros.query.seeing.sighting import Sighting
from latentstream_ros.query.seeing.visits import Visit

NOW = 100
AT_ORIGIN = Pose("map", "", (0, 0, 0), (0, 0, 0, 1))


def frame(second, at=None):
    spot = at and Spot((*at, 0), 0.2, 0.1)
    return Frame(second, "/image", 0, second * SECOND, None, b"", spot=spot)


def seen(first, last, odds=5.0, at=None):
    return Sighting(frame(first, at), frame(first, at), frame(last, at), odds)


class Found:
    bar = 0

    def __init__(self, thing, sightings):
        self.thing, self._all = thing, sightings or [seen(0, 0, -5)]
        self.best = max(self._all, key=lambda each: each.log_odds)
        self.priors = np.array([self.best.log_odds])

    def sightings(self, order, doubtful=False):
        sure = [each for each in self._all if each.log_odds >= Senses.least_odds]
        return iter(sure[::-1] if order == "newest" else sure)


class Senses(SimpleNamespace):
    """`world` maps a thing, or `not THING`, or `THING but OTHER`, to its sightings in order."""

    now, period, most_frames, least_odds = NOW * SECOND, 1.0, 4, 0.4
    about_now = forced = False
    choices = ()

    def look_for(self, thing, among=(), *, lacking=False, apart_from=()):
        key = f"not {thing}" if lacking else " but ".join([thing, *apart_from])
        sightings = self.world.get(key, [])
        times = [each.time for each in among]
        if times:
            sightings = [
                s for s in sightings if any(s.first.time <= t <= s.last.time for t in times)
            ]
        return Found(thing, sightings)

    def likeliest(self, things, count):
        return sorted(things, key=lambda thing: -self.look_for(thing).best.log_odds)[:count]

    def in_view(self):
        return [frame(NOW)]

    def robot_pose(self):
        return AT_ORIGIN

    def goal_for(self, shown):
        return shown.spot and replace(AT_ORIGIN, position=shown.spot.position)

    def place_name(self, _):
        return ""

    def landmarks_near(self, *_):
        return ["a desk"]

    def named(self, _):
        return None

    def gone_from(self, *_):
        return None


WORLD = {
    "a cat": [seen(10, 14), seen(60, 69, 4.5)],
    "a dog": [seen(30, 32)],
    "a fox": [seen(40, 40, -0.6)],
    "a bin": [seen(5, 6, at=(0, 3)), seen(20, 21, at=(9, 0)), seen(50, 51, at=(9.2, 0))],
    "not a cat": [seen(15, 59)],
}


def run(op, *things, world=WORLD, senses=None, **fields):
    plan = Plan(op, things, **fields)
    plan.check()
    return OPERATORS[op](plan, Senses(world=world, **(senses or {})))


def say(op, *things, choices=(), senses=None, **fields):
    """The answer's text. Each choice is a text and its meaning."""
    offered = [Choice(*choice, index) for index, choice in enumerate(choices)]
    result = run(op, *things, senses={"choices": offered, **(senses or {})}, **fields)
    inquiry = SimpleNamespace(
        snapshot=SimpleNamespace(now=NOW * SECOND),
        vlm=SimpleNamespace(fluency=1.0),
        request=SimpleNamespace(question=""),
    )
    fields.pop("world", None)
    return render(result, Plan(op, things, **fields), inquiry, offered).text


def status_of(*arguments, **fields):
    with pytest.raises(UnansweredError) as raised:
        run(*arguments, **fields)
    return raised.value.status


def counts(number):
    return {"count_in": lambda *_: np.where(np.arange(1, 10) == number, 0.0, -3.0)}


def test_every_operation_that_can_be_run_has_an_operator():
    assert OPERATORS.keys() == OPERATIONS.keys() - {"unsupported"}


@pytest.mark.parametrize(
    ("things", "fields", "text"),
    [
        (["a dog"], {}, "Yes, 70 seconds ago."),
        (["a cow"], {}, "No."),
        (["a cow"], {"negated": True}, "Yes, none was seen."),
        (["a cow", "a dog"], {}, "Yes, 70 seconds ago."),
        (["a cow", "a dog"], {"every": True}, "No."),
        (["a cat"], {"negated": True, "lacking": True}, "No, none was in view 85 seconds ago."),
        (["a dog"], {"negated": True, "lacking": True}, "Yes."),
        # A yard was empty only if it lacked both at once, and here it never lacked the dog.
        (["a cat", "a dog"], {"lacking": True}, "No."),
    ],
)
def test_exists(things, fields, text):
    assert say("exists", *things, **fields) == text


@given(st.lists(st.integers(-8, 8), min_size=1, max_size=4), st.booleans())
def test_exactly_a_no_rests_on_full_coverage(odds, every):
    world = {str(at): [seen(at, at, each)] for at, each in enumerate(odds)}
    verdict = run("exists", *world, world=world, every=every)
    assert (verdict.log_odds > 0) == (all if every else any)(each > 0 for each in odds)
    assert verdict.needs.everything == (verdict.log_odds <= 0)


def test_a_weak_no_from_memory_is_a_toss_up():
    assert -Senses.least_odds < run("exists", "a fox").log_odds < 0
    assert run("exists", "a fox", senses={"about_now": True}).log_odds == -0.6


def test_exceptions():
    world = {"an animal": [seen(30, 32)], "a dog": [seen(30, 32)], "anyone": [seen(1, 2)]}
    but_dog = {"world": world, "excluded": ("a dog",)}
    assert run("exists", "an animal", senses=counts(1), **but_dog).log_odds < 0
    assert status_of("exists", "an animal", senses=counts(2), **but_dog) == Status.UNSURE
    assert status_of("exists", "anyone", **but_dog) == Status.UNSURE
    world["an animal but a dog"] = [seen(10, 14)]
    assert run("exists", "an animal", **but_dog).frames[0].id == 10


def test_without():
    world = {"a man": [seen(1, 2)], "a man with a hat": [seen(1, 2)]}
    assert run("exists", "a man", world=world, without="a coat").log_odds > 0
    assert status_of("exists", "a man", world=world, without="a hat") == Status.UNSURE


@pytest.mark.parametrize(
    ("op", "fields", "text"),
    [
        ("when", {}, "31 seconds ago."),
        ("when", {"which": "first"}, "90 seconds ago."),
        ("when", {"which": "second"}, "40 seconds ago."),
        ("duration", {}, "About 10 seconds."),
        ("duration", {"lacking": True}, "About 45 seconds."),
        ("count", {"occasions": True}, "2 times."),
        ("count", {"occasions": True, "at_least": 3}, "No, 2 times."),
    ],
)
def test_times(op, fields, text):
    assert say(op, "a cat", **fields) == text


def test_a_time_is_fitted_to_the_choices():
    choices = [
        ("10 s ago", "ago"),
        ("under a minute ago", "within"),
        ("under an hour ago", "within"),
    ]
    assert say("when", "a cat", choices=choices) == "under a minute ago"
    assert say("when", "a cow", choices=[*choices, ("never", "no")]) == "never"


@pytest.mark.parametrize("op", ["when", "duration", "locate", "neighbour", "describe", "read"])
def test_what_is_taken_for_granted_must_have_been_seen(op):
    assert status_of(op, "a cow", text="?") == Status.NOT_SEEN
    assert status_of(op, "a fox", text="?") == Status.UNSURE


def test_a_toss_up_is_enough_to_say_where_but_not_to_set_off():
    world = {"a fox": [seen(40, 40, 0.1, at=(1, 1))]}
    assert say("locate", "a fox", text="Where?", world=world) == "Near a desk, 60 seconds ago."
    assert run("locate", "a fox", text="Where?", world=world).goal is None
    assert status_of("locate", "a fox", world=world) == Status.UNSURE


def test_order():
    assert say("order", "a dog", "a cat", which="first") == "A cat."
    assert say("order", "a dog", "a cat", which="last") == "A cat."
    assert say("order", "a dog", "a cat", which="first", polar=True) == "No."
    assert say("order", choices=[("a cow", ""), ("a dog", ""), ("a cat", "")]) == "a cat"
    sides = [("before", "before"), ("after", "after")]
    assert say("order", "a dog", "a cat", choices=sides) == "after"
    turns = [("dog, then cat", ""), ("cat, then dog", "")]
    assert say("order", "a dog", "a cat", choices=turns) == "cat, then dog"
    assert status_of("order", "a dog") == Status.UNSURE


def test_neighbour():
    beside = {"scene_beside": lambda s, before: frame(s.first.id - 1 if before else s.last.id + 1)}
    shown = [run("neighbour", "a dog", which=end, senses=beside) for end in ("first", "last")]
    assert [each.frames[0].id for each in shown] == [29, 33]


def test_a_count_is_of_distinct_things():
    assert say("count", "a bin", senses=counts(1)) == "2."
    assert say("count", "a dog", senses=counts(3)) == "3."
    assert status_of("count", "a bin", senses=counts(3)) == Status.UNSURE
    assert say("count", "a dog", senses=counts(3), at_least=3) == "Yes."
    assert say("count", "a cow", at_most=1) == "Yes."
    assert say("count", "a dog", senses=counts(1), at_most=1) == "Yes."
    assert status_of("count", "a dog", senses=counts(3), at_least=12) == Status.UNSURE


def test_describe_and_verify():
    assert run("describe", "a cat", text="?", which="last").frames[0].id == 60
    witness = {
        "believe": lambda frames, _: 3.0 if frames[0].id == 10 else -3.0,
        "views_of": lambda _: [frame(60), frame(10)],
    }
    for fields, text in (
        ({"which": "last"}, "No."),
        ({"which": "best"}, "Yes."),
        ({"lacking": True, "negated": True}, "No."),
    ):
        assert say("verify", "a cat", text="?", senses=witness, **fields) == text
    assert status_of("verify", "a cow", text="?", senses={"about_now": True}) == Status.UNSURE


def test_read():
    ocr = {"writing_on": lambda shown: shown.id == 60 and Lettering("FIRE EXIT", shown, 4)}
    assert say("read", "a cat", senses=ocr) == 'It says "FIRE EXIT".'
    assert say("read", "a cat", senses=ocr, polar=True, text="stop").startswith("No")
    assert (
        say("read", "a cat", senses=ocr, choices=[("exit", ""), ("fire exit", "")]) == "fire exit"
    )
    assert status_of("read", "a dog", senses=ocr) == Status.UNSURE


def test_summarise():
    assert run("summarise", senses={"scenes": lambda _: [frame(3)]}).frames[0].id == 3
    assert say("summarise", choices=[("a cow", ""), ("a dog", ""), ("nothing", "no")]) == "a dog"
    assert say("summarise", choices=[("a cow", ""), ("nothing", "no")]) == "nothing"


def test_locate():
    assert run("locate", "a bin").goal.position[:2] == (9.2, 0)
    assert run("locate", "a cow", "a bin", which="nearest").goal.position[:2] == (0, 3)
    assert status_of("locate", "a cat", which="nearest") == Status.UNSURE
    gone = {"gone_from": lambda *_: frame(90)}
    assert run("locate", "a bin", senses=gone).goal is None
    assert "had gone 10 seconds ago" in say("locate", "a bin", senses=gone)
    named = {"named": lambda name: frame(7, (1, 1)), "place_name": lambda _: "the kitchen"}
    assert "in the kitchen" in say("locate", "Bob's bag", senses=named)


def test_distance_and_direction_come_from_geometry_alone():
    assert say("distance", "a bin", which="nearest").startswith("About 3.0 m")
    assert say("direction", "a bin", which="nearest").startswith("To the left")
    assert say("direction", "a bin").startswith("Ahead, about 9.2 m")
    assert status_of("distance", "a cat") == Status.UNSURE
    assert status_of("direction", "a bin", senses={"robot_pose": lambda: None}) == Status.UNSURE


def test_name():
    learnt = []
    senses = {"learn_name": lambda *given: learnt.append(given) or frame(NOW)}
    run("name", place="Lab 2", senses=senses)
    run("name", "the kit", senses=senses)
    assert learnt == [("Lab 2", "place"), ("the kit", "thing")]
    assert status_of("name") == Status.UNSURE


def test_revisit():
    been, never = (
        {"earlier_visit": lambda _, v=v: v} for v in (Visit(frame(40), 4), Visit(None, -4))
    )
    assert say("revisit", senses=been) == "60 seconds ago."
    assert say("revisit", senses=never, polar=True) == "No."
    assert status_of("revisit", senses=never) == Status.NOT_SEEN


def test_compare():
    def senses(*kinds):
        found = [Comparison(frame(40), [Change(kind, None, None) for kind in kinds])]
        return {"comparisons": lambda *_: found, "believe": lambda *_: 0.0}

    assert say("compare", senses=senses()) == "Nothing has changed."
    assert say("compare", senses=senses("added"), polar=True) == "Yes."
    assert say("compare", senses=senses("added"), polar=True, change="gone") == "No."
    assert status_of("compare", senses={"comparisons": lambda *_: []}) == Status.UNSURE
    here = {"is_same_place": lambda *_: True}
    assert say("compare", "a dog", senses=here, polar=True, change="gone") == "Yes."


@pytest.mark.parametrize(
    "fields",
    [
        {"op": "fly"},
        {"op": "exists"},
        {"op": "describe"},
        {"op": "exists", "things": (" ",)},
        {"op": "summarise", "since_ago": math.nan},
        {"op": "summarise", "since_ago": 5, "until_ago": 9},
        {"op": "count", "things": ("a",), "at_least": 3, "at_most": 2},
    ],
)
def test_a_bad_plan_is_refused(fields):
    with pytest.raises(InputError):
        Plan(**fields).check()
