"""What the `transformers` families share: a chat turn of embeddings, run on a forkable cache."""

import itertools
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import torch
from PIL.Image import Image
from PIL.Image import new as new_image
from tokenizers import Tokenizer
from tokenizers.decoders import DecodeStream
from torch import Tensor

from latentstream_ros.errors import InputError
from latentstream_ros.models.decoder import LONGEST_FIXED, Cache, Decoder
from latentstream_ros.models.graphs import Graphs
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
    """(axes, n), on the CPU, counted from the start of the span."""
    extent: int
    """How many positions it takes up."""
    frame: VisualTokens | None = None


class Backbone(ABC):
    """A `LatentModel`. A family supplies its encoder, and how a frame stands in the turn.

    It takes the stock model's weights over, so that model cannot be used afterwards.
    """

    manner = Manner()
    position_axes = 1

    def __init__(self, stock: StockModel) -> None:
        self.name = stock.name
        self.model = model = stock.model
        self.processor = processor = stock.processor
        self.device: torch.device = model.device
        self.dtype: torch.dtype = model.dtype
        self.decoder = Decoder(model.get_decoder(), self.position_axes)
        self.max_positions: int = model.get_decoder().config.max_position_embeddings
        stops = model.generation_config.eos_token_id
        self.stop_ids = set(stops if isinstance(stops, list) else [stops])
        self.tokenizer: Tokenizer = processor.tokenizer.backend_tokenizer
        # Without the added tokens, nothing that a user types can become a control token.
        self._plain = Tokenizer(self.tokenizer.model)
        self._plain.normalizer = self.tokenizer.normalizer
        self._plain.pre_tokenizer = self.tokenizer.pre_tokenizer
        self._placeholder = str(
            processor.video_token if self.manner.as_video else processor.image_token
        )
        self._closing_text = render(processor, self.manner, [_TEXT]).partition(_TEXT)[2]
        self.closing = self.control(self._closing_text).embeddings
        self.newline = self.text("\n").embeddings[0]

    @staticmethod  # noqa: B027
    def set_resolution(processor: Any, frame_tokens: int) -> None:
        """Has the processor make at most that many tokens of a frame, where the family can."""

    def tune(self, *, graphs: bool) -> None:
        """Fits the model's layers to the hardware, in place."""
        self.decoder.graphs = Graphs(self.device, enabled=graphs)
        self.decoder.fixed_shapes = self.device.type == "cuda"
        pack(self.decoder, differentiable=True)
        pack(self.model.model)

    def record_graphs(self) -> None:
        """Records those that most questions need. Any other is recorded when it is first used."""
        if self.decoder.graphs.enabled:
            frame = self.encode(new_image("RGB", (640, 480)))
            self.decoder.record_usual_shapes(frame.features.shape[1] - 1)

    @abstractmethod
    def encode(self, picture: Image) -> VisualTokens: ...

    def expand(self, frames: Sequence[VisualTokens]) -> list[Span]:
        """What replaces one placeholder of the chat template."""
        return [replace(self.span(frame.embeddings), frame=frame) for frame in frames]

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
        return Turn(self, Context(Cache()), spans)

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
        on_device = torch.tensor(ids, dtype=torch.long).to(self.device, non_blocking=True)
        return self.span(table(on_device))

    def span(self, embeddings: Tensor) -> Span:
        count = len(embeddings)
        positions = torch.arange(count).expand(self.position_axes, -1)
        return Span(embeddings.to(self.dtype), positions, count)

    def run(
        self, context: "Context", spans: Sequence[Span], visible: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """The hidden states of `spans`, and their rows for a cache. `context` stays as it was."""
        starts = itertools.accumulate((span.extent for span in spans), initial=context.position)
        positions = torch.cat([s.positions + at for s, at in zip(spans, starts, strict=False)], 1)
        embeddings = torch.cat([span.embeddings for span in spans])
        return self.decoder.run(context.cache, embeddings, positions, visible, _side(spans))


def _side(spans: Sequence[Span]) -> Tensor | None:
    """The frames' side features (layers, n, width), with zeros for the other tokens."""
    features = next((span.frame.features for span in spans if span.frame is not None), None)
    if features is None or features.shape[1] == 1:
        return None
    each = [
        features.new_zeros(len(span.embeddings), *features.shape[1:])
        if span.frame is None
        else span.frame.features
        for span in spans
    ]
    return torch.cat(each)[:, 1:].transpose(0, 1)


@dataclass(frozen=True)
class Context:
    """The keys and values of everything run so far, and the next free position."""

    cache: Cache
    position: int = 0

    def after(self, spans: Sequence[Span], rows: Tensor) -> "Context":
        """A fork that holds these spans too, given their rows."""
        return Context(self.cache.forked(rows), self.position + sum(s.extent for s in spans))


@dataclass
class Turn:
    """A `LatentPrompt`. It is run when first needed, so a plain answer takes a single pass."""

    backbone: Backbone
    context: Context
    pending: list[Span]
    frame_of_token: Tensor = field(init=False)
    _openings: dict[str, tuple[Span, Tensor, Tensor]] = field(init=False, default_factory=dict)

    def __post_init__(self) -> None:
        frames = itertools.count()
        owners = [-1 if span.frame is None else next(frames) for span in self.pending]
        lengths = torch.tensor([len(span.embeddings) for span in self.pending], dtype=torch.long)
        self.frame_of_token = torch.tensor(owners).repeat_interleave(lengths)

    def probe(
        self, suffix: Tensor, visible: Tensor | None = None, offsets: Tensor | None = None
    ) -> Tensor:
        span = self.backbone.span(suffix)
        if offsets is not None:
            span = replace(span, positions=offsets.expand_as(span.positions))
        if self.pending and (suffix.requires_grad or len(self.frame_of_token) > LONGEST_FIXED):
            self._run_pending()
        return self._run_pending([span], visible)[0]

    def followed_by(self, latents: Tensor) -> "Turn":
        return Turn(self.backbone, self.context, [*self.pending, self.backbone.span(latents)])

    def reply_state(self, labels: Sequence[str] = ()) -> Tensor:
        _, hidden, _ = self._open_reply(self.backbone.manner.lead(labels) if labels else "")
        return hidden[-1]

    def choose(self, labels: Sequence[str]) -> list[float]:
        backbone, manner = self.backbone, self.backbone.manner
        hidden = self.reply_state(labels)
        ids = [backbone.text_ids(manner.before_word + label)[0] for label in labels]
        logits = (backbone.model.lm_head.weight[ids].float() @ hidden.float()).cpu()
        require_finite(logits)
        return list(logits.softmax(0).tolist())

    def generate(self, max_tokens: int) -> Iterator[tuple[str, float]]:
        stream = DecodeStream(skip_special_tokens=True)
        for token, probability in itertools.islice(self.greedy(), max_tokens):
            yield stream.step(self.backbone.tokenizer, token) or "", probability

    def greedy(self) -> Iterator[tuple[int, float]]:
        """The reply's token ids and their probabilities, up to and with the one that ends it."""
        backbone = self.backbone
        opening, hidden, rows = self._open_reply()
        reply = self.context.after([opening], rows)
        while True:
            probability, best = backbone.model.lm_head(hidden[-1]).float().softmax(0).max(0)
            token = int(best)
            yield token, float(probability)
            if token in backbone.stop_ids:
                return
            hidden, rows = backbone.run(reply, [backbone.embed([token])])
            reply.cache.append(rows)
            reply = replace(reply, position=reply.position + 1)

    def _open_reply(self, lead: str = "") -> tuple[Span, Tensor, Tensor]:
        """What stands between the turn and the reply's first token, with its states and rows."""
        if lead not in self._openings:
            backbone = self.backbone
            span = backbone.span(torch.cat([backbone.closing, backbone.text(lead).embeddings]))
            self._openings[lead] = (span, *self._run_pending([span]))
        return self._openings[lead]

    def _run_pending(
        self, suffix: Sequence[Span] = (), visible: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """Moves the pending spans into the cache, and gives the suffix's states and rows.

        The suffix rides along, which saves a pass.
        """
        hidden, rows = self.backbone.run(self.context, [*self.pending, *suffix], visible)
        count = sum(len(span.embeddings) for span in self.pending)
        if self.pending:
            self.context, self.pending = self.context.after(self.pending, rows[:, :count]), []
        return hidden[count:], rows[:, count:]
