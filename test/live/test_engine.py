"""The scheduler, with a model whose every step the test releases by hand."""

import queue
import threading
import time
import weakref

import pytest
from footage import keyframe, photo
from waiting import until

from latentstream_ros.clock import Timeline
from latentstream_ros.config import Config
from latentstream_ros.live.engine import Engine
from latentstream_ros.live.pending_request import PendingRequest
from latentstream_ros.messages import Request, Status
from latentstream_ros.query.resources import Models

PICTURE = photo("coffee.png")


class Paced:
    """Says its question's words, one for each permit."""

    name = "paced"

    def __init__(self):
        self.permits, self.said = threading.Semaphore(0), []

    def prompt(self, parts):
        self.question = parts[-1]
        return self

    def generate(self, _):
        for word in self.question.split():
            self.permits.acquire()
            if word == "crash":
                raise MemoryError("out of memory")
            self.said.append(word)
            yield word, 1.0


class Server:
    def __init__(self, **settings):
        self.fatal, self.answers, self.model, self.seq = [], queue.Queue(), Paced(), 0
        self.engine = Engine(Config().updated({"policy": "recent", **settings}), self.fatal.append)
        self.engine.open_memory(Timeline(time.time_ns, time.monotonic_ns), None)
        self.engine._use(Models(self.model))
        self.see()

    def see(self):
        held = len(self.engine.recorder.memory.snapshot().history)
        self.engine.recorder.add(keyframe(PICTURE, time.monotonic()), 0)
        until(lambda: len(self.engine.recorder.memory.snapshot().history) > held)

    def ask(self, question, **fields):
        self.engine.ask(pending := PendingRequest(Request(question, **fields), self.answers.put))
        return pending

    def start(self, question):
        """Returns once the model is inside the question's second step."""
        pending = self.ask(question)
        self.model.permits.release()
        until(lambda: self.model.said)
        time.sleep(0.05)
        return pending

    def next(self):
        answer = self.answers.get(timeout=10)
        return answer.question, answer.status


@pytest.fixture
def serve():
    servers = []
    yield lambda **settings: servers.append(Server(**settings)) or servers[-1]
    for server in servers:
        server.model.permits.release(1000)
        assert server.engine.stop()


def test_a_short_deadline_goes_ahead_of_a_long_answer(serve):
    server = serve()
    server.start("a b c d")
    server.ask("urgent", timeout=20)
    server.model.permits.release(9)
    assert [server.next(), server.next()] == [("urgent", Status.OK), ("a b c d", Status.OK)]
    assert server.model.said == ["a", "b", "urgent", "c", "d"]


def test_a_stuck_model_delays_neither_deadlines_nor_ingest_nor_busy(serve):
    server = serve(max_queue=1, stall_after=0.1)
    server.start("a b")
    server.ask("queued", timeout=0.3)
    server.ask("one too many")
    assert [server.next(), server.next()] == [
        ("one too many", Status.BUSY),
        ("queued", Status.TIMED_OUT),
    ]
    server.see()
    server.engine.tick()
    assert "stuck in one step" in server.fatal[0]


def test_a_cancel_takes_effect_within_one_step(serve):
    server = serve()
    server.start("a b c d").refuse(Status.CANCELLED, "")
    server.ask("next")
    server.model.permits.release(9)
    assert [server.next()[1], server.next()[1]] == [Status.CANCELLED, Status.OK]
    assert server.model.said == ["a", "b", "next"]


def test_an_exception_fails_one_question_and_three_in_a_row_end_the_server(serve):
    server = serve()
    server.model.permits.release(99)
    statuses = []
    for question in ("crash", "crash", "fine", "crash", "crash"):
        server.ask(question)
        statuses.append(server.next()[1])
    assert (
        statuses.count(Status.OK) == 1 and statuses.count(Status.FAILED) == 4 and not server.fatal
    )
    server.ask("crash")
    server.next()
    assert "out of memory" in server.fatal[0]


def test_max_age_waits_for_a_fresh_frame_until_the_deadline(serve):
    server = serve()
    server.model.permits.release(99)
    time.sleep(0.2)
    server.ask("gives up", scope="now", max_age=0.1, timeout=0.5)
    server.ask("waits", scope="now", max_age=0.1)
    assert server.next() == ("gives up", Status.CAMERA_STALE)
    server.see()
    assert server.next() == ("waits", Status.OK)


def test_forgetting_ends_the_question_under_way(serve):
    server = serve()
    server.start("a b")
    assert server.engine.forget(None, None) == 1
    assert server.next()[1] == Status.CANCELLED


def test_unloading_lets_go_of_the_model(serve):
    server = serve()
    server.model.permits.release()
    server.ask("a")
    server.next()
    model, server.model = weakref.ref(server.model), Paced()
    server.engine.unload_models()
    until(lambda: model() is None)
    server.ask("b")
    assert server.next()[1] == Status.NOT_READY
