"""Fits the question reader that is shipped: python scripts/reader/fit.py [EPOCHS]

With a number of epochs, it goes on from the shipped fit, which is quicker than starting afresh.
"""

import json
import random
import sys
from collections.abc import Iterator, Sequence

import torch
from corpus import Corpus, Example, read_yaml, split
from rich.progress import track
from safetensors.torch import load_file, save_file
from tokenizers import Encoding
from torch import Tensor
from torch.nn.functional import cross_entropy

from latentstream_ros.language.labels import HEADS, TAGS, words_of
from latentstream_ros.language.tagger import FITTED, TEXT_MODEL, Tagger, tokens_of
from latentstream_ros.models.weights import model_folder

EPOCHS = 12
BATCH = 32
RATE = 3e-3
_UNLABELLED = -100
_CHOICE = "a choice"
"""Stands as the language of an option, which has only the head `choice`."""


def batches(corpus: Corpus) -> Iterator[list[Example]]:
    """One pass over fresh variations. Each batch is of like lengths, so that little is padding."""
    choices = [
        Example(_CHOICE, frozenset([meaning]), ((None, text),))
        for meaning, texts in read_yaml("choices.yaml").items()
        for text in split(texts)
    ]
    examples = [*map(corpus.varied, corpus.examples), *choices]
    examples.sort(key=lambda each: len(words_of(each.text)) * random.uniform(0.8, 1.2))
    starts = range(0, len(examples), BATCH)
    return (examples[start : start + BATCH] for start in random.sample(starts, len(starts)))


def label_of(example: Example, head: str) -> int:
    """A head with an empty label takes that by default. Any other is then left out of the loss."""
    if (example.language == _CHOICE) != (head == "choice"):
        return _UNLABELLED
    default = _UNLABELLED if HEADS[head][0] else 0
    return next((at for at, label in enumerate(HEADS[head]) if label in example.labels), default)


def tags_of(example: Example, encoding: Encoding) -> list[int]:
    tags, words = [_UNLABELLED] * len(encoding), words_of(example.text)
    if example.language == _CHOICE:
        return tags
    # Backwards, so that a token with several characters takes the tag of its first.
    for (start, _), token in reversed(list(zip(words, tokens_of(words, encoding), strict=True))):
        tags[token] = TAGS.index("outside")
        for span in example.spans:
            if span.start <= start < span.end:
                tags[token] = TAGS.index(
                    f"{'begins' if start == span.start else 'inside'} {span.kind}"
                )
    return tags


def loss_of(tagger: Tagger, batch: Sequence[Example]) -> Tensor:
    encodings = tagger.tokenize([example.text for example in batch])
    heads, tags = tagger(encodings)
    wanted = torch.tensor([tags_of(*each) for each in zip(batch, encodings, strict=True)])
    loss = cross_entropy(tags.flatten(0, 1), wanted.flatten(), reduction="sum") / 2
    for head, logits in heads.items():
        labels = torch.tensor([label_of(example, head) for example in batch])
        loss += cross_entropy(logits, labels, reduction="sum", label_smoothing=0.01)
    return loss / BATCH


def fit(tagger: Tagger, corpus: Corpus, epochs: int, rate: float) -> None:
    steps = [batch for _ in range(epochs) for batch in batches(corpus)]
    optimiser = torch.optim.AdamW(tagger.fitted.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, rate, len(steps), pct_start=0.08, anneal_strategy="linear", cycle_momentum=False
    )
    for batch in track(steps, "Fitting"):
        optimiser.zero_grad()
        loss_of(tagger, batch).backward()
        torch.nn.utils.clip_grad_norm_(tagger.fitted.parameters(), 2.0)
        optimiser.step()
        schedule.step()


def save(tagger: Tagger) -> None:
    """With a vector for each need, and the things that meet it."""
    needs = [
        (need, entry["things"])
        for entry in read_yaml("needs.yaml")
        for need in split(entry["needs"])
    ]
    with torch.no_grad():
        vectors = tagger.embed([need for need, _ in needs])
    tensors = {**tagger.fitted.state_dict(), "needs": vectors}
    halves = {name: tensor.half() for name, tensor in tensors.items()}
    save_file(halves, FITTED, {"things": json.dumps([things for _, things in needs])})


def main(more_epochs: int) -> None:
    random.seed(more_epochs)
    torch.manual_seed(more_epochs)
    tagger = Tagger(model_folder(TEXT_MODEL)).eval()
    if more_epochs:
        tagger.fitted.load_state_dict(load_file(FITTED), strict=False)
        fit(tagger, Corpus(more_epochs), more_epochs, RATE / 2)
    else:
        fit(tagger, Corpus(), EPOCHS, RATE)
    save(tagger)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 0)
