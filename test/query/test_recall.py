"""The default policy on real weights and real photographs."""

from datetime import datetime
from types import SimpleNamespace

import pytest
from footage import keyframe, photo
from PIL import ImageDraw

from latentstream_ros.clock import SECOND, Timeline
from latentstream_ros.config import Config
from latentstream_ros.memory.memory import Memory
from latentstream_ros.messages import Box, Request, Status
from latentstream_ros.models.backbone import Turn
from latentstream_ros.plan import Plan
from latentstream_ros.query.answering import answer
from latentstream_ros.query.policies import POLICIES
from latentstream_ros.query.resources import Hooks
from latentstream_ros.replay.player import Player
from latentstream_ros.replay.recording import open_recording

CONFIG = Config().updated({"max_new_tokens": 24})
INGEST = POLICIES["default"].ingest
YES_NO = ("yes", "no")


@pytest.fixture(scope="module")
def ask(models, tour):
    player = Player(open_recording(tour), CONFIG, models, INGEST)
    player.advance(None)
    return lambda *args, hooks=None, **fields: answer(
        Request(*args, **fields), player.memory, models, CONFIG, hooks
    )


@pytest.mark.parametrize(
    ("question", "choices", "expected", "scope", "seconds"),
    [
        ("What is in front of you?", (), "motorcycle", "now", (29, 29)),
        ("Can you see a cat at the moment?", YES_NO, "no", "now", (29, 29)),
        ("What colour was the astronaut's suit?", (), "orange", "past", (10, 14)),
        ("What was in the cup?", ("milk", "coffee", "pencils"), "coffee", "past", (5, 9)),
        ("Hast du eine Katze gesehen?", ("nein", "ja"), "ja", "past", (0, 19)),
        ("Have you come across a giraffe?", YES_NO, "no", "past", (0, 29)),
        ("When did you last see the cat?", (), "10 seconds ago", "past", (19, 19)),
        ("When did you first see the cat?", (), "29 seconds ago", "past", (0, 0)),
        ("How many times have you seen a cat?", (), "2 times", "past", (15, 19)),
        ("How often did you see the coffee?", ("never", "once", "twice"), "once", "past", (5, 9)),
        ("How often was there a giraffe?", (), "0 times", "past", (0, 29)),
        ("How long did you see the astronaut for?", (), "about 5 seconds", "past", (14, 14)),
        ("Did the rocket come before the coffee?", (), "no", "past", (5, 9)),
        ("Which came later?", ("the astronaut", "the cup"), "the astronaut", "past", (10, 14)),
        ("Any cat in the last 8 seconds?", YES_NO, "no", "window", (21, 29)),
        ("What happened in the last 14 seconds?", (), "cat", "window", (15, 19)),
    ],
)
def test_each_kind_of_question(ask, question, choices, expected, scope, seconds):
    given = ask(question, choices)
    assert (given.status, given.scope) == (Status.OK, scope)
    # Latents serve the answers that the VLM gives, and not the checks of a search.
    # They are spared where it is sure, as it is of the choice here.
    assert given.evolved == (question.startswith("What") and not choices)
    assert expected in given.text.lower()
    assert seconds[0] <= given.evidence[0].time / SECOND <= seconds[1]


def test_a_false_premise_is_not_answered(ask):
    given = ask("What colour was the giraffe?")
    assert (given.status, given.text) == (Status.NOT_SEEN, "")


def test_a_plan_needs_no_words_and_can_be_followed(ask):
    plan = Plan("when", ("a cat",), which="first")
    first = ask(plan=plan)
    assert (first.text, first.plan) == ("29 seconds ago.", plan)
    again = ask("How many times did you see it?", follows=first.id)
    assert (again.text, again.plan.things) == ("2 times.", ("a cat",))
    assert "follows" in ask("How many times did you see it?").message
    assert ask(plan=Plan("exists", ("a cat",), until_ago=1e300)).status == Status.BEYOND_MEMORY


def test_the_state_of_something_out_of_view_is_neither_yes_nor_no(ask):
    given = ask("Is the cat asleep?", YES_NO)
    assert (given.status, given.choice) == (Status.UNSURE, -1)


def test_an_answer_below_min_probability_is_unsure(ask):
    given = ask("Have you seen a cat?", YES_NO, min_probability=1.0)
    assert (given.status, given.choice, given.text) == (Status.UNSURE, -1, "")


