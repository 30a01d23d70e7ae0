"""Whether the memory can speak for the time that a question asks about."""

from latentstream_ros.clock import SECOND
from latentstream_ros.config import Config
from latentstream_ros.errors import InputError
from latentstream_ros.memory.snapshot import Snapshot
from latentstream_ros.memory.spans import LATEST
from latentstream_ros.memory.store import Frame
from latentstream_ros.messages import Status, UnansweredError
from latentstream_ros.query.coverage import require_indexed
from latentstream_ros.query.inquiry import Inquiry


def require_frames(inquiry: Inquiry) -> None:
    """The camera and the window must hold a frame, under every policy."""
    request, snapshot = inquiry.request, inquiry.snapshot
    if snapshot.cameras and request.camera and request.camera not in snapshot.cameras:
        cameras = ", ".join(snapshot.cameras)
        raise InputError(f"there is no camera {request.camera!r}; there are {cameras}")
    if not len(inquiry.history):
        raise _why_no_frames(inquiry)
    if request.scope == "now":
        current_frames(inquiry)


def _why_no_frames(inquiry: Inquiry) -> UnansweredError:
    snapshot, camera, until = inquiry.snapshot, inquiry.request.camera, inquiry.window.until
    blind = _blindness(inquiry)
    if snapshot.cameras and not (inquiry.request.scope == "now" and blind):
        require_indexed(inquiry)
    times = snapshot.history.times_of(camera) if camera else snapshot.history.times
    if not len(times):
        return blind or UnansweredError(Status.NO_FRAMES, "the memory holds no frame")
    if until < times[0]:
        message = f"the oldest frame in memory is from {_age(snapshot, times[0]):.0f} s ago"
        return UnansweredError(Status.BEYOND_MEMORY, message)
    if blind and until == LATEST:
        return blind
    return UnansweredError(Status.NO_FRAMES, "no frame was taken in that time")


def current_frames(inquiry: Inquiry) -> list[Frame]:
    """The newest frame of each camera that can see, whatever the window."""
    history = inquiry.snapshot.history
    if blind := _blindness(inquiry):
        raise blind
    newest = [
        history.of_camera(name)[-1:]
        for name, state in inquiry.snapshot.cameras_named(inquiry.request.camera).items()
        if not state.dark
    ]
    # A camera that is delivering may still have a newest searchable frame that is old.
    fresh = [
        each
        for each in newest
        if len(each) and _age(inquiry.snapshot, each.times[0]) <= _limit(inquiry)
    ]
    if not fresh:
        raise _stale(inquiry.snapshot, history.times[-1])
    return [frame for each in fresh for frame in inquiry.frames(each)]


def blindness(snapshot: Snapshot, camera: str, limit: float) -> UnansweredError | None:
    """Why that camera (any, if empty) shows nothing of the last `limit` seconds, if so."""
    states = snapshot.cameras_named(camera).values()
    if not states:
        return UnansweredError(Status.NO_FRAMES, "no frame has arrived yet")
    live = [state for state in states if _age(snapshot, state.newest) <= limit]
    if not live:
        return _stale(snapshot, max(state.newest for state in states))
    if all(state.dark for state in live):
        return UnansweredError(Status.TOO_DARK, "it is too dark to see, or the lens is covered")
    return None


def stale_limit(config: Config) -> float:
    return max(config.query.stale_after, 2 / config.camera.sample_rate)


def _blindness(inquiry: Inquiry) -> UnansweredError | None:
    return blindness(inquiry.snapshot, inquiry.request.camera, _limit(inquiry))


def _stale(snapshot: Snapshot, newest: int) -> UnansweredError:
    return UnansweredError(
        Status.CAMERA_STALE, f"the newest frame is {_age(snapshot, newest):.1f} s old"
    )


def _limit(inquiry: Inquiry) -> float:
    return inquiry.request.max_age or stale_limit(inquiry.config)


def _age(snapshot: Snapshot, time: int) -> float:
    return (snapshot.now - time) / SECOND
