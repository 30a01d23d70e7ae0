"""Whether the memory can speak for the time that a question asks about."""

from latentstream_ros.clock import SECOND
from latentstream_ros.config import Config
from latentstream_ros.errors import InputError
from latentstream_ros.memory.snapshot import Snapshot
from latentstream_ros.memory.store import Frame
from latentstream_ros.messages import Status, UnansweredError
from latentstream_ros.query.claims import require_indexed
from latentstream_ros.query.inquiry import Inquiry


def require_frames(inquiry: Inquiry) -> None:
    """Applies the request's own limits, which hold under every policy."""
    request, cameras = inquiry.request, inquiry.snapshot.cameras
    if cameras and request.camera and request.camera not in cameras:
        raise InputError(f"there is no camera {request.camera!r}; there are {', '.join(cameras)}")
    if not len(inquiry.history):
        if cameras and not (request.scope == "now" and _blindness(inquiry)):
            require_indexed(inquiry)
        raise _blindness(inquiry) or UnansweredError(Status.NO_FRAMES, "the memory holds no frame")
    restrict(inquiry, request.since, request.until)
    if request.scope == "now":
        current_frames(inquiry)


def restrict(inquiry: Inquiry, since: int | None, until: int | None) -> None:
    """Narrows the inquiry to a window, which must hold a frame."""
    oldest, now = int(inquiry.history.times[0]), inquiry.snapshot.now
    inquiry.narrow(since, until)
    if since is not None or until is not None:
        inquiry.scope = "window"
    if len(inquiry.history):
        return
    require_indexed(inquiry)
    if until is not None and until < oldest:
        message = f"the oldest frame in memory is from {(now - oldest) / SECOND:.0f} s ago"
        raise UnansweredError(Status.BEYOND_MEMORY, message)
    blind = _blindness(inquiry) if until is None else None
    raise blind or UnansweredError(Status.NO_FRAMES, "no frame was taken in that time")


def current_frames(inquiry: Inquiry) -> list[Frame]:
    """The newest frame of each camera that can see."""
    inquiry.scope = "now"
    if blind := _blindness(inquiry):
        raise blind
    newest = [
        inquiry.history.of_camera(name)[-1:]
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
        raise _stale(inquiry.snapshot, inquiry.history.times[-1])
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
