import pytest
from safetensors.torch import save
from torch import eye, ones

from latentstream_ros.config import ModelConfig
from latentstream_ros.language import corpus, probe
from latentstream_ros.models.hardware import encoder_name


class Encoder:
    name = "any"


@pytest.fixture
def fits(tmp_path, monkeypatch):
    """Counts the fits, which here leave the weights as they start."""
    fitted = []

    def fit(_):
        fitted.append(probe.Probe([probe._Member(4) for _ in range(probe._MEMBERS)]))
        return fitted[-1]

    monkeypatch.setattr(probe, "_fit", fit)
    monkeypatch.setattr(probe, "user_cache_path", lambda _: tmp_path / "cache")
    return fitted


@pytest.mark.parametrize(
    "harm", [lambda _: b"", lambda data: data[:999], lambda _: save({"a": ones(1)})]
)
def test_a_damaged_cache_is_rebuilt(fits, tmp_path, harm):
    probe.load_probe(Encoder)
    (path,) = (tmp_path / "cache").iterdir()
    path.write_bytes(harm(path.read_bytes()))
    for _ in range(2):
        loaded = probe.load_probe(Encoder)
    assert len(fits) == 2 and loaded.members[0].labels.bias.equal(fits[1].members[0].labels.bias)


def test_a_cache_that_cannot_be_written_is_done_without(fits, tmp_path):
    (tmp_path / "cache").touch()
    assert probe.load_probe(Encoder) is fits[0]


def test_the_shipped_reader_is_current():
    name = probe.file_name(encoder_name(ModelConfig(device="cpu")))
    assert [path.name for path in probe.SHIPPED.iterdir()] == [name], "run `make reader`"


class ByLetter:
    """An encoder whose state of a letter says only which letter it is."""

    name = "by letter"

    def tokenize(self, text):
        return [ord(letter) % 64 for letter in text], [(at, at + 1) for at in range(len(text))]

    def word_states(self, ids):
        return eye(64)[ids]


def test_a_fit_learns_its_examples(tmp_path, monkeypatch):
    where, when = (
        next(each for each in corpus.questions() if kind in each.labels)
        for kind in ("where", "when")
    )
    monkeypatch.setattr(corpus, "questions", lambda: [where, when] * 100)
    monkeypatch.setattr(corpus, "replies", list)
    monkeypatch.setattr(probe, "SHIPPED", tmp_path)
    encoder = ByLetter()
    probe.ship_probe(encoder)
    monkeypatch.setattr(probe, "_fit", None)
    fitted = probe.load_probe(encoder)
    for example, kind in ((where, "where"), (when, "when")):
        logits, _ = fitted(encoder.word_states(encoder.tokenize(example.text)[0])[None])
        assert probe.HEADS["kind"][logits["kind"].argmax()] == kind