def test_request_fields_override_the_wording(ask):
    assert ask("Have you seen a cat?", YES_NO, scope="now").text == "no"
    assert ask("Is there a cat?", YES_NO, scope="past").text == "yes"
    assert (
        ask("Any coffee in the last 5 seconds?", YES_NO, since=SECOND, until=9 * SECOND).text
        == "yes"
    )
    assert ask("What did you see an hour ago?").status == Status.BEYOND_MEMORY
    assert ask("What?", camera="/nose").status == Status.INVALID


def test_streamed_text_is_the_answer_and_answers_repeat(ask):
    pieces = []
    given = ask("What do you see?", hooks=Hooks(on_text=pieces.append))
    assert len(pieces) > 1 and "".join(pieces).strip() == given.text == ask("What do you see?").text


class Robot:
    def __init__(self, models, config=CONFIG):
        self.second, self.models = 0, models
        self.memory = Memory(config, INGEST, Timeline(lambda: self.second * SECOND))

    def see(self, picture, camera="/image"):
        self.second += 1
        self.memory.take(
            keyframe(picture, self.second, camera), 0, self.models.encoder, self.models.vlm
        )

    def ask(self, *args, **fields):
        return answer(Request(*args, **fields), self.memory, self.models, CONFIG)


def test_change_is_found_in_the_place_in_view(models):
    robot, garage = Robot(models), photo("motorcycle_left.png")
    for _ in range(2):
        robot.see(garage)
    assert robot.ask("Has anything changed?", YES_NO).text == "no"
    robot.see(photo("rocket.jpg"))
    assert robot.ask("Have you been here before?", YES_NO).text == "no"
    assert (
        robot.ask("Has anything changed here since your last visit?", YES_NO).status
        == Status.UNSURE
    )
    garage.paste(photo("chelsea.png").resize((160, 90)), (30, 5))
    robot.see(garage)
    assert robot.ask("When were you last here?").text == "2 seconds ago."
    assert robot.ask("Has the motorcycle moved?", YES_NO).text == "no"
    given = robot.ask("What was added?", ("a dog", "nothing", "a cat"))
    assert (given.text, [item.time // SECOND for item in given.evidence]) == ("a cat", [4, 2])


def test_calendar_words_set_a_window(models):
    robot = Robot(models)
    robot.see(photo("coffee.png"))
    assert robot.ask("Did you see a coffee yesterday?", YES_NO).scope == "past"  # No date yet.
    robot = Robot(models, CONFIG.updated({"sample_rate": 0.01}))
    encoder, start = models.encoder, datetime(2027, 3, 9, 15, 1).timestamp()
    cat, coffee = photo("chelsea.png"), photo("coffee.png")
    # A cat until midnight, and then a coffee until nine.
    for robot.second in range(int(start), int(start) + 18 * 3600, 300):
        picture = cat if robot.second < start + 8.99 * 3600 else coffee
        robot.memory.take(keyframe(picture, robot.second), 0, encoder, None)
    for question, expected, scope in (
        ("Did you see a cat yesterday?", "yes", "window"),
        ("Were you here yesterday?", "no", "window"),
        ("Have you seen a cat today?", "no", "window"),
        ("Was there a coffee yesterday around 3 pm?", "no", "window"),
        ("Is there a coffee in front of you this morning?", "yes", "now"),
    ):
        given = robot.ask(question, YES_NO)
        assert (given.text, given.scope) == (expected, scope), question
    assert robot.ask("What did you see on Monday?").status == Status.BEYOND_MEMORY
    robot.memory.forget(round(start + 2 * 3600) * SECOND, round(start + 17 * 3600) * SECOND)
    assert robot.ask("Have you seen a cat today?", YES_NO).status == Status.UNSURE
    assert robot.ask("What did you see last night?").status == Status.NO_FRAMES


def test_of_like_sightings_the_latest_is_the_evidence(ask):
    assert ask("Have you seen a cat?", YES_NO).evidence[0].time >= 15 * SECOND


@pytest.mark.parametrize(
    ("question", "there"),
    [("Is anybody there?", "astronaut.png"), ("Can you see an animal?", "chelsea.png")],
)
def test_a_broad_word_finds_what_falls_under_it(models, question, there):
    robot = Robot(models)
    for name in ("coffee.png", "astronaut.png", "chelsea.png", "rocket.jpg"):
        robot.see(photo(name))
        given = robot.ask(question, YES_NO)
        assert (given.text == "yes") == (name == there) and given.probability > 0.7


def test_several_cameras(models):
    robot = Robot(models)
    for camera, name in (("/front", "coffee.png"), ("/rear", "chelsea.png")):
        robot.see(photo(name), camera)
    given = robot.ask("Is there a cat?", YES_NO)
    assert (given.text, given.evidence[0].camera) == ("yes", "/rear")
    assert robot.ask("Is there a cat?", YES_NO, camera="/front").text == "no"


def test_a_blind_robot_says_so_and_still_remembers(models):
    robot = Robot(models)
    assert robot.ask("What do you see?").status == Status.NO_FRAMES
    robot.see(photo("chelsea.png"))
    robot.see(None)
    assert robot.ask("Is there a cat?", YES_NO).status == Status.TOO_DARK
    robot.second += 30
    stale = robot.ask("Is there a cat?", YES_NO)
    assert (stale.status, stale.choice, stale.newest_frame_age) == (Status.CAMERA_STALE, -1, 31)
    assert robot.ask("Have you seen a cat?", YES_NO).text == "yes"


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Is there no motorcycle?", "No, one is in view."),
        ("Is the cat out of sight?", "Yes, none is in view."),
        ("Have you never seen a giraffe?", "Yes, none was seen."),
        ("Was there no cat in the last 20 seconds?", "No, one was in view 14 seconds ago."),
        ("Was the motorcycle always there?", "No, none was in view"),
        ("Was the motorcycle in view all the time in the last 4 seconds?", "Yes."),
        ("How long was the cat out of view?", "About 10 seconds."),
        ("Is the motorcycle not red?", "No."),
        ("Was the motorcycle always red?", "Yes."),
        ("Have you seen my cat?", "Yes"),
        ("Have you seen a giraffe or a rocket?", "Yes"),
        ("Have you seen a cat and a giraffe?", "No"),
        ("Have you seen a cat and a rocket?", "Yes"),
        ("Did you see the cat more than once?", "Yes, 2 times."),
        ("Are there more than four motorcycles?", "No"),
    ],
)
def test_negatives_lists_and_amounts(ask, question, expected):
    assert ask(question).text.startswith(expected)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Have you seen any animal apart from the cat?", "No"),
        ("Have you seen any animal except a giraffe?", "Yes"),
        ("Is anyone here except me?", "No"),
        ("Have you seen anyone other than Maria?", "UNSURE"),
        ("When did you last see an animal other than the cat?", "UNSURE"),
        ("Is there anything other than a motorcycle in view?", "UNSURE"),
        ("Have you seen only cats?", "UNSURE"),
        ("Can you hear a motorcycle?", "UNSURE"),
        ("Will the cat come back?", "UNSURE"),
    ],
)
def test_exceptions_and_what_no_picture_shows(ask, question, expected):
    given = ask(question)
    assert (given.text or given.status.name).startswith(expected)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Have you seen a giraffe? My cat is stuck on the roof.", "No"),
        ("I only got here 2 seconds ago. Have you seen a cat?", "Yes"),
        ("I heard a noise earlier. Did you see a rocket?", "Yes"),
    ],
)
def test_a_remark_is_not_what_is_asked(ask, question, expected):
    assert ask(question).text.startswith(expected)


