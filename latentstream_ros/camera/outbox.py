"""Keyframes that the memory has not acknowledged yet."""

from latentstream_ros.camera.keyframe import FrameId, Keyframe
from latentstream_ros.clock import SECOND

_RETRY_AFTER = 2 * SECOND
_OVERHEAD = 256
"""Bytes counted for a keyframe besides its JPEG, so that dark ones are bounded too."""


class Outbox:
    """Holds keyframes, within a bound in bytes, until they are acknowledged.

    Resending is paced by acknowledgements: each one lets a few old frames follow. So nothing is
    resent into a dead link, and a backlog never crowds out live frames.
    """

    def __init__(self, max_bytes: float) -> None:
        self._max_bytes = max_bytes
        self._bytes = 0
        self._held: dict[FrameId, tuple[Keyframe, int]] = {}
        self._credit = 0
        self.lost = 0

    def __len__(self) -> int:
        return len(self._held)

    def hold(self, keyframe: Keyframe, sent: int) -> None:
        """Notes a keyframe as sent at `sent`, on a steady clock. The oldest go when it is full."""
        self._held[keyframe.id] = (keyframe, sent)
        self._bytes += _size(keyframe)
        while self._bytes > self._max_bytes:
            self._remove(next(iter(self._held)))
            self.lost += 1

    def range_held(self, camera: str) -> range:
        """From the lowest to the highest sequence number of that camera that is held."""
        first, last = (
            next((held.seq for held in order if held.camera == camera), None)
            for order in (self._held, reversed(self._held))
        )
        return range(0) if first is None or last is None else range(first, last + 1)

    def acknowledge(self, frame_id: FrameId) -> None:
        if frame_id in self._held:
            self._remove(frame_id)
            self.allow()

    def allow(self) -> None:
        """Takes a sign of life from the memory node as leave to resend a little."""
        self._credit = 2

    def overdue(self, now: int) -> list[Keyframe]:
        """The oldest keyframes to send again now."""
        if not self._credit:
            return []
        late = [frame for frame, sent in self._held.values() if now - sent >= _RETRY_AFTER]
        late = late[: self._credit]
        self._credit -= len(late)
        self._held.update({frame.id: (frame, now) for frame in late})
        return late

    def _remove(self, frame_id: FrameId) -> None:
        self._bytes -= _size(self._held.pop(frame_id)[0])


def _size(keyframe: Keyframe) -> int:
    depth = keyframe.viewpoint.depth if keyframe.viewpoint else None
    return len(keyframe.jpeg) + (0 if depth is None else depth.nbytes) + _OVERHEAD
