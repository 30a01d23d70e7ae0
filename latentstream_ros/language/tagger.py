"""A small multilingual text model, with adapters and heads that label a sentence and its words."""

from collections.abc import Sequence
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import Encoding, Tokenizer
from torch import Tensor, nn
from transformers import BertConfig, BertModel

from latentstream_ros.language.labels import HEADS, TAGS, Span, words_of
from latentstream_ros.models.weights import read_tensors, stored_vocabulary

TEXT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FITTED = Path(__file__).with_name("fitted.safetensors")

_RANK = 16
_VOCABULARY = "embeddings.word_embeddings.weight"
_adapting = ContextVar("adapting", default=True)


class _Adapter(nn.Module):
    """A low-rank correction to a frozen layer (LoRA), so that the fitted file stays small."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.down = nn.Linear(layer.in_features, _RANK, bias=False)
        self.up = nn.Linear(_RANK, layer.out_features, bias=False)
        nn.init.zeros_(self.up.weight)
        layer.register_forward_hook(self._correct)

    def _correct(self, _: nn.Module, inputs: tuple[Tensor], output: Tensor) -> Tensor:
        return output + self.up(self.down(inputs[0])) if _adapting.get() else output


class Tagger(nn.Module):
    """It always runs on the CPU. Everything that is fitted is in `fitted`."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        config = BertConfig.from_json_file(folder / "config.json")
        config.vocab_size = 1  # The words' vectors are most of the file, and stay in it.
        self.model = BertModel(config, add_pooling_layer=False).requires_grad_(False)
        weights = read_tensors(folder, torch.float32, [_VOCABULARY])
        del weights[_VOCABULARY]
        self.model.load_state_dict(weights, strict=False)
        self.model.embeddings.word_embeddings = stored_vocabulary(
            folder, _VOCABULARY, torch.float32
        )
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.enable_truncation(config.max_position_embeddings, direction="left")
        layers = [each for each in self.model.encoder.modules() if isinstance(each, nn.Linear)]
        self.fitted = nn.ModuleDict(
            {
                "adapters": nn.ModuleList(map(_Adapter, layers)),
                "heads": nn.Linear(2 * config.hidden_size, sum(map(len, HEADS.values()))),
                "tags": nn.Linear(config.hidden_size, len(TAGS)),
            }
        )

    def tokenize(self, texts: Sequence[str]) -> list[Encoding]:
        """In lower case, character for character, so that offsets hold for the texts as given."""
        lowered = ["".join(character.lower()[0] for character in text) for text in texts]
        return list(self.tokenizer.encode_batch(lowered))

    def forward(self, encodings: Sequence[Encoding]) -> tuple[dict[str, Tensor], Tensor]:
        """The logits of each head (texts, labels), and of the tags (texts, tokens, tags)."""
        states, mean = self._states(encodings)
        logits = self.fitted["heads"](torch.cat([states[:, 0], mean], 1))
        heads = logits.split([len(labels) for labels in HEADS.values()], 1)
        return dict(zip(HEADS, heads, strict=True)), self.fitted["tags"](states)

    def embed(self, texts: Sequence[str]) -> Tensor:
        """Unit vectors of the texts' meanings, by the model as it was published."""
        before = _adapting.set(False)
        try:
            return nn.functional.normalize(self._states(self.tokenize(texts))[1])
        finally:
            _adapting.reset(before)

    def label(self, text: str) -> tuple[dict[str, dict[str, float]], list[Span]]:
        """The probability of each head's labels, and the likeliest spans."""
        (encoding,) = self.tokenize([text])
        logits, tags = self([encoding])
        heads = {
            head: dict(zip(labels, logits[head][0].softmax(0).tolist(), strict=True))
            for head, labels in HEADS.items()
        }
        words = words_of(text)
        tokens = tokens_of(words, encoding)
        return heads, _spans(words, tags[0, tokens].log_softmax(1).numpy()) if words else []

    def _states(self, encodings: Sequence[Encoding]) -> tuple[Tensor, Tensor]:
        ids = torch.tensor([each.ids for each in encodings])
        mask = torch.tensor([each.attention_mask for each in encodings])
        states = self.model(ids, mask).last_hidden_state
        return states, (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


def tokens_of(words: Sequence[tuple[int, int]], encoding: Encoding) -> list[int]:
    """The token that speaks for each word: its first, or the opening one if it was cut off."""
    return [encoding.char_to_token(start) or 0 for start, _ in words]


def _spans(words: Sequence[tuple[int, int]], log_probabilities: Any) -> list[Span]:
    """The likeliest tags in which a span has a beginning (Viterbi's algorithm)."""
    kinds = [tag.partition(" ")[2] for tag in TAGS]
    inside = np.array([tag.startswith("inside") for tag in TAGS])
    barred = np.where(inside & np.not_equal.outer(kinds, kinds), -np.inf, 0)
    scores, choices = barred[0] + log_probabilities[0], []
    for following in log_probabilities[1:]:
        paths = scores[:, None] + barred
        choices.append(paths.argmax(0))
        scores = paths.max(0) + following
    path = [int(scores.argmax())]
    for choice in reversed(choices):
        path.append(int(choice[path[-1]]))
    spans: list[Span] = []
    for (start, end), tag in zip(words, reversed(path), strict=True):
        if inside[tag]:
            spans[-1] = spans[-1]._replace(end=end)
        elif kinds[tag]:
            spans.append(Span(kinds[tag], start, end))
    return spans
