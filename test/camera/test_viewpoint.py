import io
import struct
from dataclasses import replace

import numpy as np
import pytest
from images import camera_info, compressed, encoded, raw
from PIL import Image
from walk import OPTICAL

from latentstream_ros.camera.calibration import Calibration
from latentstream_ros.camera.decode import BadImageError
from latentstream_ros.camera.depth import coarse_grid, decode_depth
from latentstream_ros.camera.viewpoint import Intrinsics, Viewpoint
from latentstream_ros.errors import InputError

NAN = float("nan")
LENS = Intrinsics(0.5, 1.0, 0.5, 0.25)
VIEW = Viewpoint((1, 2, 3), OPTICAL, LENS, np.array([[2, NAN, 4], [5, 6, 7]], np.float32))
"""It looks along the map's x axis, so the picture's right is the map's -y."""
MILLIMETRES = np.array([[1500, 0], [2500, 65535]], np.uint16)
METRES = [[1.5, NAN], [2.5, NAN]]


def test_a_part_of_the_picture_is_a_point_in_the_map():
    uv = [[1, 0.25], [0.5, 0.75], [0.5, 0.25], [1.1, 0.5], [NAN, 0]]
    expected = [[5, -2, 3], [7, 2, 0], *[[NAN] * 3] * 3]
    np.testing.assert_allclose(VIEW.points(uv), expected, atol=1e-9)
    np.testing.assert_allclose(VIEW.rays(uv[:1]), [[0.5**0.5, -(0.5**0.5), 0]], atol=1e-9)
    assert VIEW.gaze == pytest.approx((1, 2, 0))
    assert np.isnan(replace(VIEW, depth=None).points(uv)).all()
    assert VIEW.points([]).shape == (0, 3)


def test_a_point_behind_the_camera_shows_nowhere():
    uv, depth = VIEW.project([[5, -2, 3], [0, 2, 3]])
    np.testing.assert_allclose(uv, [[1, 0.25], [NAN, NAN]])
    np.testing.assert_allclose(depth, [4, -1])


@pytest.mark.parametrize(
    ("degrees", "uv"), [(90, (0.8, 0.1)), (180, (0.9, 0.8)), (270, (0.2, 0.9))]
)
def test_a_turned_picture_shows_the_same_points(degrees, uv):
    np.testing.assert_allclose(VIEW.turned(degrees).points(uv), VIEW.points((0.1, 0.2)))


def test_a_viewpoint_survives_as_bytes_and_damage_is_refused():
    for view in (VIEW, replace(VIEW, depth=None)):
        again = Viewpoint.from_bytes(view.to_bytes())
        np.testing.assert_equal(again.depth, view.depth)
        assert again == view
    data = VIEW.to_bytes()
    for damaged in (b"", data[:-1], data + b"xx", bytes(90), struct.pack("<d", NAN) + data[8:]):
        with pytest.raises(InputError, match="viewpoint"):
            Viewpoint.from_bytes(damaged)


def test_intrinsics_follow_the_projection_and_the_region_and_need_a_focal_length():
    info = camera_info((200, 100), 100, "/eye")
    info.p[0] = 50
    assert Calibration.of(info, rectified=False) == ("eye", (0.5, 1, 0.5, 0.5), 2)
    assert Calibration.of(info, rectified=True).intrinsics.fx == 0.25
    info.roi = replace(info.roi, x_offset=100, width=100, height=100)
    assert Calibration.of(info, rectified=False).intrinsics == (1, 1, 0, 0.5)
    for size, focal in (((200, 100), 0), ((200, 100), NAN), ((0, 0), 100)):
        with pytest.raises(InputError, match="calibrate the camera"):
            Calibration.of(camera_info(size, focal, "eye"), rectified=True)


def png(values):
    data = io.BytesIO()
    Image.fromarray(np.asarray(values, np.uint16)).save(data, "PNG")
    return data.getvalue()


@pytest.mark.parametrize(
    "message",
    [
        raw("16UC1", MILLIMETRES.tobytes(), 2, 2),
        raw("mono16", np.pad(MILLIMETRES, ((0, 0), (0, 1))).astype(">u2").tobytes(), 2, 2, big=1),
        raw("32FC1", np.array([1.5, NAN, 2.5, np.inf], "<f4").tobytes(), 2, 2),
        compressed(bytes(12) + png(MILLIMETRES), "16UC1; compressedDepth png"),
        compressed(png(MILLIMETRES), "16UC1; png compressed"),
        compressed(
            struct.pack("<iff", 0, 7500, -1000) + png([[4000, 0], [2000, 0]]),
            "32FC1; compressedDepth",
        ),
    ],
)
def test_depth_comes_out_in_metres(message):
    np.testing.assert_allclose(decode_depth(message), METRES)


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (raw("rgb8", bytes(12), 2, 2), "not depth"),
        (raw("16UC1", bytes(7), 2, 2, step=4), "short buffer"),
        (raw("32FC1", bytes(8), 2, 2), "bad step"),
        (raw("16UC1", b"", 0, 0), "empty image"),
        (compressed(bytes(40), "16UC1; compressedDepth rvl"), "not depth"),
        (compressed(encoded("PNG"), "png"), "not depth"),
        (compressed(bytes(12) + png(MILLIMETRES)[:45], "16UC1; compressedDepth"), "undecodable"),
        (compressed(png(MILLIMETRES), "32FC1; compressedDepth"), "undecodable"),
    ],
)
def test_broken_depth_is_refused_by_cause(message, cause):
    with pytest.raises(BadImageError, match=cause):
        decode_depth(message)


def test_a_cell_ignores_specks_and_never_floats_between_two_surfaces():
    metres = np.full((360, 480), 4, np.float32)
    metres[:, :244], metres[:100], metres[::7, ::7] = 1, NAN, 30
    grid = coarse_grid(metres, LENS, np.eye(4), Calibration("eye", LENS, 4 / 3))
    assert grid.shape == (36, 48) and np.isnan(grid[:10]).all()
    assert set(grid[10:].ravel()) == {1, 4}
    assert coarse_grid(metres * NAN, LENS, np.eye(4), Calibration("eye", LENS, 4 / 3)) is None
