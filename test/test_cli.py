"""The command, as users call it. The models are real, and loaded once."""

import contextlib
import functools
import io
import json
import shlex
import subprocess
import sys
from types import SimpleNamespace

import pytest
from footage import keyframe, photo
from images import pose, rgb, write_bag
from PIL import Image

from latentstream_ros.camera.keyframe import Pose
from latentstream_ros.cli.main import main
from latentstream_ros.config import POLICY_NAMES
from latentstream_ros.memory.names import Name, Names
from latentstream_ros.memory.store import FrameStore
from latentstream_ros.messages import Answer, Evidence, Request, Status
from latentstream_ros.plan import Plan


def command(capsys, monkeypatch, models):
    monkeypatch.setattr("latentstream_ros.query.startup.load_models", lambda *_, **__: models)

    def run(*arguments, code=0):
        assert main([str(each) for each in arguments]) == code
        return capsys.readouterr()

    return run


@pytest.fixture
def run(capsys, monkeypatch, models):
    return command(capsys, monkeypatch, models)


@pytest.fixture
def run_without_models(capsys, monkeypatch):
    return command(capsys, monkeypatch, SimpleNamespace(vlm=None, encoder=None))


def test_replay_uses_nothing_from_the_future(run, tour, tmp_path):
    question = ("Have you seen an astronaut?", "--json")
    early, late = (json.loads(run("ask", tour, "--at", at, *question).out) for at in ("9", "0:10"))
    assert (early["text"], late["text"][:3], late["evidence"][0]["time"]) == ("No.", "Yes", 10)
    shown = run(
        "ask",
        tour,
        "What colour was the ladder?",
        "--at",
        4,
        "--picture",
        tmp_path / "a.png",
        code=3,
    )
    assert shown.err.startswith("NOT_SEEN") and Image.open(tmp_path / "a.png").width > 600


def test_eval_compares_every_policy(run, tour, tmp_path):
    rows = [
        {
            "id": "late",
            "time": 6,
            "question": "Which animal was it? <script>",
            "choices": ["dog", "cat"],
            "answer": "cat",
            "category": "past",
            "evidence": [[0, 4]],
        },
        {
            "id": "early",
            "time": 0,
            "question": "Which animal is this?",
            "choices": ["cat", "dog"],
            "answer": "A",
            "category": "now",
        },
    ]
    (tmp_path / "q.jsonl").write_text("\n".join(map(json.dumps, rows)))
    run(
        "eval",
        tour,
        "--questions",
        tmp_path / "q.jsonl",
        "--out",
        tmp_path,
        "--frames",
        2,
        "--policy",
        *POLICY_NAMES,
    )
    summaries = {
        name: json.loads((tmp_path / name / "summary.json").read_text()) for name in POLICY_NAMES
    }
    assert summaries["default"]["categories"] == {
        name: {"correct": 1, "total": 1} for name in ("now", "past")
    }
    assert summaries["default"]["macro_accuracy"] == 100
    assert [summaries[name]["evidence_recall"] for name in ("semantic", "uniform", "recent")] == [
        100,
        100,
        0,
    ]
    # Whether `default` evolves depends on the model's doubt, which the recall tests cover.
    evolving = {name for name, each in summaries.items() if each["evolved"]}
    assert evolving - {"default"} == {"latentstream"} and summaries["latentstream"]["evolved"] == 2
    page = (tmp_path / "report.html").read_text()
    assert (
        "&lt;script&gt;" in page
        and "<script" not in page
        and "http" not in page.replace("http-", "")
    )


def test_convert_keeps_the_frames_and_their_times(run, tour, tmp_path):
    run("convert", tour, "--out", tmp_path / "bag")
    for name, recording in (("a", tour), ("b", tmp_path / "bag")):
        run("frames", recording, "--out", tmp_path / name, "--sample-rate", 0.2)
    names = [sorted(path.name for path in (tmp_path / name).iterdir()) for name in "ab"]
    assert names[0] == names[1] == [f"image_{second:010.3f}.jpg" for second in range(0, 30, 5)]
    assert "exists already" in run("convert", tour, "--out", tmp_path / "bag", code=1).err


