"""`latentstream doctor`"""

import importlib.metadata
import importlib.util
import itertools
import platform
from argparse import Namespace

from latentstream_ros.cli.common import config_of
from latentstream_ros.models.backbone import Backbone
from latentstream_ros.models.hardware import Hardware, gpu_fault
from latentstream_ros.models.loading import adapt, load_encoder, load_stock
from latentstream_ros.models.protocols import Part
from latentstream_ros.query.startup import colour_card, latent_harm, load_calibration

_LIBRARIES = ("torch", "transformers", "open_clip_torch", "numpy", "rosbags")
_TOKENS = 16
_NEAR_TIE = 0.5
"""In 16 bits, two tokens this close in logit may come out either way round."""


def run(arguments: Namespace) -> int:
    config = config_of(arguments)
    versions = (f"{name} {importlib.metadata.version(name)}" for name in _LIBRARIES)
    _report("versions", f"Python {platform.python_version()}, {', '.join(versions)}")
    built = all(map(importlib.util.find_spec, ("rclpy", "latentstream_ros.msg")))
    _report(
        "ROS 2", "rclpy and the messages are found" if built else "not sourced; only replay works"
    )
    _report("device", str(Hardware.choose(config.models)))
    if config.models.device == "auto" and (fault := gpu_fault()):
        print(f"{'WARN':<5}{'GPU':<10}{fault}")

    encoder = load_encoder(config.models)
    match = encoder.embed_texts(["a red circle", "a blue circle"]) @ encoder.embed_picture(
        colour_card("red")
    )
    passed = _report(
        "encoder", encoder.name, "" if match[0] > match[1] else "it takes red for blue"
    )

    stock = load_stock(config.models)
    red, blue = colour_card("red"), colour_card("blue")
    if not stock.manner.as_video:  # One video has one size.
        blue = blue.resize((240, 320))
    parts: list[Part] = [red, blue, "Describe the images."]
    theirs = list(stock.prompt(parts).logits(_TOKENS))
    model = adapt(stock, graphs=config.models.cuda_graphs)
    caveat = load_calibration(config.models, model).caveat
    print(f"{'WARN' if caveat else 'ok':<5}{'odds':<10}{caveat or 'these models are calibrated'}")
    if not isinstance(model, Backbone):
        _report("model", f"{model.name} generates; it has no adapter, so no HSM or evolution")
        return int(not passed)
    agreed, fault = 0, ""
    for logits, (token, _) in zip(
        theirs, itertools.islice(model.prompt(parts).greedy(), _TOKENS), strict=False
    ):
        if token != logits.argmax():
            near = logits.max() - logits[token] < _NEAR_TIE
            fault = "" if near else f"token {agreed + 1} differs from generate's"
            break
        agreed += 1
    tie = ", then a near tie" if agreed < len(theirs) else ""
    passed &= _report("model", f"{model.name} agrees with generate for {agreed} tokens{tie}", fault)
    passed &= _report("latents", "they leave an easy answer as it is", latent_harm(model, config))
    return int(not passed)


def _report(check: str, finding: str, fault: str = "") -> bool:
    print(f"{'FAIL' if fault else 'ok':<5}{check:<10}{fault or finding}", flush=True)
    return not fault
