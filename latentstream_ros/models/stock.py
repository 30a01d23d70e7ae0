"""Any `transformers` image-text model, through its own processor and `generate`."""

import queue
import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from PIL.Image import Image
from tokenizers.decoders import DecodeStream
from torch import Tensor

from latentstream_ros.models.numerics import require_finite
from latentstream_ros.models.protocols import Part


@dataclass(frozen=True)
class Manner:
    """How a family takes frames, and starts its replies."""

    as_video: bool = False
    before_word: str = ""
    before_letter: str = ""
    """What the family writes before it names a lettered choice."""

    def lead(self, labels: Sequence[str]) -> str:
        return self.before_letter if all(len(label) == 1 for label in labels) else ""


def render(processor: Any, manner: Manner, parts: Sequence[object]) -> str:
    """One user's turn in the model's chat format, with a placeholder for each picture or video."""
    content: list[dict[str, str]] = []
    for part in parts:
        if isinstance(part, str):
            content.append({"type": "text", "text": part})
        elif not (manner.as_video and {"type": "video"} in content):
            content.append({"type": "video" if manner.as_video else "image"})
    turn = [{"role": "user", "content": content}]
    return str(
        processor.apply_chat_template(turn, add_generation_prompt=True, enable_thinking=False)
    )


class StockModel:
    """A `Model`. It serves the families that have no adapter, and is what adapters must equal."""

    def __init__(self, name: str, model: Any, processor: Any, manner: Manner) -> None:
        self.name = name
        self.model = model.eval().requires_grad_(False)
        self.processor = processor
        self.manner = manner
        controls = (token for token in processor.tokenizer.get_added_vocab() if token[1:].strip())
        self._control = re.compile("|".join(map(re.escape, controls)) or "(?!)")

    def prompt(self, parts: Sequence[Part]) -> "StockPrompt":
        # A zero-width space keeps what a user types from being read as a control token.
        plain = [
            self._control.sub(lambda token: f"{token[0][0]}\u200b{token[0][1:]}", part)
            if isinstance(part, str)
            else part
            for part in parts
        ]
        pictures = [part for part in parts if isinstance(part, Image)]
        return StockPrompt(self, render(self.processor, self.manner, plain), pictures)


@dataclass(frozen=True)
class StockPrompt:
    owner: StockModel
    text: str
    pictures: list[Image]

    def inputs(self, lead: str = "") -> Any:
        owner, start = self.owner, self.owner.processor.tokenizer.bos_token
        media = {"videos" if owner.manner.as_video else "images": [self.pictures]}
        inputs = owner.processor(
            text=[self.text + lead],
            **(media if self.pictures else {}),
            add_special_tokens=not (start and self.text.startswith(start)),
            return_tensors="pt",
        )
        return inputs.to(owner.model.device, owner.model.dtype)

    def choose(self, labels: Sequence[str]) -> list[float]:
        manner, tokenizer = self.owner.manner, self.owner.processor.tokenizer
        ids = [
            tokenizer.encode(manner.before_word + each, add_special_tokens=False)[0]
            for each in labels
        ]
        logits = next(self.logits(1, manner.lead(labels)))[ids]
        require_finite(logits)
        return list(logits.softmax(0).tolist())

    def generate(self, max_tokens: int) -> Iterator[tuple[str, float]]:
        stream = DecodeStream(skip_special_tokens=True)
        tokenizer = self.owner.processor.tokenizer.backend_tokenizer
        for logits in self.logits(max_tokens):
            probability, token = logits.softmax(0).max(0)
            yield stream.step(tokenizer, int(token)) or "", float(probability)

    def logits(self, max_tokens: int, lead: str = "") -> Iterator[Tensor]:
        """Each greedy step's logits. `generate` runs on a thread, a step at a time, on demand."""
        steps: queue.SimpleQueue[Tensor | Exception | None] = queue.SimpleQueue()
        wanted: queue.SimpleQueue[bool] = queue.SimpleQueue()

        def hand_over(_: Tensor, scores: Tensor) -> Tensor:
            steps.put(scores[0].float())
            if not wanted.get():
                raise InterruptedError
            return scores

        def run() -> None:
            try:
                self.owner.model.generate(
                    **self.inputs(lead),
                    max_new_tokens=max_tokens,
                    do_sample=False,
                    repetition_penalty=1.0,
                    use_cache=True,
                    logits_processor=[hand_over],
                )
                steps.put(None)
            except Exception as error:
                steps.put(error)

        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        try:
            while (step := steps.get()) is not None:
                if isinstance(step, Exception):
                    raise step
                yield step
                wanted.put(True)
        finally:
            wanted.put(False)
            thread.join()
