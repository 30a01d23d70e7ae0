"""Every number that is fitted to an encoder and a VLM, and the files that hold them."""

import dataclasses
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import platformdirs
import yaml

from latentstream_ros.errors import InputError

_BY_SIGLIP = ("broad", "picture", "region", "close_picture", "close_region")
STAGES = {
    "picture": _BY_SIGLIP[:2],
    "regions": _BY_SIGLIP[:3],
    "close_up": _BY_SIGLIP,
    "vlm": (*_BY_SIGLIP, "vote"),
    "vlm_close_up": (*_BY_SIGLIP, "vote", "close_vote"),
}
"""The stages of a check, in order, and the evidence that each has."""
VLM_STAGES = ("vlm", "vlm_close_up")
PERSON = "a person"
_FITS = {**STAGES, "person": ("odds",), "yes_or_no": ("vote",), "choice": ("vlm", "siglip")}
_SHIPPED = Path(__file__).with_name("calibrations")
_REFERENCE = "timm/ViT-B-16-SigLIP2"

_UNKNOWN_VOTE_LIMIT, _UNKNOWN_VOTE_WEIGHT = 3.0, 0.4
"""An uncalibrated VLM can tip a doubtful check, but cannot overrule a clear one."""
_UNKNOWN_ENCODER_TRUST = 0.7


@dataclass(frozen=True)
class Fit:
    """Log-odds, as a weighted sum of evidence."""

    offset: float
    weights: Mapping[str, float]

    def __call__(self, evidence: Mapping[str, Any]) -> Any:
        return self.offset + sum(weight * evidence[name] for name, weight in self.weights.items())

    def scaled(self, slope: float, shift: float = 0.0) -> "Fit":
        weights = {name: slope * weight for name, weight in self.weights.items()}
        return Fit(slope * self.offset + shift, weights)


@dataclass(frozen=True)
class Likeness:
    """The least cosine between two pictures at which they count as showing each of these."""

    same_view: float
    like_view: float
    same_scene: float
    same_place: float


@dataclass(frozen=True)
class Calibration:
    encoder: str
    model: str
    fits: Mapping[str, Fit]
    """One for each of `STAGES`, for the VLM's `yes_or_no` to any question, and for a `choice`.

    The fit `person` corrects a stage's log-odds of a person, whom the models tell unusually well.
    """
    per_view: float
    """A search must clear this much more for each e-fold of distinct views that it covers."""
    vote_limit: float
    """The VLM's log-odds count up to this, either way."""
    likeness: Likeness
    caveat: str = ""
    """Why these are only conservative values, if they are."""

    def bounded(self, vote: float) -> float:
        return min(max(vote, -self.vote_limit), self.vote_limit)


def users_folder() -> Path:
    return platformdirs.user_data_path("latentstream") / "calibrations"


def file_name(encoder: str, model: str) -> str:
    return re.sub(r"[^\w.+-]", "_", f"{_short(encoder)}+{_short(model)}.yaml")


def calibration_for(encoder: str = _REFERENCE, model: str = "") -> Calibration:
    """The user's own for that pair, or the one that is shipped, or conservative values."""
    for folder in (users_folder(), _SHIPPED):
        if (path := folder / file_name(encoder, model)).is_file():
            return read_calibration(path)
    for folder in (users_folder(), _SHIPPED):
        for path in sorted(folder.glob(file_name(encoder, "").replace("+.", "+*.")), reverse=True):
            return _with_unknown_vlm(read_calibration(path), encoder, model)
    borrowed = calibration_for(_REFERENCE)
    fits = {
        name: fit.scaled(_UNKNOWN_ENCODER_TRUST) if name in STAGES else fit
        for name, fit in borrowed.fits.items()
    }
    return _with_unknown_vlm(replace(borrowed, fits=fits), encoder, model)


def read_calibration(path: Path) -> Calibration:
    try:
        saved = yaml.safe_load(path.read_bytes())
        if not isinstance(saved, dict):
            raise ValueError("it holds no named values, such as `fits`")
        fits = {
            name: Fit(
                _number(saved["fits"][name]["offset"]),
                {each: _number(saved["fits"][name][each]) for each in evidence},
            )
            for name, evidence in _FITS.items()
        }
        likeness = (saved["likeness"][each.name] for each in dataclasses.fields(Likeness))
        return Calibration(
            str(saved["encoder"]),
            str(saved["model"]),
            fits,
            _number(saved["per_view"]),
            abs(_number(saved["vote_limit"])),
            Likeness(*map(_number, likeness)),
        )
    except KeyError as error:
        raise InputError(f"the calibration {path} lacks {error}") from error
    except (OSError, yaml.YAMLError, TypeError, ValueError) as error:
        raise InputError(f"{path} cannot be read as a calibration: {error}") from error


def as_yaml(calibration: Calibration, comment: str) -> str:
    def rounded(numbers: Mapping[str, float]) -> dict[str, float]:
        return {name: round(float(value), 3) for name, value in numbers.items()}

    content = {
        "encoder": calibration.encoder,
        "model": calibration.model,
        **rounded({"per_view": calibration.per_view, "vote_limit": calibration.vote_limit}),
        "likeness": rounded(vars(calibration.likeness)),
        "fits": {
            name: rounded({"offset": fit.offset, **fit.weights})
            for name, fit in calibration.fits.items()
        },
    }
    return f"# {comment}\n{yaml.safe_dump(content, sort_keys=False, default_flow_style=None)}"


def _with_unknown_vlm(known: Calibration, encoder: str, model: str) -> Calibration:
    close_up, weight = known.fits["close_up"], _UNKNOWN_VOTE_WEIGHT
    # Most VLMs lean to yes, so a vote of one counts for nothing.
    on_frame = Fit(close_up.offset - weight, {**close_up.weights, "vote": weight})
    fits = {
        **known.fits,
        "vlm": on_frame,
        "vlm_close_up": Fit(on_frame.offset - weight, {**on_frame.weights, "close_vote": weight}),
        "yes_or_no": Fit(0.0, {"vote": 0.7}),
        "choice": Fit(0.0, {"vlm": 0.5, "siglip": 15.0}),
    }
    caveat = (
        f"{model or 'the VLM'} with {encoder} is not calibrated, so it gets conservative values; "
        "`latentstream calibrate` fits them"
    )
    return Calibration(
        encoder, model, fits, known.per_view, _UNKNOWN_VOTE_LIMIT, known.likeness, caveat
    )


def _short(name: str) -> str:
    """A copy of a model in a folder of the same name is the same model."""
    return Path(name).name.lower()


def _number(value: Any) -> float:
    if not math.isfinite(number := float(value)):
        raise ValueError(f"{value} is not a finite number")
    return number
