import json

import pytest
from hypothesis import given
from plans import PLANS

from latentstream_ros.camera.keyframe import Pose
from latentstream_ros.errors import InputError
from latentstream_ros.messages import Answer, Evidence, Request, Status
from latentstream_ros.plan import Plan
from latentstream_ros.query.plan_summary import in_brief, set_fields
from latentstream_ros.replay.evaluation import _exhibit, _result
from latentstream_ros.replay.plans import plan_from_json
from latentstream_ros.replay.questions import Question
from latentstream_ros.replay.report import write_report
from latentstream_ros.replay.runs import Run


@given(PLANS)
def test_a_printed_plan_reads_back(plan):
    assert plan_from_json(json.dumps({**set_fields(plan), "doubt": "it is unclear"})) == plan


def test_a_lone_string_is_one_thing_and_a_null_is_unset():
    given = {"op": "count", "things": "a\xa0mug ", "place": None, "at_most": 2.0, "since_ago": 60}
    assert plan_from_json(given) == Plan("count", ("a mug",), at_most=2, since_ago=60)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("locate a mug", "the plan is not JSON"),
        ('["locate"]', "must be a JSON object"),
        ('{"things": "a mug"}', "needs an op"),
        ('{"op": "locate", "thing": "a mug"}', "no field 'thing'; did you mean things"),
        ('{"op": "locate", "zzz": 1}', "no field 'zzz'; it has op, things"),
        ('{"op": 3}', "op must be text, not 3"),
        ('{"op": "locate", "things": ["a", 1]}', "things must be text, or a list of texts"),
        ('{"op": "exists", "negated": "false"}', "negated must be true or false"),
        ('{"op": "exists", "negated": 1}', "negated must be true or false"),
        ('{"op": "count", "at_least": true}', "at_least must be a whole number, not true"),
        ('{"op": "count", "at_least": 1.5}', "at_least must be a whole number"),
        ('{"op": "count", "since_ago": "5 min"}', "since_ago must be a number of seconds"),
        ('{"op": "count", "since_ago": NaN}', "since_ago must be a number of seconds"),
    ],
)
def test_a_fault_is_named(text, says):
    with pytest.raises(InputError, match=says):
        plan_from_json(text)


def test_a_plan_in_brief():
    plan = Plan("exists", ("a cat", "a dog"), every=True, since_ago=90.0)
    assert in_brief(plan) == "exists a cat, a dog (every; since_ago: 90)"
    assert in_brief(Plan("summarise")) == "summarise"


def test_results_and_the_report_hold_the_plan_the_goal_and_the_position(tmp_path):
    plan, pose = Plan("locate", ("a <mug>",)), Pose("map", "", (1, 2, 0), (0, 0, 0, 1))
    evidence = [
        Evidence("eye", 0, 0, 0, pose, b"", position=(3.0, 4.0, 0.5), uncertainty=0.3),
        Evidence("eye", 0, 0, 0, None, b""),
    ]
    answer = Answer("", Status.OK, plan=plan, goal=pose, evidence=evidence)
    question, run = Question("q1", Request(plan=plan)), Run(tmp_path, {})
    run.add(_result(question, answer, 0), _exhibit(question, answer, 0))
    result = json.loads((tmp_path / "results.jsonl").read_text())
    assert (result["id"], result["plan"]) == ("q1", {"op": "locate", "things": ["a <mug>"]})
    assert result["goal"]["position"] == [1, 2, 0] and result["goal"]["navigable"]
    assert [item["position"] for item in result["evidence"]] == [[3, 4, 0.5], None]
    write_report(tmp_path / "report.html", {"default": run})
    page = (tmp_path / "report.html").read_text()
    for shown in ("Read as: locate a &lt;mug&gt;", "Goal: (1.00, 2.00)", "(3.00, 4.00) ± 0.3 m"):
        assert shown in page
