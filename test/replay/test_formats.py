"""The benchmark readers and the evaluation loop, on made-up records and a tiny model."""

import json
from unittest import mock

import pytest
import tiny
from footage import write_video
from PIL import Image

from latentstream_ros.cli.main import main
from latentstream_ros.errors import InputError
from latentstream_ros.query.resources import Models
from latentstream_ros.replay import evaluation
from latentstream_ros.replay.formats import FORMATS, read_annotations
from latentstream_ros.replay.formats.common import unlettered

LETTERED = ["A. cat", "B. dog", "C. cow", "D. hen"]
PLAIN = ["cat", "dog", "cow", "hen", "fox"]


def read(tmp_path, name, records, file="annotations.json"):
    (tmp_path / file).write_text(json.dumps(records))
    questions = read_annotations(name, tmp_path / file)
    return [
        (q.id, q.recording, q.time, q.request.choices[:2], q.answer) for q in questions
    ], questions


def test_ovo(tmp_path):
    records = [
        {
            "id": 1,
            "task": "EPM",
            "video": "a&b.mp4",
            "realtime": 2.1,
            "question": "?",
            "options": PLAIN,
            "gt": 1,
            "answer": "a hound",
        },
        {
            "id": 2,
            "task": "REC",
            "video": "v",
            "activity": "jump",
            "test_info": [{"realtime": 4, "count": 2}],
        },
        {
            "id": 3,
            "task": "SSR",
            "video": "v",
            "test_info": [{"realtime": at, "step": "mix", "type": at % 2} for at in (9, 4)],
        },
        {
            "id": 4,
            "task": "CRR",
            "video": "v",
            "question": "?",
            "test_info": [{"realtime": 1, "type": 0}],
        },
    ]
    rows, questions = read(tmp_path, "ovo", records)
    assert rows == [
        ("1", "a&b.mp4", 3, ("cat", "dog"), "dog"),
        ("2_0", "v", 4, (), "2"),
        ("3_0", "v", 9, ("Yes", "No"), "Yes"),
        ("3_1", "v", 4, ("Yes", "No"), "No"),
        ("4_0", "v", 1, ("Yes", "No"), "No"),
    ]
    assert questions[1].by_digits


def results(**marks):
    return [
        {"id": "x", "choice": 0, "category": task, "correct": mark, "tags": {}}
        for task, each in marks.items()
        for mark in each
    ]


def test_ovo_averages_tasks_then_groups():
    figures = FORMATS["ovo"].average(results(OCR=[1, 1, 1, 0], ACR=[0], EPM=[0], HLD=[1], REC=[1]))
    assert figures["with_hld"] == {
        "real_time": 37.5,
        "backward": 50,
        "forward": 100,
        "two_groups": 43.75,
        "three_groups": 62.5,
    }
    assert figures["without_hld"]["two_groups"] == 18.75


def test_mlvu_averages_tasks_and_the_others_pool_questions():
    marks = results(a=[1, 1, 1], b=[0])
    assert FORMATS["mlvu"].average(marks)["m_avg"] == 50
    assert {
        FORMATS[name].average(marks)["overall"]
        for name in ("streamingbench", "videomme", "longvideobench")
    } == {75}


def test_streamingbench_gives_a_dialogue_its_gold_history(tmp_path):
    def entry(stamp, text, options):
        item = {
            "task_type": "t",
            "question": text,
            "time_stamp": stamp,
            "options": options,
            "answer": "B",
        }
        return {"video_path": "./videos/v.mp4", "questions": [item]}

    rows, questions = read(
        tmp_path,
        "streamingbench",
        [
            entry("0:01:05", "Alone?", LETTERED),
            [entry("02:03", "First?", PLAIN), entry("00:03:00", "Next?", PLAIN)],
        ],
    )
    assert [row[2:] for row in rows] == [(time, ("cat", "dog"), "dog") for time in (65, 123, 180)]
    assert [q.request.question for q in questions] == [
        "Alone?",
        "First?",
        "Asked at 02:03: First? Answer: dog\nNext?",
    ]
    assert len(questions[1].request.choices) == 4


def test_stray_lines_among_lettered_options_do_not_shift_the_answer():
    options = ["A. cat", "", "B. a big", "dog", "C. cow", "B. again"]
    assert unlettered(options) == ("cat", "a big dog", "cow")


