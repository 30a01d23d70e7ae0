"""Fits the shipped question reader again. Run it after changing the examples or the probe."""

from latentstream_ros.config import ModelConfig
from latentstream_ros.language.probe import ship_probe
from latentstream_ros.models.loading import load_encoder

if __name__ == "__main__":
    ship_probe(load_encoder(ModelConfig(device="cpu")))
