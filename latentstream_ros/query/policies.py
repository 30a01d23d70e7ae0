"""The policies: what each shows the model, and what it needs done ahead of questions."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from latentstream_ros.errors import InputError
from latentstream_ros.memory.index import Floats, Indices
from latentstream_ros.memory.memory import Ingest
from latentstream_ros.messages import Status, UnansweredError
from latentstream_ros.models.protocols import LatentModel
from latentstream_ros.query import wrws
from latentstream_ros.query.conversation import View
from latentstream_ros.query.finding import Finding
from latentstream_ros.query.inquiry import Inquiry
from latentstream_ros.query.recall.operations import recall


@dataclass(frozen=True)
class Policy:
    find: Callable[[Inquiry], Finding]
    ingest: Ingest = field(default_factory=Ingest)
    estimator: str | None = None
    """What `auto` means for evolution; None for a policy without latents."""
    reads_questions: bool = False
    """Whether it works from a plan."""
    careful: bool = False
    """Whether it declines a toss-up and holds back babble. The papers' methods do neither."""
    evolves_only_in_doubt: bool = False


def _showing(select: Callable[[Inquiry, int], Indices]) -> Callable[[Inquiry], Finding]:
    def find(inquiry: Inquiry) -> Finding:
        chosen = select(inquiry, min(inquiry.config.query.frames, len(inquiry.history)))
        frames = inquiry.frames(inquiry.history[chosen])
        return inquiry.decode(inquiry.look(frames), inquiry.request.question, frames)

    return find


def _cosines(inquiry: Inquiry) -> Floats:
    return inquiry.cosines(inquiry.encoder.embed_texts([inquiry.request.question])[0])


def _evenly(inquiry: Inquiry, count: int) -> Indices:
    return np.linspace(len(inquiry.history) - 1, 0, count).round().astype(int)[::-1]


def _all_of_hsm(inquiry: Inquiry) -> Finding:
    if not isinstance(inquiry.models.vlm, LatentModel):
        raise InputError("the policy latentstream needs HSM, which this model lacks")
    if not inquiry.bank.blocks:
        raise UnansweredError(Status.NO_FRAMES, "HSM holds no tokens of that camera and time")
    tiers, blocks = zip(*inquiry.bank.blocks, strict=True)
    newest = inquiry.frames(inquiry.history[-1:])
    return inquiry.decode(
        View([block.tokens for block in blocks], tiers, inquiry.bank),
        inquiry.request.question,
        newest,
    )


_EMBEDDINGS = Ingest(embeddings=True)

POLICIES = {
    "default": Policy(
        recall,
        Ingest(embeddings=True, tokens="novel"),
        "gradient",
        reads_questions=True,
        careful=True,
        evolves_only_in_doubt=True,
    ),
    "wrws": Policy(_showing(lambda q, count: wrws.select(_cosines(q), count)), _EMBEDDINGS),
    "latentstream": Policy(_all_of_hsm, Ingest(tokens="all"), "reinforce"),
    "recent": Policy(_showing(lambda _, count: np.arange(-count, 0))),
    "uniform": Policy(_showing(_evenly)),
    "semantic": Policy(_showing(lambda q, count: wrws.top(_cosines(q), count)), _EMBEDDINGS),
    "blind": Policy(_showing(lambda *_: np.arange(0))),
}