def test_the_offline_formats(tmp_path):
    tags = {
        "duration": "short",
        "domain": "d",
        "sub_category": "s",
        "video_id": "7",
        "videoID": "yt",
    }
    item = {
        "question_id": "7-1",
        "task_type": "t",
        "question": "?",
        "options": LETTERED,
        "answer": "B",
    }
    for records in ([tags | item], [tags | {"questions": [item]}]):
        assert read(tmp_path, "videomme", records)[0] == [
            ("7-1", "yt.mp4", None, ("cat", "dog"), "dog")
        ]
    free = {"video": "v.mp4", "question": "?", "answer": "dog", "question_type": "t"}
    rows, _ = read(tmp_path, "mlvu", [free, free | {"candidates": PLAIN}], "3_ego.json")
    assert rows == [("3_ego_1", "3_ego/v.mp4", None, ("cat", "dog"), "dog")]
    record = {
        "id": "i",
        "video_path": "v",
        "question": "?",
        "candidates": PLAIN,
        "question_category": "c",
        "duration_group": 15,
    }
    assert [
        row[4]
        for row in read(
            tmp_path, "longvideobench", [record, record | {"id": "j", "correct_choice": 2}]
        )[0]
    ] == [None, "cow"]
    (tmp_path / "subset_answers.json").write_text('{"b": 4}')
    options = {f"option {at}": text for at, text in enumerate(PLAIN)}
    rows, _ = read(
        tmp_path, "egoschema", [{"q_uid": uid, "question": "?", **options} for uid in "ab"]
    )
    assert [(row[1], row[4]) for row in rows] == [("a.mp4", None), ("b.mp4", "fox")]
    with pytest.raises(InputError, match="not in the format ovo: a record lacks"):
        read(tmp_path, "ovo", [record])


@pytest.fixture
def bench(tmp_path, monkeypatch):
    """Runs `eval` on three videos, of which one is missing, with two questions each."""
    model = Models(tiny.smolvlm())
    monkeypatch.setattr("latentstream_ros.query.startup.load_models", lambda *_: model)
    (tmp_path / "videos/unpacked").mkdir(parents=True)
    for name in "ab":
        write_video(
            tmp_path / f"videos/unpacked/{name}.mp4", [Image.new("RGB", (64, 48), "red")] * 4
        )
    records = [
        {
            "id": f"{name}{time}",
            "task": "OCR",
            "video": f"set/{name}.mp4",
            "realtime": time,
            "question": "?",
            "options": PLAIN,
            "gt": 0,
        }
        for name in "abc"
        for time in (99, 1)
    ]
    (tmp_path / "ovo.json").write_text(json.dumps(records))
    inputs = [
        str(tmp_path / "videos"),
        "--questions",
        str(tmp_path / "ovo.json"),
        "--format",
        "ovo",
        "--policy",
        "recent",
    ]
    return lambda out, *more: main(["eval", *inputs, "--out", str(tmp_path / out), *more])


def outcome(folder):
    lines = map(json.loads, (folder / "recent/results.jsonl").read_text().splitlines())
    summary = json.loads((folder / "recent/summary.json").read_text())
    return (
        sorted((r["id"], r["status"], r["choice"]) for r in lines),
        summary["ovo"],
        summary["missing"],
    )


def test_a_video_is_ingested_once_and_a_missing_one_is_counted(bench, tmp_path):
    with mock.patch.object(evaluation, "Player", wraps=evaluation.Player) as player:
        assert bench("out") == 0
    rows, _, missing = outcome(tmp_path / "out")
    assert (player.call_count, missing) == (2, ["set/c.mp4"])
    assert [status for _, status, _ in rows] == ["OK"] * 4 + ["NO_FRAMES"] * 2


def test_resumed_and_merged_runs_equal_a_whole_one(bench, tmp_path, capsys):
    bench("whole")
    bench("resumed")
    file = tmp_path / "resumed/recent/results.jsonl"
    file.write_text(file.read_text()[: file.stat().st_size // 2])
    assert (
        bench("resumed", "--frames", "2") == 1
        and "other settings (frames)" in capsys.readouterr().err
    )
    bench("resumed")
    for shard in "12":
        bench(shard, "--shard", f"{shard}/2")
    assert (
        main(["merge", str(tmp_path / "1"), str(tmp_path / "2"), "--out", str(tmp_path / "merged")])
        == 0
    )
    assert (
        outcome(tmp_path / "resumed") == outcome(tmp_path / "merged") == outcome(tmp_path / "whole")
    )
