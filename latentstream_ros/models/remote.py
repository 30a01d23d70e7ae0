"""A model behind an OpenAI-compatible server, such as vLLM, llama.cpp or Ollama."""

import base64
import contextlib
import io
import math
import operator
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import openai
from PIL.Image import Image

from latentstream_ros.errors import InputError
from latentstream_ros.messages import Status, UnansweredError
from latentstream_ros.models.protocols import Part

KEY_VARIABLE = "LATENTSTREAM_API_KEY"
"""Not OPENAI_API_KEY, which would hand an unrelated secret to whichever server is named."""

_TIMEOUT = openai.Timeout(30, connect=3)
_CHOICE_TOKENS = 8
_TEXT_STEP = 500
"""Texts that differ by fewer characters than this count as equally long."""
_THOUGHTS = ("reasoning", "reasoning_content")
_NO_THINKING = {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}}
"""Sent only to a server whose model has begun to think, since others may refuse these fields."""
_SPOKEN = 0.9
"""The probability given to a choice that is read from text, where the server gives no logprobs."""


class RemoteModel:
    """A `Model`. A fault of the server fails the one question; the next is tried afresh."""

    def __init__(self, url: str, served_name: str = "") -> None:
        address = urlsplit(url)
        if address.username or address.query:
            raise InputError(f"the model's URL must hold no credentials; set {KEY_VARIABLE}")
        self.name = url
        self._served_name = served_name
        self._forbids_thinking = False
        self._fitting: set[tuple[int, int, int]] = set()
        """The sizes of prompts that the server was seen to take whole."""
        self._client = openai.OpenAI(
            base_url=url if address.path.strip("/") else url.rstrip("/") + "/v1",
            api_key=os.environ.get(KEY_VARIABLE) or "none",
            timeout=_TIMEOUT,
            max_retries=0,
        )

    def prompt(self, parts: Sequence[Part]) -> "_RemotePrompt":
        content = [_content(part) for part in parts]
        with self._failing_the_question():
            self._require_room(parts, content)
        return _RemotePrompt(self, content)

    def stream(self, content: list[Any], max_tokens: int) -> Iterator[tuple[str, Any]]:
        """Each piece of the reply, with its first token's logprobs if the server gives them."""
        finished = spoke = thought = False
        options = {"logprobs": True, "top_logprobs": 20, "stream": True}
        with self._failing_the_question(), self._ask(content, max_tokens, **options) as chunks:
            for choice in (choice for chunk in chunks for choice in chunk.choices):
                finished = finished or bool(choice.finish_reason)
                thought = thought or any(getattr(choice.delta, name, "") for name in _THOUGHTS)
                if thought and not (spoke or self._forbids_thinking):
                    break
                if choice.delta.content:
                    spoke, odds = True, choice.logprobs and choice.logprobs.content
                    yield choice.delta.content, odds[0] if odds else None
        if thought and not spoke:
            if self._forbids_thinking:
                reason = "the model spends its reply on thinking; serve one that can do without"
                raise UnansweredError(Status.FAILED, f"{self.name}: {reason}")
            self._forbids_thinking = True
            yield from self.stream(content, max_tokens)
        elif not finished:
            raise UnansweredError(Status.FAILED, f"{self.name} broke off in mid-answer")

    def _ask(self, content: list[Any], max_tokens: int, **options: Any) -> Any:
        if not self._served_name:
            offered = [model.id for model in self._client.models.list().data]
            if len(offered) != 1:
                raise InputError(f"set served_model; the server offers {offered}")
            self._served_name = offered[0]
        return self._client.chat.completions.create(
            model=self._served_name,
            messages=[{"role": "user", "content": content}],
            max_tokens=max_tokens,
            temperature=0,
            extra_body=_NO_THINKING if self._forbids_thinking else None,
            **options,
        )

    def _require_room(self, parts: Sequence[Part], content: list[Any]) -> None:
        """Ollama silently drops the first parts of a prompt that outgrows its context.

        So a prompt that is larger than any before is counted with and without its first picture.
        """
        places = [at for at, part in enumerate(parts) if isinstance(part, Image)]
        pixels = sum(part.width * part.height for part in parts if isinstance(part, Image))
        characters = sum(len(part) for part in parts if isinstance(part, str))
        size = (len(places), pixels, characters // _TEXT_STEP)
        if len(places) < 2 or any(all(map(operator.le, size, each)) for each in self._fitting):
            return
        without_first = content[: places[0]] + content[places[0] + 1 :]
        whole, less = (self._ask(each, 1).usage for each in (content, without_first))
        if whole and less and 0 < whole.prompt_tokens <= less.prompt_tokens:
            raise InputError(
                f"the server drops some of {len(places)} frames; give it a longer context "
                "(OLLAMA_CONTEXT_LENGTH, for Ollama), or lower `frames`"
            )
        self._fitting.add(size)

    @contextlib.contextmanager
    def _failing_the_question(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            # A server may echo the key in its complaint.
            reason = str(error).replace(os.environ.get(KEY_VARIABLE) or "\0", "***")[:300]
            raise UnansweredError(
                Status.FAILED, f"{self.name}: {type(error).__name__}: {reason}"
            ) from None


@dataclass(frozen=True)
class _RemotePrompt:
    model: RemoteModel
    content: list[Any]

    def choose(self, labels: Sequence[str]) -> list[float]:
        pieces = list(self.model.stream(self.content, _CHOICE_TOKENS))
        text = "".join(piece for piece, _ in pieces)
        # As a letter "a" is the article, but a word may come in any case.
        fold = str if len(labels[0]) == 1 else str.lower
        known = [fold(label) for label in labels]
        for _, token in pieces:
            if token and fold(token.token.strip()) in known:
                odds = dict.fromkeys(known, 1e-9)
                for option in token.top_logprobs or [token]:
                    if (label := fold(option.token.strip())) in odds:
                        odds[label] += math.exp(option.logprob)
                return [each / sum(odds.values()) for each in odds.values()]
        named = next((word for word in re.findall(r"\w+", fold(text)) if word in known), None)
        if named is None:
            raise UnansweredError(Status.UNSURE, f"the model replied {text!r}, which is no choice")
        return [_SPOKEN if label == named else (1 - _SPOKEN) / (len(known) - 1) for label in known]

    def generate(self, max_tokens: int) -> Iterator[tuple[str, float]]:
        for piece, token in self.model.stream(self.content, max_tokens):
            yield piece, math.exp(token.logprob) if token else _SPOKEN


def _content(part: Part) -> dict[str, Any]:
    if not isinstance(part, Image):
        # A zero-width space keeps the server from reading a user's text as a control token.
        return {"type": "text", "text": re.sub(r"<(?=[|/\w])", "<\u200b", str(part))}
    jpeg = io.BytesIO()
    part.save(jpeg, "JPEG", quality=90)
    url = f"data:image/jpeg;base64,{base64.b64encode(jpeg.getvalue()).decode()}"
    return {"type": "image_url", "image_url": {"url": url}}
