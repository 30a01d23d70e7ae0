"""What the `transformers` families share: a chat turn of embeddings, run on a forkable cache."""

import copy
import inspect
import itertools
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import torch
from PIL.Image import Image
from tokenizers import Tokenizer
from tokenizers.decoders import DecodeStream
from torch import Tensor
from transformers import DynamicCache

from latentstream_ros.errors import InputError
from latentstream_ros.models.numerics import require_finite
from latentstream_ros.models.packing import pack
from latentstream_ros.models.protocols import Part, VisualTokens
from latentstream_ros.models.stock import Manner, StockModel, render

_TEXT = "\0"
"""Stands for the user's text while the chat template is rendered."""


@dataclass(frozen=True)
class Span:
    """Consecutive tokens that have not been run yet."""

    embeddings: Tensor
    """(n, width)"""
    positions: Tensor
    """(axes, n), counted from the start of the span."""
    extent: int
    """How many positions it takes up."""
    frame: VisualTokens | None = None


class Backbone(ABC):
    """A `LatentModel`. A family supplies its encoder, and how a frame stands in the turn."""

    manner = Manner()
    position_axes = 1

    def __init__(self, stock: StockModel) -> None:
        self.stock = stock
        self.name = stock.name
        self.model = model = stock.model
        self.processor = processor = stock.processor
        self.decoder = model.get_decoder()
        self.device: torch.device = model.device
        self.max_positions: int = self.decoder.config.max_position_embeddings
        stops = model.generation_config.eos_token_id
        self.stop_ids = set(stops if isinstance(stops, list) else [stops])
        self.tokenizer: Tokenizer = processor.tokenizer.backend_tokenizer
        # Without the added tokens, nothing that a user types can become a control token.
        self._plain = Tokenizer(self.tokenizer.model)
        self._plain.normalizer = self.tokenizer.normalizer
        self._plain.pre_tokenizer = self.tokenizer.pre_tokenizer
        arguments = inspect.signature(self.decoder.forward).parameters
        self._cache_argument = "cache" if "cache" in arguments else "past_key_values"
        self._placeholder = str(
            processor.video_token if self.manner.as_video else processor.image_token
        )
        self._closing_text = render(processor, self.manner, [_TEXT]).partition(_TEXT)[2]
        self.closing = self.control(self._closing_text).embeddings
        self.newline = self.text("\n").embeddings[0]

    @staticmethod  # noqa: B027
    def set_resolution(processor: Any, frame_tokens: int) -> None:
        """Has the processor make at most that many tokens of a frame, where the family can."""

    def tune(self) -> None:
        """Fits the model's layers to the hardware, in place."""
        pack(self.decoder, differentiable=True)
        pack(self.model.model)

    @abstractmethod
    def encode(self, picture: Image) -> VisualTokens: ...

    def expand(self, frames: Sequence[VisualTokens]) -> list[Span]:
        """What replaces one placeholder of the chat template."""
        return [replace(self.span(frame.embeddings), frame=frame) for frame in frames]

    def side_inputs(self, spans: Sequence[Span]) -> dict[str, Any]:
        """Further arguments that the decoder needs for these spans."""
        return {}

    def prompt(self, parts: Sequence[Part]) -> "Turn":
        texts = iter(part for part in parts if isinstance(part, str))
        frames = [
            part if isinstance(part, VisualTokens) else self.encode(part)
            for part in parts
            if not isinstance(part, str)
        ]
        groups = iter([frames] if self.manner.as_video else [[frame] for frame in frames])
        marked = [_TEXT if isinstance(part, str) else part for part in parts]
        turn = render(self.processor, self.manner, marked).removesuffix(self._closing_text)
        spans = []
        # A space before the text belongs to the text's first token.
        for piece in filter(None, re.split(f"( ?{_TEXT}|{re.escape(self._placeholder)})", turn)):
            if piece == self._placeholder:
                spans += self.expand(next(groups))
            elif piece.endswith(_TEXT):
                spans.append(self.text(piece[:-1] + next(texts)))
            else:
                spans.append(self.control(piece))
        if (extent := sum(span.extent for span in spans)) > self.max_positions:
            raise InputError(
                f"the prompt has {extent} tokens; the model takes {self.max_positions}"
            )
        return Turn(self, Context(DynamicCache()), spans)

    def top_logits(self, hidden: Tensor, count: int) -> Tensor:
        # Recomputing the few that matter keeps them exact and their backward pass small.
        ids = self.model.lm_head(hidden.detach()).topk(count).indices
        return torch.einsum("nw,nkw->nk", hidden.float(), self.model.lm_head.weight[ids].float())

    def text_ids(self, text: str) -> list[int]:
        return list(self._plain.encode(text, add_special_tokens=False).ids)

    def text(self, text: str) -> Span:
        return self.embed(self.text_ids(text))

    def control(self, text: str) -> Span:
        return self.embed(self.tokenizer.encode(text, add_special_tokens=False).ids)

    def embed(self, ids: Sequence[int]) -> Span:
        table = self.model.get_input_embeddings()
        return self.span(table(torch.tensor(ids, dtype=torch.long, device=self.device)))

    def span(self, embeddings: Tensor) -> Span:
        count = len(embeddings)
        positions = torch.arange(count, device=self.device).expand(self.position_axes, -1)
        return Span(embeddings.to(self.model.dtype), positions, count)

    def run(
        self, context: "Context", spans: Sequence[Span], visible: Tensor | None = None
    ) -> tuple[Tensor, "Context"]:
        """The hidden states of `spans` and the context after them. `context` stays as it was."""
        starts = list(itertools.accumulate((s.extent for s in spans), initial=context.position))
        positions = torch.cat([s.positions + at for s, at in zip(spans, starts, strict=False)], 1)
        mask = None
        if visible is not None:
            mask = torch.zeros(visible.shape, dtype=self.model.dtype, device=self.device)
            mask = mask.masked_fill(~visible, torch.finfo(mask.dtype).min)[None, None]
        # A pass rebinds the layers' tensors and never writes into them, so a shallow copy forks.
        cache = copy.copy(context.cache)
        cache.layers = [copy.copy(layer) for layer in cache.layers]
        hidden = self.decoder(
            inputs_embeds=torch.cat([span.embeddings for span in spans])[None],
            position_ids=positions[:, None] if self.position_axes > 1 else positions,
            attention_mask=mask,
            use_cache=True,
            **{self._cache_argument: cache},
            **self.side_inputs(spans),
        ).last_hidden_state[0]
        return hidden, Context(cache, starts[-1])