def test_a_remembered_recording_answers_as_the_recording_does(run, tour, tmp_path):
    run("remember", tour, "--memory", tmp_path / "m")
    for source in ([tour], ["--memory", tmp_path / "m"]):
        found = json.loads(run("find", *source, "a cat", "--json").out)
        assert [item["time"] for item in found] == [19, 4]
        assert json.loads(run("find", *source, "a giraffe", "--json").out) == []
    assert run("ask", "--memory", tmp_path / "m", "When did you last see the cat?").out.startswith(
        "10 seconds ago"
    )
    run("name", "--memory", tmp_path / "m", "--place", "the garage")
    assert run("name", "--memory", tmp_path / "m").out == "the garage: a place\n"


def test_find_follows_a_thing_that_moved_and_not_its_lookalike(run, tmp_path):
    bike = photo("motorcycle_left.png")
    blue_bike = Image.merge("RGB", bike.split()[::-1])
    views = [
        bike,
        photo("coffee.png"),
        photo("motorcycle_right.png"),
        photo("rocket.jpg"),
        blue_bike,
    ]
    rows = [
        row
        for second in range(25)
        for row in (
            ("/pose", second, pose(float(second // 5))),
            ("/image", second, rgb(views[second // 5])),
        )
    ]
    find = (
        "find",
        write_bag(tmp_path / "bag", rows),
        "a red motorcycle",
        "--pose-topic",
        "/pose",
        "--json",
    )

    def places(*options):
        return [
            (item["pose"]["position"][0], item["pose"]["navigable"])
            for item in json.loads(run(*find, *options).out)
        ]

    assert places() == places("--verify") == [(2, True), (0, True)]
    assert places("--order", "oldest", "--count", 1) == places("--near", 0.2, 0, 1) == [(0, True)]
    assert places("--since", 8, "--map-frame", "world") == [(2, False)]


def test_watches_replay_over_a_recording(run, tour):
    events = [
        json.loads(line)
        for line in run("watch", tour, "Is there a cat?", "--json").out.splitlines()
    ]
    assert [(event["number"], event["time"], event["state"]) for event in events] == [
        (1, 0, "yes"),
        (2, 5, "no"),
        (3, 15, "yes"),
        (4, 20, "no"),
    ]


def test_a_plan_goes_in_and_its_goal_and_position_come_out(run_without_models, tour, monkeypatch):
    run = run_without_models
    place, requests = Pose("map", "", (1, 2, 0), (0, 0, 0, 1)), []
    mug = Evidence("eye", 0, 0, 0, place, b"", position=(3.0, 4.0, 0.5), uncertainty=0.3)

    def answer(request, *_, **__):
        requests.append(request)
        plan = request.plan or Plan("locate", ("a mug",))
        return Answer("", Status.OK, text="There.", evidence=[mug], plan=plan, goal=place)

    monkeypatch.setattr("latentstream_ros.query.answering.answer", answer)
    assert run("ask", tour, "--at", 0, "Where is a mug?").out.splitlines() == [
        "There.",
        "  evidence: eye at 0 s, score 0.00, from (1.00, 2.00) in map; "
        "it is at (3.00, 4.00), to within 0.3 m",
        "  goal: (1.00, 2.00) in map",
        "  read as: locate a mug",
    ]
    plan = {"op": "locate", "things": ["a bin"], "which": "nearest"}
    given = json.loads(run("ask", tour, "--at", 0, "--plan", json.dumps(plan), "--json").out)
    assert requests[1] == Request(plan=Plan("locate", ("a bin",), which="nearest"))
    assert (given["plan"], given["goal"]["position"]) == (plan, [1, 2, 0])
    assert given["evidence"][0]["position"] == [3, 4, 0.5]


def test_names_of_a_saved_memory_are_changed_and_listed(run_without_models, tmp_path, monkeypatch):
    run = functools.partial(run_without_models, "name", "--memory", tmp_path)

    def answer(request, memory, *_, **__):
        memory.names.add(Name(request.plan.place, "place", frame.id))
        return Answer("", Status.OK)

    place = Pose("map", "", (1, 2, 0), (0, 0, 0, 1))
    with contextlib.closing(FrameStore(tmp_path)) as store:
        frame = store.add(keyframe(photo("coffee.png"), 0), 0, 0)
        names = Names(store, contextlib.nullcontext())
        names.add(Name("the hall", "place", frame.id))
        names.add(Name("my cup", "thing", frame.id, place, (3, 4, 1)))
        assert run().out == "the hall: a place\nmy cup: a thing, at (3.00, 4.00) in map\n"
        assert "in use by another writer" in run("--remove", "the hall", code=1).err
    run("--remove", "The Hall")
    assert [(each["name"], each["position"]) for each in json.loads(run("--json").out)] == [
        ("my cup", [3, 4, 1])
    ]
    assert "nothing is named" in run("--remove", "the hall", code=1).err
    monkeypatch.setattr("latentstream_ros.query.answering.answer", answer)
    assert run("--place", "the lab").out == run().out and "the lab" in run().out


def test_plan_prints_one_line_for_each_line_in(capsys, monkeypatch):
    def read(question, choices, today):
        doubt = "" if question.endswith("?") else "it is not clear what is asked"
        return SimpleNamespace(plan=Plan("describe", text=question), doubt=doubt)

    load = "latentstream_ros.language.reader.Reader.load"
    monkeypatch.setattr(load, lambda: SimpleNamespace(read=read), raising=False)
    lines = b"\xef\xbb\xbfWhat?\r\n\n" + b"?" * 2001 + b"\ncaf\xe9"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(lines)))
    assert main(["plan", "-"]) == 0
    sure, blank, long, unsure = map(json.loads, capsys.readouterr().out.splitlines())
    assert sure == {"op": "describe", "text": "What?"}
    assert blank == {"op": "unsupported", "doubt": "the question is empty"}
    assert "2001 characters" in long["doubt"] and "not clear" in unsure["doubt"]


MISTAKES = {
    "ask nowhere.mp4 What?": "there is no recording nowhere.mp4",
    "ask What?": "give a recording, --memory or --live",
    "ask TOUR ' '": "the question is empty",
    "ask TOUR What? --at 9:00": "outside the recording",
    "ask TOUR What? --frames 0": "frames must be a whole number from 1 to 64",
    "ask --memory nowhere What?": "there is no saved memory in nowhere",
    "ask TOUR --plan locate": "the plan is not JSON",
    """ask --live --plan '{"op": "locate"}'""": "a plan to 'locate' needs a thing",
    "ask TOUR What? --follows a1": "--follows needs --live",
    "watch TOUR": "give a question to watch",
    """watch TOUR --plan '{"op": "see"}'""": "op must be one of",
    "plan ' '": "the question is empty",
    "name --place hall": "give --memory or --live",
    "name --live --thing ' '": "the name is empty",
    "name --memory nowhere --place hall": "there is no saved memory in nowhere",
    "eval TOUR --questions nowhere --out out": "cannot read nowhere",
}
MAKE_MISTAKES = """
import contextlib, io, json, sys
from latentstream_ros.cli.main import main
for arguments in json.load(sys.stdin):
    with contextlib.redirect_stderr(io.StringIO()) as said:
        print(json.dumps([main(arguments), said.getvalue(), "torch" in sys.modules]))
"""


def test_a_mistake_is_one_line_and_loads_no_model(tour, tmp_path):
    commands = [shlex.split(line.replace("TOUR", shlex.quote(str(tour)))) for line in MISTAKES]
    done = subprocess.run(
        [sys.executable, "-c", MAKE_MISTAKES],
        input=json.dumps(commands),
        capture_output=True,
        text=True,
        cwd=tmp_path,
    )
    assert not done.stderr
    for (command, says), line in zip(MISTAKES.items(), done.stdout.splitlines(), strict=True):
        code, said, loaded_torch = json.loads(line)
        assert (code, said.count("\n"), loaded_torch) == (1, 1, False) and says in said, command
