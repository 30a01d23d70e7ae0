"""One question's dealings with the model: encode, evolve, decode."""

import string
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from scipy.special import softmax
from torch import Tensor

from latentstream_ros.config import Config
from latentstream_ros.language.categories import plainly
from latentstream_ros.language.phrases import indefinite
from latentstream_ros.language.reader import Reader
from latentstream_ros.memory.coverage import Window
from latentstream_ros.memory.hsm import Bank, Tier
from latentstream_ros.memory.index import Floats, History
from latentstream_ros.memory.memory import Memory
from latentstream_ros.memory.snapshot import Snapshot
from latentstream_ros.memory.store import Frame
from latentstream_ros.messages import Request, Status, UnansweredError
from latentstream_ros.models.numerics import require_finite
from latentstream_ros.models.protocols import LatentModel, Model, Part, Prompt, VisualTokens
from latentstream_ros.models.siglip import Siglip
from latentstream_ros.query.evolution import Evolution, evolve


@dataclass(frozen=True)
class Models:
    """What is loaded. Each may be left out where nothing needs it."""

    vlm: Model | None
    encoder: Siglip | None = None
    reader: Reader | None = None
    no_latents: str = ""
    """Why this VLM answers without evolution, if it must."""


@dataclass(frozen=True)
class Hooks:
    """How the caller follows a question."""

    checkpoint: Callable[[], None] = lambda: None
    """Called between model steps. It may raise, to end the question."""
    on_text: Callable[[str], None] = lambda _: None
    keep_tokens: bool = True
    """Whether frames encoded for this question are cached for later ones."""
    asked: int | None = None
    """The memory time of the first try, for a question that may be tried again."""


@dataclass(frozen=True)
class Finding:
    """What a policy concluded, and the frames that show it, the most telling first."""

    text: str
    frames: Sequence[Frame] = ()
    choice: int = -1
    probability: float = 0.0
    scores: Sequence[float] = ()
    """For a search: the probability that each frame shows the thing."""


@dataclass(frozen=True)
class View:
    """What comes before the question in a prompt, and the tier of each frame in it."""

    parts: Sequence[Part]
    tiers: Sequence[Tier]


