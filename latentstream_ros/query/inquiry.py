"""One question's dealings with the model: encode, evolve, decode."""

import string
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
from PIL.Image import Image
from scipy.special import logit, softmax
from torch import Tensor

from latentstream_ros.config import Config
from latentstream_ros.language.reader import Reader
from latentstream_ros.language.writing import holds
from latentstream_ros.memory.coverage import Window
from latentstream_ros.memory.hsm import Bank, Tier
from latentstream_ros.memory.index import Floats, History
from latentstream_ros.memory.memory import Memory
from latentstream_ros.memory.snapshot import Snapshot
from latentstream_ros.memory.store import Frame
from latentstream_ros.messages import Request, Status, UnansweredError
from latentstream_ros.models.numerics import require_finite
from latentstream_ros.models.ocr import Line, Ocr
from latentstream_ros.models.protocols import LatentModel, Model, Part, Prompt, VisualTokens
from latentstream_ros.models.siglip import Siglip
from latentstream_ros.query.evolution import Evolution, PlainIfSure, evolve
from latentstream_ros.query.seeing.calibration import Calibration, calibration_for
from latentstream_ros.query.seeing.check import Check, vote_of
from latentstream_ros.query.seeing.target import Target
from latentstream_ros.query.speech import TO_END_A_WORD, CheckedSpeech, Speech, continues_word


@dataclass(frozen=True)
class Models:
    """What is loaded. Each may be left out where nothing needs it."""

    vlm: Model | None
    encoder: Siglip | None = None
    reader: Reader | None = None
    no_latents: str = ""
    """Why this VLM answers without evolution, if it must."""
    calibration: Calibration = field(default_factory=calibration_for)
    ocr: Ocr = field(default_factory=Ocr)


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
    rival: float = 0.0
    """The probability of the likeliest other answer, where answers can be listed."""

    def doubted(self, trust: float, answers: int) -> "Finding":
        """With its premise only that likely. Without the premise, any answer is a guess."""
        guess = (1 - trust) / answers if answers else 0.0
        probability, rival = (trust * each + guess for each in (self.probability, self.rival))
        return replace(self, probability=probability, rival=rival)


