import pytest
from footage import keyframe, photo

from latentstream_ros.clock import SECOND, Timeline
from latentstream_ros.config import Config
from latentstream_ros.errors import InputError
from latentstream_ros.memory.memory import Ingest, Memory
from latentstream_ros.memory.store import FrameStore
from latentstream_ros.query.resources import Hooks
from latentstream_ros.query.watches import Watch, Watches

CAT, COFFEE = photo("chelsea.png"), photo("coffee.png")


class Robot:
    def __init__(self, models, folder=None):
        self.second, self.models, self.events = 0, models, []
        self.memory = Memory(
            Config(), Ingest(True), Timeline(lambda: self.second * SECOND), FrameStore(folder)
        )
        self.watches = Watches(
            self.memory, Config(), lambda event: self.events.append((self.second, event))
        )

    def live(self, *pictures):
        for picture in pictures:
            self.second += 1
            if picture != "nothing":
                self.memory.take(keyframe(picture, self.second), 0, self.models.encoder, None)
            self.watches.look(self.models, Hooks())
            self.watches.tick()
        return [(second, event.state) for second, event in self.events]


def test_a_still_scene_costs_no_model_calls(models):
    robot = Robot(models)
    robot.watches.add(Watch("cat", "Is there a cat?"))
    robot.watches.add(Watch("full", "Is the cup full?"))
    robot.live(*[COFFEE] * 12)
    assert robot.watches.calls == len(robot.events) == 2


def test_someone_comes_and_goes(models):
    robot = Robot(models)
    robot.watches.add(Watch("person", "Is anyone there?"))
    robot.watches.add(Watch("ladder", "Is there a ladder?"))
    events = robot.live(COFFEE, COFFEE, photo("astronaut.png"), CAT)
    assert events == [(1, "no"), (1, "no"), (3, "yes"), (4, "no")]
    # However sure a watch is, it looks at each new view. Only the repeated one is skipped.
    assert robot.watches.calls == 6


def test_a_watch_for_absence_is_the_mirror_of_one_for_presence(models):
    robot = Robot(models)
    robot.watches.add(Watch("empty", "Is the room empty?"))
    events = robot.live(COFFEE, COFFEE, photo("astronaut.png"), CAT, COFFEE)
    assert events == [(1, "yes"), (3, "no"), (4, "yes")]


def test_a_blind_robot_is_no_all_clear(models):
    robot = Robot(models)
    robot.watches.add(Watch("cat", "Is there a cat?", cooldown=0))
    assert robot.live(COFFEE, None, COFFEE, *["nothing"] * 11) == [
        (1, "no"),
        (2, "unknown"),
        (3, "no"),
        (14, "unknown"),
    ]
    robot.live(COFFEE)
    robot.watches.tick("the model failed")
    reasons = [event.reason for _, event in robot.events if event.state == "unknown"]
    assert ["dark" in reasons[0], "11.0 s old" in reasons[1], reasons[2]] == [
        True,
        True,
        "the model failed",
    ]


def test_a_model_too_busy_to_look_is_no_all_clear(models):
    robot = Robot(models)
    robot.watches.add(Watch("cat", "Is there a cat?"))
    robot.live(COFFEE)
    robot.second += 20
    robot.memory.take(keyframe(CAT, robot.second), 0, models.encoder, None)
    robot.watches.tick()
    assert robot.events[-1][1].reason == "no frame could be checked in time"


def test_a_cooldown_delays_changes_and_swallows_none(models):
    robot = Robot(models)
    robot.watches.add(Watch("cat", "Is there a cat?", cooldown=5))
    assert robot.live(COFFEE, CAT, *[COFFEE] * 5) == [(1, "no"), (6, "yes"), (6, "no")]
    assert [(event.number, event.time // SECOND) for _, event in robot.events] == [
        (1, 1),
        (2, 2),
        (3, 3),
    ]
    assert robot.events[1][1].evidence[0].time == 2 * SECOND


def test_watches_and_their_numbering_survive_a_restart(models, tmp_path):
    robot = Robot(models, tmp_path)
    for name in ("cat", "gone"):
        robot.watches.add(Watch(name, "Is there a cat?"))
    robot.watches.remove("gone")
    robot.memory.store.close()
    robot = Robot(models, tmp_path)
    robot.live(CAT)
    assert [(event.number, event.watch.name, event.state) for _, event in robot.events] == [
        (2, "cat", "yes")
    ]
    with pytest.raises(InputError, match="no watch 'gone'; there are: cat"):
        robot.watches.remove("gone")
