"""Calibration files, labels in COCO's format, and the fits between them."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

from latentstream_ros.calibrating.coco import read_labels
from latentstream_ros.calibrating.fitting import fit_logistic
from latentstream_ros.errors import InputError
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
