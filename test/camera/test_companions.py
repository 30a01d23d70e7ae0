import pytest

from latentstream_ros.camera.calibration import INFO_TYPE
from latentstream_ros.camera.companions import Choice, camera_sources, choices, tf_sources
from latentstream_ros.camera.decode import COMPRESSED_TYPE, RAW_TYPE
from latentstream_ros.camera.transforms import TF_TYPE
from latentstream_ros.config import Config
from latentstream_ros.errors import InputError

DRIVERS = {
    "/camera/camera": "color/image_raw color/image_raw/compressed color/camera_info "
    "depth/image_rect_raw depth/camera_info aligned_depth_to_infra1/image_raw "
    "aligned_depth_to_color/camera_info aligned_depth_to_color/image_raw "
    "aligned_depth_to_color/image_raw/compressed aligned_depth_to_color/image_raw/compressedDepth",
    "/d435": "color/image_raw color/camera_info depth/image_rect_raw depth/camera_info",
    "/zed/zed_node": "rgb/image_rect_color rgb/camera_info stereo/image_rect_color "
    "depth/depth_registered depth/camera_info confidence/confidence_map",
    "/oak": "rgb/image_raw rgb/camera_info stereo/image_raw stereo/camera_info",
    "/rgbd_camera": "image depth_image camera_info",
    "/depth_camera": "image_raw camera_info ir/image_raw depth/image_raw depth/camera_info",
    "/webcam": "image_raw camera_info",
    "/plain": "image_raw depth/image_raw",
}
TYPES = {
    f"{device}/{name}": INFO_TYPE
    if name.endswith("info")
    else (COMPRESSED_TYPE if "compressed" in name else RAW_TYPE)
    for device, names in DRIVERS.items()
    for name in names.split()
}


@pytest.mark.parametrize(
    ("device", "colour", "depth"),
    [
        ("/camera/camera", "color/image_raw", "aligned_depth_to_color/image_raw"),
        (
            "/camera/camera",
            "color/image_raw/compressed",
            "aligned_depth_to_color/image_raw/compressedDepth",
        ),
        ("/d435", "color/image_raw", "depth/image_rect_raw"),
        ("/zed/zed_node", "rgb/image_rect_color", "depth/depth_registered"),
        ("/oak", "rgb/image_raw", "stereo/image_raw"),
        ("/rgbd_camera", "image", "depth_image"),
        ("/depth_camera", "image_raw", "depth/image_raw"),
    ],
)
def test_depth_and_calibration_are_found_by_the_usual_names(device, colour, depth):
    def info_beside(name):
        return "/".join([device, *name.split("/")[:-1][:1], "camera_info"])

    found = camera_sources("c", Choice(f"{device}/{colour}", "auto", "auto"), TYPES)
    expected = [info_beside(colour), f"{device}/{depth}", info_beside(depth)]
    assert [source.topic for source in found] == expected


def test_no_camera_takes_the_depth_of_another_unless_it_is_named():
    def topics(*choice):
        return [source.topic for source in camera_sources("c", Choice(*choice), TYPES)]

    assert topics("/webcam/image_raw", "auto", "auto") == ["/webcam/camera_info"]
    assert topics("/plain/image_raw", "auto", "auto") == []
    assert topics("/oak/rgb/image_raw", "auto", "none") == ["/oak/rgb/camera_info"]
    assert topics("/plain/image_raw", "/lens", "/range") == ["/lens", "/range"]


def test_the_settings_give_one_entry_for_each_camera():
    cameras = {"front": "/a", "rear": "/b"}
    config = Config().updated({"depth_topic": "[None, /range]"}).camera
    assert list(choices(config, cameras).values()) == [
        ("/a", "auto", "none"),
        ("/b", "auto", "/range"),
    ]
    with pytest.raises(InputError, match=r"depth_topic must give .* front, rear"):
        choices(Config().updated({"depth_topic": "/range"}).camera, cameras)


def test_the_tf_of_another_robot_is_left_alone():
    types = dict.fromkeys(["/tf", "/a/tf", "/a/tf_static", "/ab/tf", "/a/tf_old"], TF_TYPE)
    found = [source.topic for source in tf_sources(types, ["/a/camera/image"])]
    assert found == ["/tf", "/a/tf", "/a/tf_static"]
