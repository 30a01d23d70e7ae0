import pytest

from latentstream_ros.errors import InputError
from latentstream_ros.messages import Answer, Request, Status
from latentstream_ros.plan import Plan
from latentstream_ros.replay.questions import Question, read_questions
from latentstream_ros.replay.scoring import is_right, macro_accuracy

CLEAN = [
    Question(
        "a", Request("Red, or café?", ("red", "café")), 75, answer="café", evidence=((1, 2.5),)
    ),
    Question("b", Request("What?")),
]
JSON = (
    '{"id": "a", "question": "Red, or café?", "time": 75, "choices": ["red", "café"], '
    '"answer": "café", "evidence": [[1, 2.5]]}\n{"id": "b", "question": "What?"}\n'
)
CSV = """id,question,time,choices,answer,evidence
a,"Red, or café?",75,red|café,café,1-2.5
b,What?,,,,
"""


def read(tmp_path, text, name="questions"):
    (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return read_questions(tmp_path / name)


@pytest.mark.parametrize(
    "text",
    [
        JSON,
        "\ufeff\r\n" + JSON.replace("\n", "\r\n\r\n"),
        JSON.replace('"question"', '"Question"').replace("75", '"1:15"'),
        JSON.replace('"answer": "café"', '"ANSWER": "B"'),
        "[" + JSON.replace("\n{", ",\n{").replace(', "', ',\n  "') + "]",
        CSV,
        "\ufeff" + CSV.replace("\n", "\r\n") + ",,,,,\r\n",
        "sep=;\nMy questions;;;\n\nID; Question ;Time;A;B;Answer;Evidence\n"
        "a;Red, or café?;0:01:15;red;café;(b);1-2,5\nb;What?\n",
        CSV.replace(",", "\t").replace("Red\t", "Red,").replace("|", " | "),
    ],
)
def test_every_ordinary_form_reads_as_the_clean_file(tmp_path, text):
    assert read(tmp_path, text) == CLEAN


@pytest.mark.parametrize(
    "text",
    [
        '{"plan": {"op": "locate", "things": ["a mug"]}}',
        'question,plan\n,"{""op"": ""locate"", ""things"": ""a mug""}"',
        'plan;time\n{"op": "locate", "things": "a mug"};',
    ],
)
def test_a_plan_stands_for_the_question(tmp_path, text):
    assert read(tmp_path, text) == [Question("q1", Request(plan=Plan("locate", ("a mug",))))]


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", "no header row"),
        ("[]", "holds no questions"),
        (JSON + '{"question": }', "line 3: not JSON"),
        (JSON + '\n{"question": " "}', "line 4: the question is empty"),
        (JSON + '{"plan": {"op": "locate"}}', "line 3: a plan to 'locate' needs a thing"),
        (JSON + '{"plan": {"op": "locate", "thing": "a"}}', "line 3: a plan has no field"),
        (JSON.replace('"b"', '"a"'), "line 2: the id 'a' is used twice"),
        (JSON.replace("75", '"soon"'), "line 1: the time 'soon'"),
        (JSON.replace("75", "-1"), "line 1: the time -1"),
        (JSON.replace('"choices"', '"choises"'), "did you mean choices"),
        (JSON.replace('"answer": "café"', '"answer": "tea"'), "the answer 'tea' is neither"),
        (JSON.replace("What?", "?" * 2001), "line 2: the question has 2001 characters"),
        (CSV.replace("red|café", "|".join(["café"] * 27)), "line 2: give no choices, or 2 to 26"),
        (CSV.replace('"', ""), "line 2: the row has more cells"),
        (CSV.replace("What?", '"What?'), "line 3: unexpected end"),
        ("question;time\nWhat?;1.300", "line 2: in '1.300', is the point"),
        (CSV.encode("cp1252"), "line 2: not UTF-8"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else "",
)
def test_a_fault_is_named_with_its_line(tmp_path, text, says):
    with pytest.raises(InputError, match=says):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("fields", "text", "status", "right"),
    [
        ({"answer": "a cat"}, "It was a grey Cat.", Status.OK, True),
        ({"answer": "cat"}, "A caterpillar.", Status.OK, False),
        ({"answer": "mug", "accept": ("cup",)}, "A cup.", Status.OK, True),
        ({"answer": "red", "reject": ("blue",)}, "Red and blue.", Status.OK, False),
        ({"answer": "no"}, "Yes, no doubt.", Status.OK, False),
        ({"answer": "no"}, "", Status.NOT_SEEN, False),
        ({"answer": "not seen"}, "", Status.NOT_SEEN, True),
        ({"sighting": (4, 6)}, "A minute ago.", Status.OK, True),
        ({"sighting": (6, 9)}, "A minute ago.", Status.OK, False),
        ({"answer": "yes", "evidence": ((4, 6),)}, "Yes.", Status.OK, True),
        ({"answer": "yes", "evidence": ((7, 9),)}, "Yes.", Status.OK, False),
        ({"answer": "red", "evidence": ((7, 9),)}, "Red.", Status.OK, False),
        ({"answer": "no", "evidence": ((7, 9),)}, "No.", Status.OK, True),
        ({"evidence": ((4, 6),)}, "This way.", Status.OK, True),
        ({"evidence": ((4, 6),)}, "No.", Status.OK, False),
        ({}, "Anything.", Status.OK, None),
    ],
)
def test_free_text_scoring(fields, text, status, right):
    assert (
        is_right(Question("", Request("?"), **fields), Answer("?", status, text=text), [5, 8])
        is right
    )


def test_macro_accuracy_weighs_categories_alike():
    accuracy, (low, high) = macro_accuracy({"large": [1] * 90, "small": [0, 1] * 50})
    # The small category's standard error is 5 points, and it counts for half.
    assert (accuracy, round(low), round(high)) == (75, 70, 80)
