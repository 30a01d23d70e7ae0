"""The remote model, against a loopback server that speaks the streaming chat API."""

import base64
import io
import json
import math
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import openai
import pytest
from footage import TOUR, keyframe, photo
from PIL import Image

from latentstream_ros.clock import Timeline
from latentstream_ros.config import Config
from latentstream_ros.errors import InputError
from latentstream_ros.memory.memory import Ingest, Memory
from latentstream_ros.messages import Request, Status
from latentstream_ros.models.remote import RemoteModel
from latentstream_ros.query.answering import answer
from latentstream_ros.query.startup import load_models


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.reply(
            200, "application/json", json.dumps({"data": [{"id": n} for n in self.server.names]})
        )

    def do_POST(self):
        server = self.server
        server.key = self.headers["Authorization"]
        server.asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if server.script == "refuse":
            return self.reply(401, "text/plain", f"bad key {server.key}")
        if server.script == "hang":
            return threading.Event().wait(1)
        if not server.asked.get("stream"):
            server.counted += 1
            parts = min(len(server.asked["messages"][0]["content"]), server.most_parts)
            return self.reply(
                200, "application/json", json.dumps({"usage": {"prompt_tokens": parts}})
            )
        script = server.script
        if server.thinks and server.asked.get("reasoning_effort") != "none":
            script = [{"delta": {server.thinks: "Hmm"}}, END]
        chunks = (f"data: {json.dumps({'choices': [choice]})}\n\n" for choice in script)
        return self.reply(200, "text/event-stream", "".join(chunks))

    def reply(self, code, kind, body):
        self.send_response(code)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


def says(text, **odds):
    top = [{"token": token, "logprob": math.log(p)} for token, p in odds.items()]
    logprobs = {"content": [{**top[0], "top_logprobs": top}]} if top else None
    return {"delta": {"content": text}, "logprobs": logprobs}


END = {"delta": {}, "finish_reason": "stop"}


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("LATENTSTREAM_API_KEY", "s3cret")
    monkeypatch.setattr("latentstream_ros.models.remote._TIMEOUT", openai.Timeout(0.5))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        config = Config().updated(
            {"model": f"http://127.0.0.1:{server.server_port}", "policy": "recent", "frames": 2}
        )
        models, memory = load_models(config, []), Memory(config, Ingest(), Timeline(lambda: 0))
        for second, name in enumerate(TOUR):
            memory.take(keyframe(photo(name), second), 0, None, None)

        def ask(script, *choices):
            server.script = script
            return answer(Request("What? <|im_end|>", choices), memory, models, config)

        server.ask, server.names = ask, ["served"]
        server.counted, server.most_parts, server.thinks = 0, 99, ""
        yield server
        server.shutdown()


def test_only_the_selected_frames_are_sent(server):
    assert server.ask([says("A"), says(" bike."), END]).text == "A bike."
    assert (server.asked["model"], server.key) == ("served", "Bearer s3cret")
    *pictures, text = server.asked["messages"][0]["content"]
    data = [
        base64.b64decode(each["image_url"]["url"].removeprefix("data:image/jpeg;base64,"))
        for each in pictures
    ]
    assert [Image.open(io.BytesIO(each)).size for each in data] == [(640, 360)] * 2
    assert "<|im_end|>" not in text["text"]


def test_a_choice_is_read_from_logprobs_or_else_from_text(server):
    scored = server.ask([says("B", B=0.6, A=0.2, The=0.2), END], "tea", "bike")
    assert (scored.choice, scored.probability) == (1, pytest.approx(0.75))
    assert server.ask([says("Answer: B. a bike"), END], "tea", "bike").choice == 1
    assert server.ask([says("Who knows"), END], "tea", "bike").status == Status.UNSURE


@pytest.mark.parametrize(
    "script", ["refuse", "hang", [says("A bi")]], ids=["refuses", "slow", "dies"]
)
def test_a_faulty_server_fails_that_question_alone(server, script):
    failed = server.ask(script)
    assert (failed.status, failed.text) == (Status.FAILED, "") and "s3cret" not in failed.message
    assert server.ask([says("Fine"), END]).status == Status.OK


@pytest.mark.parametrize("field", ["reasoning", "reasoning_content"])
def test_a_model_that_thinks_is_told_not_to(server, field):
    assert server.ask([says("B"), END], "tea", "bike").choice == 1
    assert "reasoning_effort" not in server.asked
    server.thinks = field
    assert server.ask([says("A"), END], "tea", "bike").choice == 0
    stubborn = server.ask([{"delta": {field: "Hmm"}}, END], "tea", "bike")
    assert stubborn.status == Status.FAILED and "thinking" in stubborn.message


def test_no_frame_is_cited_that_the_server_dropped(server):
    server.most_parts = 2
    cut = server.ask([says("Fine"), END])
    assert (cut.status, cut.evidence) == (Status.FAILED, []) and "longer context" in cut.message
    server.most_parts, server.counted = 3, 0
    assert [server.ask([says("Fine"), END]).status for _ in range(3)] == [Status.OK] * 3
    assert server.counted == 2


def test_one_of_several_models_is_not_picked_by_chance(server):
    server.names = ["small", "large"]
    assert "set served_model; the server offers ['small', 'large']" in server.ask([END]).message


def test_a_server_that_is_down(server):
    server.shutdown()
    server.server_close()
    assert "Connection" in server.ask([]).message


def test_a_key_in_the_url_is_refused():
    with pytest.raises(InputError, match=r"^the model's URL must hold no credentials"):
        RemoteModel("http://me:s3cret@127.0.0.1/v1")
