"""Scores the reader on labelled questions: python scripts/reader/score.py FILE... [-v]

The files are in the format of the examples, and `exists/verify` allows either operation. A plan is
right if its operation, its negation, whether it is about now, and its main thing are.
"""

import sys
from collections import Counter
from pathlib import Path

from corpus import Example, read_examples

from latentstream_ros.language.labels import HEADS
from latentstream_ros.language.phrases import bare, head_of
from latentstream_ros.language.reader import Reader
from latentstream_ros.plan import Plan


def is_right(plan: Plan, example: Example) -> bool:
    labels = example.labels
    if plan.op not in labels:
        return False
    if len(labels & set(HEADS["op"])) > 1:
        return True  # The other labels are those of only one of them.
    if plan.is_yes_or_no and plan.negated != ("not" in labels):
        return False
    if plan.op in ("exists", "verify") and plan.scope not in labels:
        return False
    if "need" in labels:
        return bool(plan.things)
    wanted = [bare(head_of(text)) for kind, text in example.pieces if kind == "thing"]
    found = [bare(head_of(thing)) for thing in plan.things]
    return not wanted or any(one in other or other in one for one in wanted for other in found)


def main(paths: list[Path], verbose: bool) -> None:
    reader = Reader.load()
    for path in paths:
        tally: Counter[str] = Counter()
        for example in read_examples(path):
            reading = reader.read(example.text)
            right = is_right(reading.plan, example)
            tally["right operation"] += reading.plan.op in example.labels
            tally["right plan"] += right
            tally["in doubt"] += bool(reading.doubt)
            tally["wrong and sure"] += not (right or reading.doubt)
            tally["questions"] += 1
            if verbose and (reading.doubt or not right):
                plan = reading.plan
                print(sorted(example.labels), example.text, "->", plan.op, plan.scope, plan.things)
        print(path.name, dict(tally))


if __name__ == "__main__":
    main([Path(each) for each in sys.argv[1:] if each != "-v"], "-v" in sys.argv)
