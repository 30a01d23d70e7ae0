import pytest
from safetensors.torch import save
from torch import ones

from latentstream_ros.language import probe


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
