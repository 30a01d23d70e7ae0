"""`bench` and `doctor`, and the random weights that stand in for real ones."""

import json

import pytest
import tiny
import torch
from transformers import AutoModelForImageTextToText

from latentstream_ros.bench.standins import REAL_SIZES
from latentstream_ros.cli.main import main


@pytest.mark.parametrize(
    ("name", "billions"),
    [
        ("HuggingFaceTB/SmolVLM2-500M-Video-Instruct", 0.51),
        ("Qwen/Qwen2.5-VL-7B-Instruct", 8.29),
        ("Qwen/Qwen3-VL-2B-Instruct", 2.13),
    ],
)
def test_random_weights_have_the_published_sizes(name, billions):
    with torch.device("meta"):
        model = AutoModelForImageTextToText.from_config(REAL_SIZES[name]()[0])
    assert model.num_parameters() / 1e9 == pytest.approx(billions, abs=0.01)


def test_doctor_and_bench_run_on_a_model_in_a_folder(capsys, tmp_path, models, monkeypatch):
    monkeypatch.setattr("latentstream_ros.query.startup.load_encoder", lambda _: models.encoder)
    stock = tiny.stock("qwen3_vl")
    stock.model.save_pretrained(tmp_path)
    stock.processor.save_pretrained(tmp_path)
    model = ["--model", str(tmp_path), "--frame-tokens", "16"]
    main(["doctor", *model, "--dtype", "float32"])
    assert "agrees with generate for 16 tokens" in capsys.readouterr().out
    assert (
        main(
            [
                "bench",
                *model,
                "--json",
                "--repeats=1",
                "--literal-frames=12",
                "--history-hours=0.01",
            ]
        )
        == 0
    )
    figures = json.loads(capsys.readouterr().out)
    assert figures["literal"]["frames"] == 12
    assert figures["ours"].keys() >= {*figures["stock"], "peak_memory_gb", "history"}