@dataclass(frozen=True)
class Context:
    """The keys and values of everything run so far, and the next free position."""

    cache: Any
    position: int = 0


@dataclass
class Turn:
    """A `LatentPrompt`. It is run when first needed, so a plain answer takes a single pass."""

    backbone: Backbone
    context: Context
    pending: list[Span]
    frame_of_token: Tensor = field(init=False)

    def __post_init__(self) -> None:
        frames = itertools.count()
        owners = [-1 if span.frame is None else next(frames) for span in self.pending]
        lengths = torch.tensor([len(span.embeddings) for span in self.pending], dtype=torch.long)
        self.frame_of_token = torch.tensor(owners).repeat_interleave(lengths)

    def probe(
        self, suffix: Tensor, visible: Tensor | None = None, offsets: Tensor | None = None
    ) -> Tensor:
        if self.pending:
            _, self.context = self.backbone.run(self.context, self.pending)
            self.pending = []
        span = self.backbone.span(suffix)
        if offsets is not None:
            span = replace(span, positions=offsets.expand_as(span.positions))
        return self.backbone.run(self.context, [span], visible)[0]

    def followed_by(self, latents: Tensor) -> "Turn":
        return Turn(self.backbone, self.context, [*self.pending, self.backbone.span(latents)])

    def choose(self, labels: Sequence[str]) -> list[float]:
        backbone, manner = self.backbone, self.backbone.manner
        hidden, _ = self._close(manner.lead(labels))
        ids = [backbone.text_ids(manner.before_word + label)[0] for label in labels]
        logits = backbone.model.lm_head.weight[ids].float() @ hidden.float()
        require_finite(logits)
        return list(logits.softmax(0).tolist())

    def generate(self, max_tokens: int) -> Iterator[tuple[str, float]]:
        stream = DecodeStream(skip_special_tokens=True)
        for token, probability in itertools.islice(self.greedy(), max_tokens):
            yield stream.step(self.backbone.tokenizer, token) or "", probability

    def greedy(self) -> Iterator[tuple[int, float]]:
        """The reply's token ids and their probabilities, up to and with the one that ends it."""
        backbone = self.backbone
        hidden, context = self._close()
        while True:
            probability, best = backbone.model.lm_head(hidden).float().softmax(0).max(0)
            token = int(best)
            yield token, float(probability)
            if token in backbone.stop_ids:
                return
            states, context = backbone.run(context, [backbone.embed([token])])
            hidden = states[0]

    def _close(self, lead: str = "") -> tuple[Tensor, Context]:
        backbone = self.backbone
        spans = [*self.pending, backbone.span(backbone.closing), backbone.text(lead)]
        hidden, context = backbone.run(self.context, spans)
        return hidden[-1], context
