"""What the `transformers` families share: a chat turn of embeddings, run on a forkable cache."""

import copy
import inspect
import itertools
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
from latentstream_ros.models.protocols import Part, VisualTokens


@dataclass(frozen=True)
class Template:
    """The control text of a family's chat format."""

    opening: str
    before_frame: str
    after_frame: str
    closing: str
    before_leading_text: str = ""
    before_word: str = ""
    """What precedes the first word of a reply."""
    before_letter: str = ""
    """What the family writes before it names a lettered choice."""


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
    """A `LatentModel`. A family supplies its template, its encoder and any positions of its own."""

    template: Template
    position_axes = 1

    def __init__(self, name: str, model: Any, processor: Any) -> None:
        self.name = name
        self.model = model.eval().requires_grad_(False)
        self.processor = processor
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
        self.closing = self.control(self.template.closing).embeddings
        self.newline = self.text("\n").embeddings[0]

    @abstractmethod
    def encode(self, picture: Image) -> VisualTokens: ...

    def frame_spans(self, tokens: VisualTokens) -> list[Span]:
        """How a frame stands in the turn, between its control tokens."""
        return [replace(self.span(tokens.embeddings), frame=tokens)]

    def side_inputs(self, spans: Sequence[Span]) -> dict[str, Any]:
        """Further arguments that the decoder needs for these spans."""
        return {}

    def prompt(self, parts: Sequence[Part]) -> "Turn":
        spans = [self.control(self.template.opening)]
        if parts and isinstance(parts[0], str):
            parts = [self.template.before_leading_text, *parts]
        for is_text, run in itertools.groupby(parts, lambda part: isinstance(part, str)):
            if is_text:
                spans.append(self.text("".join(map(str, run))))
                continue
            for part in run:
                tokens = part if isinstance(part, VisualTokens) else self.encode(part)
                spans.append(self.control(self.template.before_frame))
                spans += self.frame_spans(tokens)
                spans.append(self.control(self.template.after_frame))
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
        backbone, template = self.backbone, self.backbone.template
        lettered = all(len(label) == 1 for label in labels)
        hidden, _ = self._close(template.before_letter if lettered else "")
        ids = [backbone.text_ids(template.before_word + label)[0] for label in labels]
        logits = backbone.model.lm_head.weight[ids].float() @ hidden.float()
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
