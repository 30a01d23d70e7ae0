import pytest
from images import compressed, raw, video_packets
from sampling import PRIMARIES

from latentstream_ros.camera.decode import BadImageError
from latentstream_ros.camera.feed import Feed
from latentstream_ros.camera.losses import Losses


def take(feed, message):
    return feed.take(lambda: message, raw=hasattr(message, "step"))


def test_video_frames_keep_their_stamps_though_earlier_ones_were_never_loaded():
    feed = Feed("/video", "builtin")
    packets = enumerate(video_packets(PRIMARIES), 1)
    loads = [load for at, data in packets for load in take(feed, compressed(data, "h264", at))]
    pixels, stamp = loads[2]()
    assert pixels[9, 9].argmax() == 2 and stamp == 3 * 10**9


def test_a_stream_without_keyframes_names_the_remedy():
    feed = Feed("/video", "builtin")
    packets = video_packets(PRIMARIES * 7)[1:]
    loads = [load for data in packets for load in take(feed, compressed(data, "h264"))]
    with pytest.raises(BadImageError, match="repeat keyframes"):
        loads[0]()


def test_16uc1_is_a_picture_unless_its_topic_says_depth():
    message = raw("16UC1", bytes(range(256)) * 24)
    assert take(Feed("/depth_camera/ir/image", "builtin"), message)[0]()[0].max() == 255
    with pytest.raises(BadImageError, match="depth image"):
        take(Feed("/camera/depth/image", "builtin"), message)[0]()


def test_only_heavy_and_recent_losses_are_complained_of():
    losses = Losses()
    losses.count(0, arrived=30, lost=3)
    assert not losses.complaint(1)
    losses.count(30, arrived=2, lost=8)
    assert "8 of the last 10 frames" in losses.complaint(31)
    assert not losses.complaint(60) and losses.total == 11
