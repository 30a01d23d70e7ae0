"""`latentstream plan`"""

import io
import json
import sys
from argparse import Namespace
from collections.abc import Iterable
from datetime import datetime

from latentstream_ros.errors import InputError
from latentstream_ros.messages import Request
from latentstream_ros.plan import Plan
from latentstream_ros.query.plan_summary import set_fields


def run(arguments: Namespace) -> None:
    choices = tuple(arguments.choices)
    Request(arguments.question, choices).check()

    # Only now, so that a mistake above is reported without waiting for torch.
    from latentstream_ros.language.reader import Reader

    reader = Reader.load()
    for question in _lines() if arguments.question == "-" else [arguments.question]:
        try:
            Request(question).check()
            reading = reader.read(question, choices, today=datetime.now())
            plan, doubt = reading.plan, reading.doubt
        except InputError as error:
            # The caller pairs the lines in with the lines out, so none may be skipped.
            plan, doubt = Plan("unsupported"), str(error)
        fields = set_fields(plan) | ({"doubt": doubt} if doubt else {})
        print(json.dumps(fields, ensure_ascii=False), flush=True)


def _lines() -> Iterable[str]:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    return (line.strip() for line in sys.stdin)
