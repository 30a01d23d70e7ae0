"""Where two pictures of one place differ, once they are laid over each other."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

_MATCHES = 20
_CONTRAST = 22
_SAME_PIXELS = 6
_PARALLAX = 1.2
"""Pixels by which most of two aligned pictures still differ if they were taken from two spots."""
_SMALLEST = 0.0006
"""The least share of the picture that counts as a change."""
_MOST = 4


@dataclass(frozen=True)
class Patch:
    """A region that differs, cut from both pictures."""

    then: Image.Image
    now: Image.Image
    x: float
    """Its centre, from 0 at the left to 1 at the right."""
    stands_out_then: float
    stands_out_now: float
    """How unlike its surroundings the region is, from 0 to 1."""


def overlay(then: Image.Image, now: Image.Image) -> NDArray[Any] | None:
    """The homography that lays `then` over `now`, or None if they show different places."""
    homography = _by_features(then, now)
    if homography is not None or then.size != now.size:
        return homography
    # A view may be too plain to have features, and yet be plainly the same.
    apart = np.abs(np.asarray(then.reduce(4), np.int16) - np.asarray(now.reduce(4)))
    return np.eye(3) if np.quantile(apart, 0.75) < _SAME_PIXELS else None


def _by_features(then: Image.Image, now: Image.Image) -> NDArray[Any] | None:
    detector = cv2.ORB.create(1500, fastThreshold=10)
    (points, features), (targets, target_features) = (
        detector.detectAndCompute(np.asarray(picture.convert("L")), None) for picture in (then, now)
    )
    if min(len(points), len(targets)) < _MATCHES:
        return None
    pairs = cv2.BFMatcher(cv2.NORM_HAMMING).knnMatch(features, target_features, k=2)
    matches = [best for best, second in pairs if best.distance < 0.8 * second.distance]
    if len(matches) < _MATCHES:
        return None
    source = np.array([points[match.queryIdx].pt for match in matches])
    target = np.array([targets[match.trainIdx].pt for match in matches])
    # One vote for each cell, or a richly textured thing that moved would outvote a plain room.
    voters = np.unique(target // 24, axis=0, return_index=True)[1]
    if len(voters) < _MATCHES // 2:
        return None
    homography, inliers = cv2.findHomography(source[voters], target[voters], cv2.USAC_MAGSAC, 2.0)
    return homography if homography is not None and inliers.sum() >= _MATCHES // 2 else None


def without_parallax(
    then: Image.Image, now: Image.Image, homography: NDArray[Any]
) -> Image.Image | None:
    """`then`, bent by optical flow to fit `now`. None if the homography alone makes it fit.

    From another spot, near things shift against far ones, and no homography can follow that.
    """
    new = np.asarray(now)
    old, shared = _laid_over(then, now, homography)
    greys = [cv2.cvtColor(each, cv2.COLOR_RGB2GRAY) for each in (new, old)]
    flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM).calc(*greys, None)  # type: ignore[call-overload]
    if not shared.any() or np.median(np.linalg.norm(flow[shared], axis=1)) < _PARALLAX:
        return None
    rows, columns = np.indices(shared.shape, np.float32)
    bent = cv2.remap(
        old,
        columns + flow[..., 0],
        rows + flow[..., 1],
        cv2.INTER_LINEAR,
        None,
        cv2.BORDER_REPLICATE,
    )
    return Image.fromarray(np.where(shared[..., None], bent, new))


def differing_patches(then: Image.Image, now: Image.Image, homography: NDArray[Any]) -> list[Patch]:
    """Largest first. Exposure, noise and a few pixels of misalignment do not count."""
    new = np.asarray(now)
    old, shared = _laid_over(then, now, homography)
    if not shared.any():
        return []
    a, b = (cv2.GaussianBlur(each, (0, 0), 1.2).astype(np.float32) for each in (old, new))
    a *= np.median((b[shared][::16] + 8) / (a[shared][::16] + 8), 0)
    excess = np.maximum(_beyond(a, b), _beyond(b, a)).max(2)
    changed = ((excess > _CONTRAST) & shared).astype(np.uint8)
    changed = cv2.morphologyEx(changed, cv2.MORPH_OPEN, _disc(3))
    _, labels, boxes, centres = cv2.connectedComponentsWithStats(cv2.dilate(changed, _disc(15)))
    areas = np.bincount(labels[changed > 0], minlength=len(boxes))
    patches = []
    for label in np.argsort(-areas)[:_MOST]:
        if areas[label] < _SMALLEST * changed.size:
            break
        inside = changed * (labels == label)
        around = (cv2.dilate(inside, _disc(31)) > cv2.dilate(inside, _disc(9))).astype(np.uint8)
        left, top, width, height = boxes[label, :4]
        margin = max(width, height) // 6
        cut = np.s_[
            max(0, top - margin) : top + height + margin,
            max(0, left - margin) : left + width + margin,
        ]
        patches.append(
            Patch(
                Image.fromarray(old[cut]),
                Image.fromarray(new[cut]),
                float(centres[label, 0] / now.width),
                _unlikeness(old, inside, around),
                _unlikeness(new, inside, around),
            )
        )
    return patches


def _laid_over(
    then: Image.Image, now: Image.Image, homography: NDArray[Any]
) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """The pixels of `then` in the frame of `now`, and which of them it really covers."""
    old = cv2.warpPerspective(
        np.asarray(then), homography, now.size, borderMode=cv2.BORDER_REPLICATE
    )
    shared = cv2.warpPerspective(np.ones(then.size[::-1], np.uint8), homography, now.size)
    return old, np.asarray(cv2.erode(shared, _disc(9)) > 0)


def _beyond(a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
    """How far each pixel of `a` lies outside the range of its neighbourhood in `b`."""
    return np.asarray(np.maximum(a - cv2.dilate(b, _disc(5)), cv2.erode(b, _disc(5)) - a))


def _unlikeness(picture: NDArray[Any], inside: NDArray[Any], around: NDArray[Any]) -> float:
    histograms = (
        cv2.calcHist([picture], [0, 1, 2], m, [8] * 3, [0, 256] * 3) for m in (inside, around)
    )
    return float(cv2.compareHist(next(histograms), next(histograms), cv2.HISTCMP_BHATTACHARYYA))


def _disc(size: int) -> NDArray[Any]:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (size, size))
