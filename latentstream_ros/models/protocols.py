"""What the rest of the package may ask of a vision-language model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import torch
from PIL.Image import Image
from torch import Tensor


@dataclass(frozen=True, eq=False)
class VisualTokens:
    """Some or all of one frame's projected visual tokens."""

    features: Tensor
    """(tokens, layers, width). Layer 0 is the input embedding; any others are side features."""
    cells: Tensor
    """(tokens, 2): each token's row and column on the grid, on the CPU."""
    grid: tuple[int, int]

    @classmethod
    def dense(cls, features: Tensor, grid: tuple[int, int]) -> "VisualTokens":
        rows, columns = (torch.arange(size) for size in grid)
        return cls(features, torch.cartesian_prod(rows, columns), grid)

    @property
    def embeddings(self) -> Tensor:
        return self.features[:, 0]

    def __len__(self) -> int:
        return len(self.features)


Part = str | Image | VisualTokens
"""A piece of the user's turn. Only a `LatentModel` takes tokens."""


class Prompt(Protocol):
    """A user's turn, ready to be answered."""

    def choose(self, labels: Sequence[str]) -> list[float]:
        """The probability of each one-word label as the reply; they sum to one."""

    def generate(self, max_tokens: int) -> Iterator[tuple[str, float]]:
        """The greedy reply: each token's text and probability."""


class Model(Protocol):
    """The narrow protocol, which any model can serve: frames and text in, text or a choice out."""

    name: str

    def prompt(self, parts: Sequence[Part]) -> Prompt: ...


class LatentPrompt(Prompt, Protocol):
    """A turn that is computed once, and whose cache any number of suffixes then share."""

    @property
    def frame_of_token(self) -> Tensor:
        """(length,): which frame of the turn each token shows, counting from 0; -1 for text."""

    def probe(
        self, suffix: Tensor, visible: Tensor | None = None, offsets: Tensor | None = None
    ) -> Tensor:
        """Differentiable last hidden states (n, width) of embeddings (n, width) put after the turn.

        `visible` (n, length + n) says what each may attend to, and `offsets` (n,) how far after
        the turn each stands; both are on the CPU. By default they follow one another causally.
        """

    def reply_state(self, labels: Sequence[str] = ()) -> Tensor:
        """The hidden state (width,) that gives the reply's first token, or the choice of a label.

        It is kept, so the reply itself then costs no second pass.
        """

    def followed_by(self, latents: Tensor) -> Prompt:
        """The same turn, ending in these embeddings (n, width)."""


@runtime_checkable
class LatentModel(Model, Protocol):
    """The wide protocol, which HSM and evolution need."""

    closing: Tensor
    """(n, width): the embeddings that end the user's turn and open the model's."""
    newline: Tensor
    """(width,): the embedding of a line break."""

    def encode(self, picture: Image) -> VisualTokens: ...

    def prompt(self, parts: Sequence[Part]) -> LatentPrompt: ...

    def top_logits(self, hidden: Tensor, count: int) -> Tensor:
        """The `count` largest logits (n, count) of hidden states (n, width), in float32."""
