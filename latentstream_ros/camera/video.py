"""Video packets to frames, and frames to pictures, through PyAV."""

from typing import Any

import av
import numpy as np
from av.video.reformatter import ColorRange

from latentstream_ros.camera.decode import Pixels, check_size, codec_of
from latentstream_ros.camera.hdr import HLG, PQ, tone_map


class PacketDecoder:
    """Decodes one topic. It must get every packet, since each builds on those before it."""

    def __init__(self) -> None:
        self._codec = ""
        self._context: Any = None

    def feed(self, message: Any, tag: int) -> list[av.VideoFrame]:
        """The frames that are now complete, each with the `tag` of its own packet as its `pts`.

        There are none before the stream's first keyframe, or from a damaged packet.
        """
        codec = codec_of(message)
        # An empty packet would tell the decoder that the stream has ended.
        if not codec or not len(message.data):
            return []
        if codec != self._codec:
            self._codec, self._context = codec, av.CodecContext.create(codec, "r")
            self._context.thread_count = 1
        packet = av.Packet(bytes(message.data))
        packet.pts = tag
        return self._decode(packet)

    def finish(self) -> list[av.VideoFrame]:
        """The frames that were held back for reordering."""
        return self._decode(None) if self._context else []

    def pixels(self, frame: av.VideoFrame) -> Pixels:
        aspect = float(self._context.sample_aspect_ratio or 1)
        return pixels_of(frame, self._context.color_trc, aspect)

    def _decode(self, packet: Any) -> list[av.VideoFrame]:
        try:
            return list(self._context.decode(packet))
        except av.FFmpegError:
            return []


def pixels_of(frame: av.VideoFrame, transfer: int, aspect: float) -> Pixels:
    """The frame as a player shows it: upright, with square pixels, and tone-mapped if it is HDR."""
    width = round(frame.width * aspect)
    check_size(width, frame.height)
    if transfer in (PQ, HLG):
        # PyAV 14 would convert to RGB by the matrix of BT.601, so the planes are taken as they are.
        planes = frame.reformat(width=width, format="yuv444p16le").planes
        rows = [np.frombuffer(bytes(plane), "<u2").reshape(frame.height, -1) for plane in planes]
        ycbcr = np.dstack([each[:, :width] for each in rows])
        pixels = tone_map(ycbcr, transfer, full_range=frame.color_range == ColorRange.JPEG)
    else:
        pixels = np.asarray(frame.to_ndarray(width=width, format="rgb24"), np.uint8)
    return np.ascontiguousarray(np.rot90(pixels, round(frame.rotation / 90)))
