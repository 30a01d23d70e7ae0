"""A small probe on SigLIP's word states that labels a sentence and finds its subjects.

It is fitted to the worked examples. The default encoder's is shipped, and `make reader` fits that
again. Any other is fitted the first time that its encoder is used, and then cached.
"""

import contextlib
import hashlib
import itertools
import logging
import os
import random
from collections.abc import Sequence
from pathlib import Path

import torch
from platformdirs import user_cache_path
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from latentstream_ros.language import corpus
from latentstream_ros.language.corpus import Example
from latentstream_ros.models.siglip import Siglip

_log = logging.getLogger(__name__)

HEADS = {
    "kind": (
        *("now", "present", "past", "seen", "when", "where"),
        *("order", "beside", "summary", "change", "lasting", "often", "revisit"),
    ),
    "form": ("", "polar"),
    "end": ("", "first", "second", "last"),
    "sense": ("within", "ago", "older", "opening"),
    "change": ("", "added", "gone", "moved"),
    "baseline": ("", "visit", "stay", "just"),
    "focus": ("", "named"),
    "sameness": ("", "same"),
    "reply": (
        *("other", "yes", "no", "before", "after", "added", "gone", "moved"),
        *("within", "ago", "older", "opening", "now"),
    ),
}

SHIPPED = Path(__file__).with_name("fitted")
_WIDTH = 128
_MEMBERS = 3
_EPOCHS = 8
_BATCH = 32
_UNLABELLED = -100

_Batch = tuple[Tensor, dict[str, Tensor], Tensor]


class _Member(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.project = nn.Linear(features, _WIDTH)
        self.context = nn.GRU(_WIDTH, _WIDTH // 2, batch_first=True, bidirectional=True)
        self.labels = nn.Linear(2 * _WIDTH, sum(map(len, HEADS.values())))
        self.subject = nn.Linear(2 * _WIDTH, 1)

    def forward(self, states: Tensor) -> tuple[dict[str, Tensor], Tensor]:
        """Logits of each head (texts, labels), and of each token being in a subject."""
        words = self.project(states.float())
        words = torch.cat([words.relu(), self.context(words)[0]], -1)
        logits = self.labels(words.amax(1)).split([len(each) for each in HEADS.values()], -1)
        return dict(zip(HEADS, logits, strict=True)), self.subject(words)[..., 0]


class Probe(nn.Module):
    """The mean of several fits. One alone reads borderline wording by the luck of its seed."""

    def __init__(self, members: Sequence[_Member]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, states: Tensor) -> tuple[dict[str, Tensor], Tensor]:
        logits, subjects = zip(*(member(states) for member in self.members), strict=True)
        heads = {head: torch.stack([each[head] for each in logits]).mean(0) for head in HEADS}
        return heads, torch.stack(subjects).mean(0)


def file_name(encoder_name: str) -> str:
    """It changes with anything that would change the fit."""
    recipe = [encoder_name, *corpus.sources()]
    recipe += [Path(source).read_text("utf-8") for source in (__file__, corpus.__file__)]
    return f"reader-{hashlib.sha256(''.join(recipe).encode()).hexdigest()[:16]}.safetensors"


def ship_probe(encoder: Siglip) -> None:
    """Fits the probe, in place of the one that is shipped."""
    probe = _fit(encoder).half()
    for old in SHIPPED.glob("*.safetensors"):
        old.unlink()
    _keep(probe, SHIPPED / file_name(encoder.name))


def load_probe(encoder: Siglip) -> Probe:
    name = file_name(encoder.name)
    path = SHIPPED / name if (SHIPPED / name).exists() else user_cache_path("latentstream") / name
    try:
        probe = _read(path)
    except (OSError, SafetensorError, KeyError, RuntimeError):
        # It is missing, or a power cut or a full disk left only part of it.
        _log.info("fitting the question reader to %s; this happens once", encoder.name)
        probe = _fit(encoder)
        _keep(probe, path)
    return probe.eval().requires_grad_(False)


def _read(path: Path) -> Probe:
    weights = load_file(path)
    features = weights["members.0.project.weight"].shape[1]
    probe = Probe([_Member(features) for _ in range(_MEMBERS)])
    probe.load_state_dict(weights)
    return probe


def _keep(probe: Probe, path: Path) -> None:
    partial = path.with_suffix(f".{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.write(save(probe.state_dict()))
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        _log.warning("the question reader could not be kept in %s: %s", path.parent, error.strerror)
        with contextlib.suppress(OSError):
            partial.unlink()


def _fit(encoder: Siglip) -> Probe:
    batches = [
        *_batches(encoder, list(corpus.questions()), set(HEADS) - {"reply"}),
        *_batches(encoder, 3 * list(corpus.replies()), {"reply"}),
    ]
    return Probe([_fit_member(batches, seed) for seed in range(_MEMBERS)])


def _fit_member(batches: list[_Batch], seed: int) -> _Member:
    order = random.Random(seed)
    with torch.random.fork_rng([]), torch.enable_grad():
        torch.manual_seed(seed)
        probe = _Member(batches[0][0].shape[-1])
        optimiser = torch.optim.AdamW(probe.parameters(), weight_decay=0.1, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, _EPOCHS * len(batches))
        for _ in range(_EPOCHS):
            for states, targets, tags in order.sample(batches, len(batches)):
                # Blanking words and features makes it lean on more than one cue.
                kept = (torch.rand(*states.shape[:2], 1) > 0.05) & (
                    torch.rand(states.shape[-1]) > 0.3
                )
                logits, subject = probe(states * kept / 0.7)
                loss = sum(
                    cross_entropy(logits[head], target, reduction="sum", label_smoothing=0.02)
                    for head, target in targets.items()
                ) + binary_cross_entropy_with_logits(subject, tags, reduction="sum") / 3 * (
                    "kind" in targets
                )
                optimiser.zero_grad()
                (loss / _BATCH).backward()
                optimiser.step()
                schedule.step()
    return probe


def _batches(encoder: Siglip, examples: Sequence[Example], heads: set[str]) -> list[_Batch]:
    """Batches of equal length, so that nothing is padded: states, targets and subject tags."""
    tokenized = [(*encoder.tokenize(example.text), example) for example in examples]
    random.Random(0).shuffle(tokenized)
    tokenized.sort(key=lambda item: len(item[0]))
    batches = []
    for _, group in itertools.groupby(tokenized, lambda item: len(item[0])):
        while batch := list(itertools.islice(group, _BATCH)):
            ids, offsets, members = zip(*batch, strict=True)
            targets = {
                head: torch.tensor([_target(head, example) for example in members])
                for head in HEADS
                if head in heads
            }
            tags = [
                [any(start < end <= stop for start, stop in example.subjects) for _, end in spans]
                for spans, example in zip(offsets, members, strict=True)
            ]
            batches.append(
                (encoder.word_states(torch.tensor(ids)), targets, torch.tensor(tags).float())
            )
    return batches


def _target(head: str, example: Example) -> int:
    labels = HEADS[head]
    default = _UNLABELLED if labels[0] else 0
    return next((at for at, label in enumerate(labels) if label in example.labels), default)
