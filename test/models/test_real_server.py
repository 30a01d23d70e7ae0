"""The remote model, against `transformers serve` on loopback. The tests run in order."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from dataclasses import replace
from types import SimpleNamespace

import openai
import pytest

from latentstream_ros.config import Config
from latentstream_ros.messages import Request, Status
from latentstream_ros.models.loading import load_model, model_name
from latentstream_ros.models.weights import model_folder
from latentstream_ros.query.answering import answer
from latentstream_ros.query.policies import POLICIES
from latentstream_ros.query.resources import Hooks
from latentstream_ros.query.startup import load_models
from latentstream_ros.replay.player import Player
from latentstream_ros.replay.recording import open_recording


def without_image_splitting(folder):
    for file in model_folder(model_name(Config().models, 0)).iterdir():
        if file.name == "preprocessor_config.json":
            settings = json.loads(file.read_text()) | {"do_image_splitting": False}
            (folder / file.name).write_text(json.dumps(settings))
        else:
            (folder / file.name).symlink_to(file)
    return folder


@pytest.fixture(scope="module")
def server(tmp_path_factory, models, tour):
    folder = without_image_splitting(tmp_path_factory.mktemp("served"))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", str(folder)]
    command += ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu"]
    with subprocess.Popen(command, env={**os.environ, "HF_HUB_OFFLINE": "1"}) as process:
        try:
            config = Config().updated(
                {"model": f"http://127.0.0.1:{port}", "served_model": str(folder)}
            )
            remote = replace(load_models(config, []), encoder=models.encoder, reader=models.reader)
            player = Player(open_recording(tour), config, remote, POLICIES["default"].ingest)
            player.advance(None)

            def ask(question, *choices, vlm=remote.vlm, hooks=None):
                request = Request(question, choices)
                return answer(request, player.memory, replace(remote, vlm=vlm), config, hooks)

            deadline = time.monotonic() + 180
            while (given := ask("Is the motorcycle red?", "yes", "no")).status != Status.OK:
                assert process.poll() is None and time.monotonic() < deadline, given.message
                time.sleep(1)
            yield SimpleNamespace(ask=ask, process=process, models=config.models)
        finally:
            process.kill()


def test_it_answers_and_says_that_nothing_evolved(server):
    given = server.ask("What is in front of you?")
    assert "motorcycle" in given.text.lower()
    assert not given.evolved and "without evolution" in given.message
    assert server.ask("What was in the cup?", "milk", "coffee", "pencils").text == "coffee"
    assert server.ask("Have you seen a cat?", "yes", "no").text == "yes"
    assert server.ask("Have you seen a giraffe?", "yes", "no").text == "no"


def test_a_stalled_server_fails_that_question_alone(server, monkeypatch):
    monkeypatch.setattr("latentstream_ros.models.remote._TIMEOUT", openai.Timeout(0.5))
    server.process.send_signal(signal.SIGSTOP)
    failed = server.ask("What do you see?", vlm=load_model(server.models))
    server.process.send_signal(signal.SIGCONT)
    assert failed.status == Status.FAILED and "Timeout" in failed.message
    assert server.ask("Is the motorcycle red?", "yes", "no").text == "yes"


def test_half_an_answer_from_a_server_that_dies_is_no_answer(server):
    pieces = []

    def kill(piece):
        pieces.append(piece)
        server.process.kill()

    broken = server.ask("Describe the scene in detail.", hooks=Hooks(on_text=kill))
    assert pieces and (broken.status, broken.text) == (Status.FAILED, "")
    server.process.wait()
    assert "Connection" in server.ask("What do you see?").message
