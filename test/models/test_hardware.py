"""The choice of device and model, on machines that torch is made to report."""

from types import SimpleNamespace
from unittest import mock

import pytest
import torch

from latentstream_ros.config import ModelConfig
from latentstream_ros.errors import InputError
from latentstream_ros.models import hardware
from latentstream_ros.models.hardware import Hardware, encoder_name
from latentstream_ros.models.loading import model_name


@pytest.fixture
def machine(monkeypatch, tmp_path):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    for name in ("_DRIVER", "_JETSON"):
        monkeypatch.setattr(hardware, name, tmp_path / name)

    def fit(total=0, free=0, *, shared=False, kernels=True):
        """`total` is 0 where torch finds no GPU."""
        gpu = SimpleNamespace(total_memory=total * 1e9, is_integrated=shared)
        reports = {
            "is_available": bool(total),
            "device_count": int(bool(total)),
            "get_device_name": "GTX 1080",
            "get_device_capability": (8, 7),
            "get_device_properties": gpu,
            "mem_get_info": (free * 1e9, total * 1e9),
            "memory_reserved": 0,
        }
        for name, report in reports.items():
            monkeypatch.setattr(torch.cuda, name, mock.Mock(return_value=report))
        fault = None if kernels else RuntimeError("CUDA error: no kernel image is available")
        monkeypatch.setattr(torch, "ones", mock.Mock(side_effect=fault))
        hardware.gpu_fault.cache_clear()

    yield fit
    hardware.gpu_fault.cache_clear()


@pytest.mark.parametrize(
    ("total", "free", "shared", "name"),
    [
        (24, 23, False, "7B"),
        (24, 12, False, "2B"),
        (24, 3, False, "Smol"),
        (8, 8, True, "Smol"),
        (16, 2, True, "2B"),
    ],
)
def test_auto_goes_by_the_memory_that_is_left(machine, total, free, shared, name):
    machine(total, free, shared=shared)
    assert name in model_name(ModelConfig(), Hardware.choose(ModelConfig()).gpu_bytes)


@pytest.mark.parametrize(
    ("total", "file", "says"),
    [(0, "_DRIVER", "pip install"), (0, "_JETSON", "JetPack"), (8, "_DRIVER", "GTX 1080")],
)
def test_a_gpu_that_torch_cannot_use_is_named_once(machine, caplog, tmp_path, total, file, says):
    machine(total, kernels=False)
    (tmp_path / file).touch()
    assert Hardware.choose(ModelConfig()).device.type == "cpu"
    assert not encoder_name(ModelConfig()).endswith("512")
    assert [says in message for message in caplog.messages] == [True]
    with pytest.raises(InputError, match=says):
        Hardware.choose(ModelConfig(device="cuda"))


def test_a_machine_without_a_gpu_is_not_warned(machine, caplog):
    machine()
    assert Hardware.choose(ModelConfig()).device.type == "cpu" and not caplog.messages
