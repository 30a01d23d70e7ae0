"""A model behind an OpenAI-compatible server, such as vLLM."""

import base64
import contextlib
import io
import math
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
        self._client = openai.OpenAI(
            base_url=url if address.path.strip("/") else url.rstrip("/") + "/v1",
            api_key=os.environ.get(KEY_VARIABLE) or "none",
            timeout=_TIMEOUT,
            max_retries=0,
        )

    def prompt(self, parts: Sequence[Part]) -> "_RemotePrompt":
        return _RemotePrompt(self, [_content(part) for part in parts])

    def stream(self, content: list[Any], max_tokens: int) -> Iterator[tuple[str, Any]]:
        """Each piece of the reply, with its first token's logprobs if the server gives them."""
        finished = False
        with self._failing_the_question():
            if not self._served_name:
                offered = [model.id for model in self._client.models.list().data]
                if len(offered) != 1:
                    raise InputError(f"set served_model; the server offers {offered}")
                self._served_name = offered[0]
            with self._client.chat.completions.create(
                model=self._served_name,
                messages=[{"role": "user", "content": content}],
                max_tokens=max_tokens,
                temperature=0,
                logprobs=True,
                top_logprobs=20,
                stream=True,
            ) as chunks:
                for choice in (choice for chunk in chunks for choice in chunk.choices):
                    finished = finished or bool(choice.finish_reason)
                    if choice.delta.content:
                        odds = choice.logprobs and choice.logprobs.content
                        yield choice.delta.content, odds[0] if odds else None
        if not finished:
            raise UnansweredError(Status.FAILED, f"{self.name} broke off in mid-answer")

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
