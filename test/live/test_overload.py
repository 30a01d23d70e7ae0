"""The server's threads when they cannot keep up, with an encoder that the test lets through."""

import queue
import threading
import time
from collections import Counter
from dataclasses import replace

import pytest
import tiny
import torch
from footage import keyframe, photo
from scenes import Undecided, noise, plain_scene
from waiting import until

from latentstream_ros.clock import SECOND, Timeline
from latentstream_ros.config import Config
from latentstream_ros.live.engine import Engine
from latentstream_ros.live.pending_request import PendingRequest
from latentstream_ros.live.worker import QUESTION
from latentstream_ros.messages import Request, Status
from latentstream_ros.query.resources import Models
from latentstream_ros.query.watches import Watch

CAT, COFFEE = (keyframe(photo(name), 0) for name in ("chelsea.png", "coffee.png"))
NOISE = keyframe(noise(0, 128), 0)


class Gated:
    """Embeds one picture for each permit, and first raises any `errors`."""

    def __init__(self, encoder=None):
        self.permits, self.errors, self._encoder = threading.Semaphore(0), [], encoder

    def __getattr__(self, name):
        return getattr(self._encoder, name)

    def embed_with_regions(self, picture):
        if threading.current_thread().name != "indexer":
            return self._encoder.embed_with_regions(picture)  # A question's close-up.
        self.permits.acquire()
        if self.errors and isinstance(error := self.errors.pop(), Exception):
            raise error
        return self._encoder.embed_with_regions(picture) if self._encoder else plain_scene(0, 8)


class Server:
    def __init__(self, models=None, folder=None, **settings):
        self.second, self.fatal, self.events, self.answers = 0, [], [], queue.Queue()
        self.engine = Engine(Config().updated(settings), self.fatal.append, self.events.append)
        self.engine.open_memory(Timeline(lambda: round(self.second * SECOND)), folder)
        self.memory = self.engine.recorder.memory
        self.encoder = Gated(models and models.encoder)
        self.models = Models(Undecided(), self.encoder, models and models.reader, "it is a stub")
        self.engine._use(self.models)

    def see(self, shot, cameras=("front",), step=1):
        self.second += step
        for camera in cameras:
            time_ = round(self.second * SECOND)
            frame = replace(shot, id=shot.id._replace(camera=camera, seq=time_), captured=time_)
            until(lambda frame=frame: self.engine.recorder.add(frame, 0))

    def index(self, count):
        expected = len(self.memory.snapshot().history) + count
        self.encoder.permits.release(count)
        until(lambda: len(self.memory.snapshot().history) == expected)

    def ask(self, question, **fields):
        self.engine.ask(
            PendingRequest(Request(question, ("yes", "no"), **fields), self.answers.put)
        )

    def settle(self):
        """Returns once the model's thread has nothing left to do."""
        done = threading.Event()
        self.engine.questions.worker.submit((99, 0), done.set)
        assert done.wait(30)


@pytest.fixture
def serve():
    servers = []
    yield lambda *args, **kwargs: servers.append(Server(*args, **kwargs)) or servers[-1]
    for server in servers:
        server.encoder.permits.release(10_000)
        assert server.engine.stop()


def test_a_no_waits_for_the_backlog_until_its_deadline(serve, models):
    server = serve(models)
    server.see(COFFEE)
    server.index(1)
    server.ask("Have you seen a cat?")
    assert server.answers.get(timeout=30).text == "no"
    for second in range(100):
        server.see(CAT if second == 37 else COFFEE)
    server.ask("Have you seen a cat?", timeout=2)
    unsure = server.answers.get(timeout=30)
    assert unsure.status == Status.UNSURE and unsure.message.startswith("100 frames")

    server.ask("Have you seen a cat?", timeout=600)
    server.ask("Have you seen a giraffe?", timeout=600)
    server.settle()
    assert server.answers.empty()
    server.index(100)
    assert [server.answers.get(timeout=30).text for _ in range(2)] == ["yes", "no"]


def test_a_no_does_not_wait_for_a_backlog_that_cannot_be_cleared_in_time(serve, models):
    server = serve(models)
    server.see(COFFEE)
    time.sleep(0.3)  # The encoder seems to take this long.
    server.index(1)
    for _ in range(3000):
        server.see(NOISE, step=0.1)
    server.ask("Have you seen a cat?", timeout=300)
    assert server.answers.get(timeout=30).message.startswith("3000 frames")