@dataclass
class Inquiry:
    """A question being answered. `history` and `bank` hold only what it is allowed to see."""

    request: Request
    snapshot: Snapshot
    history: History
    bank: Bank
    memory: Memory
    models: Models
    config: Config
    hooks: Hooks
    with_latents: bool
    window: Window
    scope: str = ""
    evolution: Evolution | None = None
    first_token: float | None = None
    """When the answer's text began, on `time.perf_counter`."""
    relevance: tuple[Any, Any] = ((), ())
    _token_odds: list[float] = field(default_factory=list)
    _queries: dict[str, Tensor] = field(default_factory=dict)
    _tokens: dict[int, VisualTokens] = field(default_factory=dict)

    @property
    def encoder(self) -> Siglip:
        assert self.models.encoder
        return self.models.encoder

    def narrow(self, since: int | None, until: int | None) -> None:
        self.window = self.window.narrowed(since, until)
        self.history = self.history.between(since, until)
        self.bank = self.bank.within(self.request.camera, since, until)

    def queries(self, things: Sequence[str]) -> Tensor:
        """`Siglip.query_for`, once for each thing."""
        if new := [thing for thing in things if thing not in self._queries]:
            self._queries.update(zip(new, self.encoder.query_for(new), strict=True))
        return torch.stack([self._queries[thing] for thing in things])

    def cosines(self, query: Tensor) -> Floats:
        """How well each frame of `history` matches a SigLIP vector."""
        cosines = self.history.cosines(query)
        if not len(self.relevance[0]):
            self.relevance = (self.history.times, cosines)
        return cosines

    def frames(self, which: History) -> list[Frame]:
        return [self.memory.frame(frame_id) for frame_id in which.ids.tolist()]

    def look(self, frames: Sequence[Frame]) -> View:
        """The frames as the model takes them."""
        tiers = [self.bank.tier_at(frame.camera, frame.time) for frame in frames]
        return View([self._part(frame) for frame in frames], tiers)

    def prompt(self, view: View, text: str) -> Prompt:
        """[frames; text; latents]. Latents evolve on a question's first prompt, and serve all."""
        self.hooks.checkpoint()
        model = self.models.vlm
        assert model
        if not (self.with_latents and isinstance(model, LatentModel)):
            return model.prompt([*view.parts, text])
        prompt = model.prompt([*view.parts, text])
        if self.evolution is None:
            self.evolution = evolve(
                prompt, view.tiers, self.bank, model, self.config.evolution, self.hooks.checkpoint
            )
        return prompt.followed_by(self.evolution.latents)

    def decode(self, view: View, question: str, frames: Sequence[Frame]) -> Finding:
        """The model's answer, in free text or as one of the request's choices."""
        if choices := self.request.choices:
            return self.pick(self.weigh(view, question, choices), frames)
        return Finding(self.say(view, question), frames, probability=self.fluency)

    def pick(self, log_odds: Floats, frames: Sequence[Frame]) -> Finding:
        """The likeliest of the request's choices."""
        best = int(log_odds.argmax())
        return Finding(self.request.choices[best], frames, best, float(softmax(log_odds)[best]))

    def weigh(self, view: View, question: str, choices: Sequence[str]) -> Floats:
        """The log-probability of each choice, from the logit of its letter."""
        letters = string.ascii_uppercase[: len(choices)]
        listed = "".join(map("{}. {}\n".format, letters, choices))
        text = f"Question: {question}\nChoices:\n{listed}Answer with the letter."
        return _logs(self.prompt(view, text).choose(letters))

    def agree(self, view: View, question: str) -> float:
        """The log-odds of a yes."""
        yes, no = _logs(self.prompt(view, f"{question} Answer yes or no.").choose(["Yes", "No"]))
        return float(yes - no)

    def sees(self, frame: Frame, thing: str) -> float:
        """The log-odds that the thing is in the frame."""
        question = f"Is there {indefinite(plainly(thing))} in this image?"
        return self.agree(self.look([frame]), question)

    def say(self, view: View, question: str, lead: str = "", share: float = 1) -> str:
        """Streams `lead`, then the model's reply, in `share` of the tokens that an answer has."""
        limit = max(1, round(share * self.config.query.max_new_tokens))
        text, said = "", len(self._token_odds)
        for piece, probability in self.prompt(view, question).generate(limit):
            require_finite(probability)
            self.first_token = self.first_token or time.perf_counter()
            self._token_odds.append(probability)
            if shown := piece if text else piece.strip() and lead + piece.lstrip():
                self.hooks.on_text(shown)
                text += shown
            self.hooks.checkpoint()
        if text or len(self._token_odds) - said == limit:
            return text.rstrip()
        if not self.with_latents:
            raise UnansweredError(Status.UNSURE, "the model ended its reply without a word")
        # Evolution rewards confidence, and a model can be confident of saying nothing.
        self.with_latents, self.evolution = False, None
        self.first_token = self.first_token if said else None
        del self._token_odds[said:]
        return self.say(view, question, lead, share)

    @property
    def fluency(self) -> float:
        """The geometric mean of the probabilities of the tokens said so far."""
        return float(np.exp(_logs(self._token_odds or [1.0]).mean()))

    def _part(self, frame: Frame) -> Part:
        model = self.models.vlm
        if not isinstance(model, LatentModel):
            return frame.picture()
        if frame.id not in self._tokens:
            self.hooks.checkpoint()
            self._tokens[frame.id] = self.memory.tokens(frame, model, keep=self.hooks.keep_tokens)
        return self._tokens[frame.id]


def _logs(probabilities: Sequence[float]) -> Floats:
    require_finite(probabilities)
    return np.log(np.maximum(probabilities, 1e-12))
