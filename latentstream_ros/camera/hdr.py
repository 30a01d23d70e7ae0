"""Tone mapping from HDR video (ITU-R BT.2100) to sRGB. PyAV's FFmpeg has no filter for it."""

import functools

import cv2
import numpy as np
from numpy.typing import NDArray

from latentstream_ros.camera.decode import Pixels

PQ, HLG = 16, 18
"""FFmpeg's numbers for the two transfer functions."""

_WHITE_NITS = 203
_HLG_PEAK_NITS = 1000
_HLG_GAMMA = 1.2
_KNEE = 0.75
"""Light below this share of white is left as it is."""
_LUMINANCE = np.array([0.2627, 0.6780, 0.0593], np.float32)
_TO_RGB = np.array([[1, 0, 1.4746], [1, -0.16455, -0.57135], [1, 1.8814, 0]])
_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]], np.float32
)


def tone_map(ycbcr: NDArray[np.uint16], transfer: int, *, full_range: bool) -> Pixels:
    """`ycbcr` is (height, width, 3) in 16 bits, with the matrix and primaries of BT.2020."""
    black, luma, chroma = (0, 65535, 65535) if full_range else (16 << 8, 219 << 8, 224 << 8)
    centred = ycbcr - np.array([black, 2**15, 2**15], np.float32)
    signal = cv2.transform(centred, _TO_RGB / (luma, chroma, chroma))
    light = _linear(transfer)[(65535 * signal.clip(0, 1)).astype(np.uint16)]
    if transfer == HLG:
        light *= ((light @ _LUMINANCE) ** (_HLG_GAMMA - 1) * _HLG_PEAK_NITS)[..., None]
    light = np.maximum(cv2.transform(light / _WHITE_NITS, _TO_BT709), 0)
    # All three channels are scaled alike, so that a highlight keeps its hue.
    peak = np.maximum(light.max(axis=2, keepdims=True), _KNEE)
    light *= (_KNEE + (1 - _KNEE) * np.tanh((peak - _KNEE) / (1 - _KNEE))) / peak
    srgb = np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return np.asarray((255 * srgb).round(), np.uint8)


@functools.cache
def _linear(transfer: int) -> NDArray[np.float32]:
    """For each signal level: nits under PQ, and scene light from 0 to 1 under HLG."""
    level = np.linspace(0, 1, 2**16)
    if transfer == HLG:
        bright = (np.exp((level - 0.55991073) / 0.17883277) + 0.28466892) / 12
        return np.where(level <= 0.5, level**2 / 3, bright).astype(np.float32)
    root = level ** (1 / 78.84375)
    ratio = np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)
    return (10_000 * ratio ** (1 / 0.1593017578125)).astype(np.float32)