def test_a_choice_that_the_question_leaves_out_is_not_given(ask):
    given = ask("Which did you see apart from the cat?", ("a cat", "a giraffe", "a rocket"))
    assert (given.text, given.choice) == ("a rocket", 2)


def test_a_list_draws_on_each_unlike_sighting(models):
    robot = Robot(models)
    for name in ("astronaut.png", "coffee.png", "camera.png", "coffee.png", "astronaut.png"):
        robot.see(photo(name))
    given = robot.ask("Which people have you seen?")
    assert [item.time // SECOND for item in given.evidence] == [3, 5]
    assert len(given.text.splitlines()) == 2
    other = robot.ask("When did you last see a person other than the astronaut?")
    assert [item.time // SECOND for item in other.evidence] == [3]
    assert robot.ask("Is the room empty apart from the flag?", YES_NO).status == Status.UNSURE


def test_an_empty_room_is_one_without_people_in_any_camera(models):
    robot = Robot(models)
    robot.see(photo("coffee.png"), "/rear")
    robot.see(photo("astronaut.png"), "/front")
    robot.see(photo("coffee.png"), "/rear")
    assert robot.ask("Is the room empty?", YES_NO).text == "no"
    assert robot.ask("Is the room empty?", YES_NO, camera="/rear").text == "yes"
    assert robot.ask("Was the room ever empty?", YES_NO).text == "no"
    assert robot.ask("Is there anyone without an umbrella?", YES_NO).text == "yes"
    assert robot.ask("Is anyone not wearing an orange suit?", YES_NO).text == "no"
    assert robot.ask("Is the bathroom empty?", YES_NO).status == Status.UNSURE


def test_a_thing_has_gone_only_from_the_place_where_it_was(models):
    robot, garage = Robot(models), photo("motorcycle_left.png")
    visited = garage.copy()
    visited.paste(photo("chelsea.png").crop((130, 0, 500, 360)).resize((230, 224)), (0, 0))
    for picture in (garage, visited):
        robot.see(picture)
    assert robot.ask("Has the cat left?", YES_NO).text == "no"
    robot.see(garage)
    assert robot.ask("Has the cat left?", YES_NO).text == "yes"
    for _ in range(2):
        robot.see(photo("rocket.jpg"))
    assert robot.ask("Has the cat left?", YES_NO).status == Status.UNSURE


def test_a_sure_reply_is_not_evolved_unless_stall_is_zero(models):
    memory = Memory(CONFIG, INGEST, Timeline(lambda: 0))
    memory.take(keyframe(photo("chelsea.png"), 0), 0, models.encoder, models.vlm)
    request = Request("Which animal is this?", ("a cat", "a horse"))
    given = [answer(request, memory, models, CONFIG.updated({"stall": s})) for s in (0.5, 0)]
    assert [(each.text, each.evolved) for each in given] == [("a cat", False), ("a cat", True)]


def test_an_answer_is_never_ok_and_empty(ask, monkeypatch):
    silent = SimpleNamespace(generate=lambda _: iter([("", 0.9)]))
    monkeypatch.setattr(Turn, "followed_by", lambda *_: silent)
    given = ask("What is in front of you?")
    assert ("motorcycle" in given.text.lower(), given.evolved) == (True, False)
    monkeypatch.setattr(Turn, "generate", lambda _, limit: silent.generate(limit))
    assert ask("What is in front of you?").status == Status.UNSURE


def test_a_small_thing_in_clutter_is_found_and_boxed(models):
    robot, garage = Robot(models), photo("motorcycle_left.png")
    robot.see(garage)
    assert robot.ask("Is there a cat?", YES_NO).text == "no"
    # It covers 2% of the picture.
    garage.paste(photo("chelsea.png").crop((110, 0, 490, 360)).resize((70, 70)), (500, 40))
    robot.see(garage)
    robot.see(photo("rocket.jpg"))
    given = robot.ask("Have you seen a cat?", YES_NO)
    found = given.evidence[0]
    assert (given.text, found.time // SECOND) == ("yes", 2)
    assert found.box.meets(Box(0.81, 0.15, 0.86, 0.26)) and found.box.area < 0.1
    assert robot.ask("When did you see the cat?").evidence[0].time == found.time


def test_writing_is_read_and_never_made_up(models):
    robot, door = Robot(models), photo("motorcycle_left.png")
    ImageDraw.Draw(door).rectangle((440, 30, 570, 70), "white")
    ImageDraw.Draw(door).text((450, 36), "Room 214", "black", font_size=24)
    robot.see(photo("page.png"))
    assert "segmentation" in robot.ask("What does the text say?").text
    robot.see(door)
    robot.see(photo("chelsea.png"))
    assert robot.ask("What does the sign say?").status == Status.UNSURE
    assert robot.ask("Have you seen room 214?").text == "Yes, just now."
    assert robot.ask("Have you seen room 215?").text == "No."


def test_a_grey_camera_has_no_opinion_on_colour(models):
    robot = Robot(models)
    robot.see(photo("coffee.png").convert("L"), "/grey")
    assert robot.ask("Is there a cup?", YES_NO).text == "yes"
    for question in ("Is the cup green?", "What colour is the cup?", "Where was the blue cup?"):
        assert robot.ask(question).message == "a grey picture shows no colour"
    robot.see(photo("coffee.png"), "/colour")
    assert robot.ask("Is there a red cup?").evidence[0].camera == "/colour"
