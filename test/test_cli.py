"""The command, as users call it. The models are real, and loaded once."""

import json
import subprocess
import sys

import pytest
from footage import photo
from images import pose, rgb, write_bag
from PIL import Image

from latentstream_ros.cli.main import main
from latentstream_ros.config import POLICY_NAMES


@pytest.fixture
def run(capsys, models, monkeypatch):
    monkeypatch.setattr("latentstream_ros.query.startup.load_models", lambda *_, **__: models)

    def run(*arguments, code=0):
        assert main([str(each) for each in arguments]) == code
        return capsys.readouterr()

    return run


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


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["ask", "nowhere.mp4", "What?"], "there is no recording nowhere.mp4"),
        (["ask", "What?"], "give a recording, --memory or --live"),
        (["ask", "TOUR", " "], "the question is empty"),
        (["ask", "TOUR", "What?", "--at", "9:00"], "outside the recording"),
        (["ask", "TOUR", "What?", "--frames", "0"], "frames must be a whole number from 1 to 64"),
        (["ask", "--memory", "nowhere", "What?"], "there is no saved memory in nowhere"),
        (["eval", "TOUR", "--questions", "nowhere", "--out", "out"], "cannot read nowhere"),
    ],
)
def test_a_mistake_is_one_line_and_loads_no_model(tour, tmp_path, arguments, says):
    script = (
        "import sys, latentstream_ros.cli.main as m; exit(m.main() + 9 * ('torch' in sys.modules))"
    )
    arguments = [str(tour) if each == "TOUR" else each for each in arguments]
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True, cwd=tmp_path
    )
    assert done.returncode == 1 and says in done.stderr and done.stderr.count("\n") == 1