@dataclass(frozen=True)
class View:
    """What comes before the question in a prompt, and the tier of each frame in it."""

    parts: Sequence[Part]
    tiers: Sequence[Tier]
    frames: Sequence[Frame] = ()
    """Those that the parts show, whole or in part."""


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
    careful: bool = False
    """Whether a reply that is babble, or quotes words that are not there, is held back."""
    evolves_only_in_doubt: bool = False
    scope: str = ""
    evolution: Evolution | None = None
    first_token: float | None = None
    """When the answer's text began, on `time.perf_counter`."""
    relevance: tuple[Any, Any] = ((), ())
    checks: dict[tuple[str, int], Check] = field(default_factory=dict)
    """By thing and frame id, so that no search pays again for what another has found."""
    token_odds: list[float] = field(default_factory=list)
    _targets: dict[str, Target] = field(default_factory=dict)
    _tokens: dict[int, VisualTokens] = field(default_factory=dict)

    @property
    def encoder(self) -> Siglip:
        assert self.models.encoder
        return self.models.encoder

    @property
    def calibration(self) -> Calibration:
        return self.models.calibration

    @property
    def least_odds(self) -> float:
        """The log-odds, either way, within which an answer is a toss-up."""
        asked = self.request.min_probability
        toss_up = self.config.query.toss_up
        return float(logit(max(0.5, min(asked, toss_up)) if asked else toss_up))

    @property
    def may_decline(self) -> bool:
        """False where the caller forces a choice."""
        return self.config.query.toss_up > 0.5

    def narrow(self, since: int | None, until: int | None) -> None:
        self.window = self.window.narrowed(since, until)
        self.history = self.history.between(since, until)
        self.bank = self.bank.within(self.request.camera, since, until)

    def target(self, thing: str) -> Target:
        if thing not in self._targets:
            self._targets[thing] = Target.of(thing, self.encoder)
        return self._targets[thing]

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
        return View([self._part(frame) for frame in frames], tiers, frames)

    def read(self, frame: Frame) -> list[Line]:
        self.hooks.checkpoint()
        return self.memory.read(frame, self.models.ocr)

    def prompt(self, view: View, text: str) -> Prompt:
        """[frames; text; latents]. Latents evolve at most once a question, and then serve all."""
        self.hooks.checkpoint()
        model, config = self.models.vlm, self.config.evolution
        assert model
        if not (self.with_latents and isinstance(model, LatentModel)):
            return model.prompt([*view.parts, text])
        plain = model.prompt([*view.parts, text])

        def evolved() -> Prompt:
            self.evolution = self.evolution or evolve(
                plain, view.tiers, self.bank, model, config, self.hooks.checkpoint
            )
            return plain.followed_by(self.evolution.latents)

        if self.evolves_only_in_doubt and config.stall and not self.evolution:
            return PlainIfSure(plain, evolved, model, config)
        return evolved()

    def decode(self, view: View, question: str, frames: Sequence[Frame]) -> Finding:
        """The model's answer, in free text or as one of the request's choices."""
        if choices := self.request.choices:
            return self.pick(self.weigh(view, question, choices), frames)
        return Finding(self.say(view, question), frames, probability=self.fluency)

    def pick(self, log_odds: Floats, frames: Sequence[Frame]) -> Finding:
        """The likeliest of the request's choices."""
        best = int(log_odds.argmax())
        rival, probability = np.sort(np.append(softmax(log_odds), 0))[-2:].tolist()
        return Finding(self.request.choices[best], frames, best, probability, rival=rival)

    def weigh(self, view: View, question: str, choices: Sequence[str]) -> Floats:
        """The log-probability of each choice."""
        return weigh_choices(partial(self.prompt, view), question, choices)

    def agree(self, view: View, question: str) -> float:
        """The calibrated log-odds of a yes."""
        vote = vote_of(partial(self.prompt, view), question)
        return float(self.calibration.fits["yes_or_no"]({"vote": self.calibration.bounded(vote)}))

    def vote(self, shown: Frame | Image, question: str) -> float:
        """The VLM's own log-odds of a yes. Without latents, so that every caller gets the same."""
        model = self.models.vlm
        assert model
        part = self._part(shown) if isinstance(shown, Frame) else shown
        return vote_of(lambda text: model.prompt([part, text]), question)

    def say(
        self, view: View, question: str, lead: str = "", share: float = 1, *, aloud: bool = True
    ) -> str:
        """Streams `lead`, then the model's reply, in `share` of the tokens that an answer has."""
        limit = max(1, round(share * self.config.query.max_new_tokens))
        show = self.hooks.on_text if aloud else lambda _: None
        if self.careful:
            speech: Speech = CheckedSpeech(lead, show, partial(self._is_written, view))
        else:
            speech = Speech(lead, show)
        said = len(self.token_odds)
        self._speak(self.prompt(view, question), speech, limit)
        ran_out = len(self.token_odds) - said >= limit
        if (text := speech.finish()) or (ran_out and not self.careful):
            return text
        if self.evolution:
            # Evolution rewards confidence, and a model can be confident of saying nothing.
            self.with_latents, self.evolution = False, None
            del self.token_odds[said:]
            self._speak(self.prompt(view, question), speech, limit)
        if not (text := speech.finish()):
            raise UnansweredError(Status.UNSURE, "the model's reply said nothing")
        return text

    @property
    def fluency(self) -> float:
        """The geometric mean of the probabilities of the tokens said so far."""
        return float(np.exp(_logs(self.token_odds or [1.0]).mean()))

    def _speak(self, prompt: Prompt, speech: Speech, limit: int) -> None:
        for count, (piece, probability) in enumerate(prompt.generate(limit + TO_END_A_WORD)):
            require_finite(probability)
            self.first_token = self.first_token or time.perf_counter()
            self.token_odds.append(probability)
            if count >= limit and not continues_word(speech.spoken, piece):
                return
            speech.add(piece)
            if speech.is_looping:
                return
            self.hooks.checkpoint()

    def _is_written(self, view: View, words: str) -> bool:
        writings = (" ".join(line.text for line in self.read(frame)) for frame in view.frames)
        return any(holds(writing, words) for writing in writings)

    def _part(self, frame: Frame) -> Part:
        model = self.models.vlm
        if not isinstance(model, LatentModel):
            return frame.picture()
        if frame.id not in self._tokens:
            self.hooks.checkpoint()
            self._tokens[frame.id] = self.memory.tokens(frame, model, keep=self.hooks.keep_tokens)
        return self._tokens[frame.id]


def weigh_choices(
    prompt_for: Callable[[str], Prompt], question: str, choices: Sequence[str]
) -> Floats:
    """The log-probability of each choice, from the logit of its letter."""
    letters = string.ascii_uppercase[: len(choices)]
    listed = "".join(map("{}. {}\n".format, letters, choices))
    text = f"Question: {question}\nChoices:\n{listed}Answer with the letter."
    return _logs(prompt_for(text).choose(letters))


def _logs(probabilities: Sequence[float]) -> Floats:
    require_finite(probabilities)
    return np.log(np.maximum(probabilities, 1e-12))
