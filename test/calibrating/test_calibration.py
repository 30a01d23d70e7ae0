"""Calibration files, labels in COCO's format, and the fits between them."""

import json
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from PIL import Image, ImageColor
from scipy.special import expit

from latentstream_ros.calibrating.coco import Labels, read_labels
from latentstream_ros.calibrating.fitting import fit_logistic
from latentstream_ros.calibrating.run import calibrate
from latentstream_ros.config import CameraConfig
from latentstream_ros.errors import InputError
from latentstream_ros.models.regions import merge_patches
from latentstream_ros.query.seeing import calibration as files
from latentstream_ros.query.seeing.calibration import as_yaml, calibration_for, read_calibration

ENCODER, MODEL = "timm/ViT-B-16-SigLIP2", "HuggingFaceTB/SmolVLM2-500M-Video-Instruct"


@pytest.mark.parametrize(
    ("encoder", "model"),
    [
        (ENCODER, MODEL),
        (f"{ENCODER}-512", MODEL),
        (ENCODER, MODEL.replace("500M", "256M")),
        ("/models/ViT-B-16-SigLIP2/", "/models/smolvlm2-500m-video-instruct"),
    ],
)
def test_shipped_pairs_are_calibrated(encoder, model):
    found = calibration_for(encoder, model)
    assert not found.caveat
    assert Path(found.encoder).name == Path(encoder).name


@pytest.mark.parametrize("encoder", [ENCODER, "someone/else"])
def test_an_unknown_vlm_cannot_overrule_a_clear_no(encoder):
    found = calibration_for(encoder, "Qwen/Qwen2.5-VL-7B-Instruct")
    assert "Qwen2.5-VL-7B" in found.caveat and encoder in found.caveat
    evidence = dict.fromkeys(files.STAGES["close_up"], 0.05)
    loud = dict.fromkeys(("vote", "close_vote"), found.bounded(25))
    assert 0 < found.fits["vlm_close_up"](evidence | loud) - found.fits["close_up"](evidence) < 2


def test_the_users_own_file_comes_first_and_reads_back():
    own = replace(calibration_for(ENCODER, MODEL), per_view=2.5)
    files.users_folder().mkdir(parents=True)
    (files.users_folder() / files.file_name(ENCODER, MODEL)).write_text(as_yaml(own, "Mine."))
    assert calibration_for(ENCODER, MODEL) == own


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("per_view", "per_veiw", "lacks 'per_view'"),
        ("vote_limit: ", "vote_limit: .nan #", "not a finite number"),
        ("fits:", "fits: [", "cannot be read"),
        ("\n", "\n#", "holds no named values"),
    ],
)
def test_a_broken_file_is_refused_by_name(tmp_path, old, new, says):
    (tmp_path / "c.yaml").write_text(as_yaml(calibration_for(ENCODER, MODEL), "").replace(old, new))
    with pytest.raises(InputError, match=says):
        read_calibration(tmp_path / "c.yaml")


def write_labels(folder, change=lambda _: None, encoding="utf-8"):
    """Even pictures show a dog, and odd ones a cone and a speck of a dog."""
    images = [{"id": n, "file_name": f"{n}.jpg", "width": 100, "height": 100} for n in range(120)]
    boxes = [(n, 1 + n % 2, 20) for n in range(120)] + [(n, 1, 2) for n in range(1, 20, 2)]
    coco = {
        "images": images,
        "categories": [
            {"id": 1, "name": "Dog", "supercategory": "animal"},
            {"id": 2, "name": "traffic_cone", "supercategory": "outdoor"},
        ],
        "annotations": [
            {"image_id": n, "category_id": c, "bbox": [0, 0, s, s]} for n, c, s in boxes
        ],
    }
    for image in images:
        (folder / image["file_name"]).touch()
    change(coco)
    (folder / "labels.json").write_text(json.dumps(coco), encoding)
    return folder / "labels.json"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_labels(tmp_path, encoding):
    labels = read_labels(write_labels(tmp_path, encoding=encoding), tmp_path, 1000)
    assert labels.things == ["a dog", "a traffic cone", "an animal"]
    assert labels.present.sum(0).tolist() == [60, 60, 60]
    assert labels.absent.sum(0).tolist() == [50, 60, 50]


@pytest.mark.parametrize(
    ("change", "says"),
    [
        (lambda coco: coco.pop("annotations"), "lacks 'annotations'"),
        (lambda coco: coco["images"][0].update(file_name="gone.jpg"), "gone.jpg"),
        (lambda coco: coco["images"][0].update(width=0), "not in COCO's format"),
        (lambda coco: coco.update(annotations=coco["annotations"][:9]), "needs 50"),
    ],
)
def test_bad_labels_are_refused(tmp_path, change, says):
    with pytest.raises(InputError, match=says):
        read_labels(write_labels(tmp_path, change), tmp_path, 1000)


def test_a_fit_recovers_the_odds_from_a_weighted_sample():
    rng = np.random.default_rng(0)
    score = rng.normal(0, 0.03, 40_000)
    truth = rng.random(len(score)) < expit(60 * score - 3)
    chance = np.where(truth, 1, 0.2)
    weights = (rng.random(len(score)) < chance) / chance
    fit = fit_logistic({"score": score}, ["score"], truth, weights)
    assert (fit.offset, fit.weights["score"]) == pytest.approx((-3, 60), rel=0.05)


class Swatches:
    """Models for pictures of one colour each. The encoder sees it dimly, and the VLM well."""

    name = "swatches"
    COLOURS = ("red", "green", "blue", "yellow", "white")

    def __init__(self):
        self._random = torch.Generator().manual_seed(0)

    def query_for(self, things):
        return torch.eye(64)[[self.COLOURS.index(thing.split()[1]) for thing in things]]

    def embed_with_regions(self, picture):
        patches = torch.randn(6, 6, 64, generator=self._random)
        patches[..., self._colour_of(picture)] += 1
        whole = torch.nn.functional.normalize(patches[0, 0], dim=0)
        return whole, merge_patches(whole, torch.nn.functional.normalize(patches, dim=-1))

    def prompt(self, parts):
        right = self.COLOURS[self._colour_of(parts[0])] in parts[1]
        yes = expit(4 * right - 1 + float(torch.randn(1, generator=self._random)))
        return SimpleNamespace(choose=lambda labels: [yes, *[1 - yes] * (len(labels) - 1)])

    def _colour_of(self, picture):
        known = [ImageColor.getrgb(colour) for colour in self.COLOURS]
        return int(np.abs(np.subtract(known, picture.getpixel((0, 0)))).sum(1).argmin())


def test_a_calibration_learns_whom_to_believe_and_that_yes_comes_easily(tmp_path):
    paths, shows = [tmp_path / f"{n}.png" for n in range(100)], np.tile(np.eye(5) > 0, (20, 1))
    for path, row in zip(paths, shows, strict=True):
        Image.new("RGB", (32, 32), Swatches.COLOURS[row.argmax()]).save(path)
    labels = Labels(paths, [f"a {colour} card" for colour in Swatches.COLOURS], shows, ~shows)
    models = Swatches()
    fitted = calibrate(labels, models, models, CameraConfig(), 200, lambda steps, _: steps)
    (tmp_path / "c.yaml").write_text(as_yaml(fitted, ""))
    fits = read_calibration(tmp_path / "c.yaml").fits
    assert fits["vlm"].weights["vote"] > 0.5 and fitted.per_view > 0
    assert fits["yes_or_no"]({"vote": 0.3}) < 0 < fits["yes_or_no"]({"vote": 1.7})