def test_a_frame_whose_embedding_failed_is_tried_again(serve):
    server = serve()
    server.encoder.errors = [RuntimeError("out of memory")] * 2
    server.see(NOISE)
    server.encoder.permits.release(2)
    until(lambda: not server.encoder.errors)
    assert "out of memory" in server.engine.recorder.indexer.fault
    server.index(1)
    until(lambda: not server.engine.recorder.indexer.fault)


def test_four_cameras_share_the_indexer_and_all_stay_fresh(serve):
    server, cameras = serve(), ("a", "b", "c", "d")
    for tick in range(100):
        server.see(NOISE, cameras, step=0.2)
        server.index(1)
        states = server.memory.snapshot().cameras.values()
        assert tick < 5 or all(server.second - s.newest_indexed / SECOND < 1.5 for s in states)
    shares = Counter(server.memory.snapshot().history.rows["camera"].tolist())
    assert len(shares) == 4 and min(shares.values()) >= 19


def test_a_backlog_is_indexed_coarsely_first(serve):
    server = serve()
    server.engine._use(None)
    for _ in range(129):
        server.see(NOISE)
    server.engine._use(server.models)
    server.index(9)
    assert (server.memory.snapshot().history.times // SECOND).tolist() == [*range(1, 130, 16)]


@pytest.mark.parametrize("on_disk", [False, True])
def test_a_backlog_is_thinned_before_the_history(serve, tmp_path, on_disk):
    server = serve(folder=tmp_path if on_disk else None, disk_mb=8, ram_mb=6)
    while max(server.memory.fill()) < 0.8:
        server.see(NOISE)
        server.index(1)
    old = server.memory.snapshot().history.ids.tolist()
    for _ in range(150):
        server.see(NOISE, ("a", "b", "c", "d"), step=0.2)
    snapshot = server.memory.snapshot()
    assert snapshot.history.ids.tolist() == old and len(snapshot.backlog) < 100
    assert all(snapshot.backlog.times(name)[-1] == snapshot.now for name in "abcd")


def test_watches_come_before_hsm(serve, models, monkeypatch):
    server, release, order = serve(models), threading.Event(), []
    server.engine._use(replace(server.models, vlm=tiny.smolvlm()))
    monkeypatch.setattr(server.memory, "consolidate", lambda *_: order.append(len(server.events)))
    server.engine.watches.add(Watch("cat", "Is there a cat?"))
    server.engine.questions.worker.submit((QUESTION, 0), release.wait)
    for shot in (COFFEE, CAT, COFFEE):
        server.see(shot)
        server.index(1)
    release.set()
    until(lambda: len(order) == 3)
    assert order == [1, 1, 1]


def test_a_watch_is_unknown_while_its_frames_are_not_being_indexed(serve, models):
    server = serve(models)
    server.engine.watches.add(Watch("cat", "Is there a cat?"))
    server.see(COFFEE)
    server.index(1)
    until(lambda: server.events)
    for _ in range(11):
        server.see(CAT)
        server.engine._on_frame()
        server.settle()
    server.engine.tick()
    assert [event.state for event in server.events] == ["no", "unknown"]


def test_watches_that_fail_on_one_frame_are_one_failure(serve, models, monkeypatch):
    server = serve(models)
    monkeypatch.setattr("latentstream_ros.live.engine.release_heap", lambda: None)
    monkeypatch.setattr(server.models.vlm, "prompt", lambda _: torch.ones(2) @ torch.ones(3))
    for name in ("full", "clean", "hot"):
        server.engine.watches.add(Watch(name, f"Is the cup {name}?"))
    for frames in (1, 2, 3):
        calls = server.engine.watches.calls
        server.see(COFFEE)
        server.index(1)
        until(lambda calls=calls: server.engine.watches.calls == calls + 3)
        for _ in range(3):  # Each frame of a backlog brings another look at the same newest one.
            server.engine._on_frame()
            server.settle()
        assert bool(server.fatal) == (frames == 3)
    assert [event.state for event in server.events] == ["unknown"] * 3


def test_a_look_under_way_publishes_no_picture_of_a_forgotten_frame(serve, models, monkeypatch):
    server = serve(models)
    server.engine.watches.add(Watch("cat", "Is the cat asleep?"))
    monkeypatch.setattr(
        server.models.vlm, "choose", lambda _: [0.5, 0.5 + 0 * server.engine.forget(None, None)]
    )
    server.see(CAT)
    server.encoder.permits.release()
    until(lambda: server.engine.watches.calls)
    server.settle()
    assert not len(server.memory.snapshot().history) and not server.events
