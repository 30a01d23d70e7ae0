"""One question's dealings with the VLM: encode, evolve, decode."""

import string
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from PIL.Image import Image

from latentstream_ros.config import Config
from latentstream_ros.memory.hsm import Bank, Tier
from latentstream_ros.memory.index import Floats
from latentstream_ros.memory.memory import Memory
from latentstream_ros.memory.store import Frame
from latentstream_ros.messages import Status, UnansweredError
from latentstream_ros.models.numerics import require_finite
from latentstream_ros.models.ocr import Line
from latentstream_ros.models.protocols import LatentModel, Part, Prompt, VisualTokens
from latentstream_ros.query.evolution import Evolution, PlainIfSure, evolve
from latentstream_ros.query.resources import Hooks, Models
from latentstream_ros.query.seeing.check import vote_of
from latentstream_ros.query.seeing.writing import holds
from latentstream_ros.query.speech import TO_END_A_WORD, CheckedSpeech, Speech, continues_word


@dataclass(frozen=True)
class View:
    """What comes before the question in a prompt, and the tier of each frame in it."""

    parts: Sequence[Part]
    tiers: Sequence[Tier]
    bank: Bank
    """What evolution may draw on."""
    frames: Sequence[Frame] = ()
    """Those that the parts show, whole or in part."""


class Conversation:
    """It keeps what must be paid for only once a question, and the record of what was said."""

    def __init__(
        self,
        memory: Memory,
        models: Models,
        config: Config,
        hooks: Hooks,
        *,
        with_latents: bool,
        careful: bool,
        evolves_only_in_doubt: bool,
    ) -> None:
        """If `careful`, babble and quotations of words that are not there are held back."""
        self._memory, self._models, self._config, self._hooks = memory, models, config, hooks
        self._with_latents, self._careful = with_latents, careful
        self._evolves_only_in_doubt = evolves_only_in_doubt
        self._tokens: dict[int, VisualTokens] = {}
        self.evolution: Evolution | None = None
        self.first_token: float | None = None
        """When the answer's text began, on `time.perf_counter`."""
        self.token_odds: list[float] = []

    @property
    def fluency(self) -> float:
        """The geometric mean of the probabilities of the tokens said so far."""
        return float(np.exp(_logs(self.token_odds or [1.0]).mean()))

    def part(self, frame: Frame) -> Part:
        """The frame as the model takes it."""
        model = self._models.vlm
        if not isinstance(model, LatentModel):
            return frame.picture()
        if frame.id not in self._tokens:
            self._hooks.checkpoint()
            self._tokens[frame.id] = self._memory.tokens(frame, model, keep=self._hooks.keep_tokens)
        return self._tokens[frame.id]

    def read(self, frame: Frame) -> list[Line]:
        self._hooks.checkpoint()
        return self._memory.read(frame, self._models.ocr)

    def prompt(self, view: View, text: str) -> Prompt:
        """[frames; text; latents]. Latents evolve at most once a question, and then serve all."""
        self._hooks.checkpoint()
        model, config = self._models.vlm, self._config.evolution
        assert model
        if not (self._with_latents and isinstance(model, LatentModel)):
            return model.prompt([*view.parts, text])
        plain = model.prompt([*view.parts, text])

        def evolved() -> Prompt:
            self.evolution = self.evolution or evolve(
                plain, view.tiers, view.bank, model, config, self._hooks.checkpoint
            )
            return plain.followed_by(self.evolution.latents)

        if self._evolves_only_in_doubt and config.stall and not self.evolution:
            return PlainIfSure(plain, evolved, model, config)
        return evolved()

    def weigh(self, view: View, question: str, choices: Sequence[str]) -> Floats:
        """The log-probability of each choice."""
        return weigh_choices(partial(self.prompt, view), question, choices)

    def agree(self, view: View, question: str) -> float:
        """The calibrated log-odds of a yes."""
        calibration, vote = self._models.calibration, vote_of(partial(self.prompt, view), question)
        return float(calibration.fits["yes_or_no"]({"vote": calibration.bounded(vote)}))

    def vote(self, shown: Frame | Image, question: str) -> float:
        """The VLM's own log-odds of a yes. Without latents, so that every caller gets the same."""
        model = self._models.vlm
        assert model
        part = self.part(shown) if isinstance(shown, Frame) else shown
        return vote_of(lambda text: model.prompt([part, text]), question)

    def say(
        self, view: View, question: str, lead: str = "", share: float = 1, *, aloud: bool = True
    ) -> str:
        """Streams `lead`, then the model's reply, in `share` of the tokens that an answer has."""
        limit = max(1, round(share * self._config.query.max_new_tokens))
        show = self._hooks.on_text if aloud else lambda _: None
        if self._careful:
            speech: Speech = CheckedSpeech(lead, show, partial(self._is_written, view))
        else:
            speech = Speech(lead, show)
        said = len(self.token_odds)
        self._speak(self.prompt(view, question), speech, limit)
        ran_out = len(self.token_odds) - said >= limit
        if (text := speech.finish()) or (ran_out and not self._careful):
            return text
        if self.evolution:
            # Evolution rewards confidence, and a model can be confident of saying nothing.
            self._with_latents, self.evolution = False, None
            del self.token_odds[said:]
            self._speak(self.prompt(view, question), speech, limit)
        if not (text := speech.finish()):
            raise UnansweredError(Status.UNSURE, "the model's reply said nothing")
        return text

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
            self._hooks.checkpoint()

    def _is_written(self, view: View, words: str) -> bool:
        writings = (" ".join(line.text for line in self.read(frame)) for frame in view.frames)
        return any(holds(writing, words) for writing in writings)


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
