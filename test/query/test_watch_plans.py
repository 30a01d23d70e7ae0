"""Which watches are accepted and saved. No model is needed."""

from types import SimpleNamespace

import pytest
from footage import keyframe, photo

from latentstream_ros.clock import Timeline
from latentstream_ros.config import Config
from latentstream_ros.errors import InputError
from latentstream_ros.memory.memory import Ingest, Memory
from latentstream_ros.memory.store import FrameStore
from latentstream_ros.messages import Answer, Status
from latentstream_ros.plan import Plan
from latentstream_ros.query.watches import Hooks, Models, Watch, Watches

CAT = Plan("exists", ("a cat",), excluded=("a toy",), negated=True)
READINGS = {
    "Is there no cat?": (CAT, ""),
    "Where is the cat?": (Plan("locate", ("the cat",)), ""),
    "Cat not?": (CAT, "it is not clear what is asked"),
}


class Reader:
    def read(self, question):
        plan, doubt = READINGS[question]
        return SimpleNamespace(plan=plan, doubt=doubt)


class Robot:
    def __init__(self, store=None):
        self.events, self.requests = [], []
        self.memory = Memory(Config(), Ingest(), Timeline(lambda: 0), store)
        self.watches = Watches(self.memory, Config(), self.events.append)

    def look(self):
        def ask(request, *_):
            self.requests.append(request)
            return Answer(request.question, Status.OK, text="yes", probability=1)

        self.memory.take(keyframe(photo("coffee.png"), 0), 0, None, None)
        self.watches.look(Models(None, reader=Reader()), Hooks(), ask)


@pytest.mark.parametrize(
    ("question", "plan", "says"),
    [
        ("", Plan("locate", ("a cat",)), "not the plan: locate a cat"),
        ("", Plan("name", place="the hall", polar=True), "not the plan: name"),
        ("", Plan("exists", ("a cat",), scope="past"), "about the present"),
        ("", Plan("exists", ("a cat",), since_ago=60), "about the present"),
        ("Is there no cat?", Plan("", ("a cat",)), "op must be one of"),
        ("Where is the cat?", None, "read as: locate the cat"),
        ("Cat not?", None, "read as: exists a cat .* it is not clear what is asked"),
    ],
)
def test_what_is_no_yes_or_no_about_the_present_is_refused(question, plan, says):
    robot = Robot()
    with pytest.raises(InputError, match=says):
        robot.watches.add(Watch("cat", question, plan=plan), Reader())
    assert not len(robot.watches) and not robot.memory.store.note("watches")


def test_a_question_accepted_before_the_models_were_loaded_is_unknown_and_says_why():
    robot = Robot()
    robot.watches.add(Watch("where", "Where is the cat?"))
    robot.watches.tick("the models are not loaded yet")
    for _ in range(2):
        robot.look()
        robot.watches.tick()
    assert [event.state for event in robot.events] == ["unknown", "unknown"]
    assert "read as: locate the cat" in robot.events[1].reason and not robot.requests


def test_a_plan_is_saved_and_restored_beside_a_row_of_format_1(tmp_path):
    store = FrameStore(tmp_path)
    store.set_notes({"watches": [["old", "Is there no cat?", "", 5.0]]})
    watch = Watch("new", "Only a label", "/image", 2.0, CAT)
    Robot(store).watches.add(watch, Reader())
    store.close()
    robot = Robot(FrameStore(tmp_path))
    robot.look()
    robot.memory.close()
    assert [event.watch for event in robot.events] == [
        Watch("old", "Is there no cat?", "", 5),
        watch,
    ]
    assert [request.plan for request in robot.requests] == [None, CAT]
