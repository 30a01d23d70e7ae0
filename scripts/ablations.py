"""Measures what latent evolution adds: python scripts/ablations.py RECORDING QUESTIONS

The first table is the default policy. In the second the model sees only the newest frame and is
asked about the past, so the evidence can reach it through HSM and the latents alone.
"""

import dataclasses
import sys
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from latentstream_ros.config import Config
from latentstream_ros.query.policies import POLICIES
from latentstream_ros.query.startup import load_models
from latentstream_ros.replay.batches import plan
from latentstream_ros.replay.evaluation import evaluate
from latentstream_ros.replay.questions import read_questions
from latentstream_ros.replay.runs import Run
from latentstream_ros.replay.scoring import macro_accuracy

VARIANTS: dict[str, dict[str, object]] = {
    "no latents": {"evolve": False},
    "initial latents": {"iterations": 0},
    "appended evidence": {"keep_evidence": True},
    "absolute confidence only": {"reward": "absolute"},
    "full reward, gradient (default)": {},
    "full reward, REINFORCE": {"estimator": "reinforce"},
    "random perturbation": {"estimator": "random"},
    "reward read at the answer": {"reward_at": "answer"},
    "latents from the bootstrap": {"latent_start": "bootstrap"},
}
UNSELECTED: dict[str, dict[str, object]] = {
    **{name: VARIANTS[name] for name in ("no latents", "full reward, gradient (default)")},
    **{name: VARIANTS[name] for name in ("appended evidence", "random perturbation")},
    "reward read at the answer": {"reward_at": "answer"},
    "the same, with 32 tokens a group": {"reward_at": "answer", "evidence_per_group": 32},
}


def show(runs: Mapping[str, Run]) -> None:
    print("| Variant | Macro (95%) | Against no latents (95%, paired) | Reward raised |")
    print("| --- | --- | --- | --- |")
    plain = runs["no latents"].results
    for name, run in runs.items():
        differences = defaultdict(list)
        for key, result in run.results.items():
            differences[result["category"]].append(result["correct"] - plain[key]["correct"])
        gain, (low, high) = macro_accuracy(differences)
        summary = run.summary()
        print(
            "| {} | {} ({} to {}) ".format(
                name, summary["macro_accuracy"], *summary["macro_interval"]
            )
            + f"| {gain:+} ({low:+} to {high:+}) "
            + "| {reward_raised}/{questions} |".format(**summary)
        )
    print(flush=True)


def main(recording: Path, question_file: Path) -> None:
    questions = read_questions(question_file)
    models = load_models(Config(), [POLICIES["default"]])
    configs = {name: Config().updated(settings) for name, settings in VARIANTS.items()}
    show(evaluate(plan(recording, questions), configs, models, reuse_tokens=True))

    past = [q for q in questions if q.evidence and q.time and q.evidence[-1][1] < q.time]
    newest_only = dataclasses.replace(
        POLICIES["default"], find=POLICIES["recent"].find, careful=False
    )
    configs = {name: Config().updated({"frames": 1, **each}) for name, each in UNSELECTED.items()}
    show(evaluate(plan(recording, past), configs, models, policy=newest_only, reuse_tokens=True))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
