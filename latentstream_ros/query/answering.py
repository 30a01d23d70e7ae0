"""The one answer path that live nodes, replay and evaluation share."""

import dataclasses
import io
import math
import time

from PIL import ImageDraw

from latentstream_ros.clock import SECOND, nanoseconds
from latentstream_ros.config import Config
from latentstream_ros.errors import InputError
from latentstream_ros.memory.coverage import Window, coverage_of
from latentstream_ros.memory.memory import Memory
from latentstream_ros.memory.snapshot import Snapshot
from latentstream_ros.memory.store import Frame
from latentstream_ros.messages import Answer, Evidence, Request, Status, UnansweredError
from latentstream_ros.models.numerics import require_finite
from latentstream_ros.query.claims import BacklogError, require_complete
from latentstream_ros.query.inquiry import Finding, Hooks, Inquiry, Models
from latentstream_ros.query.policies import POLICIES, Policy
from latentstream_ros.query.sight import require_frames, stale_limit

_THUMBNAIL = (320, 320)
_BOX_COLOUR = "#ffe600"


def answer(
    request: Request,
    memory: Memory,
    models: Models,
    config: Config,
    hooks: Hooks | None = None,
    received: float | None = None,
    policy: Policy | None = None,
) -> Answer:
    """Answers from the memory as it is now.

    `received` is a reading of `time.perf_counter`. `policy` takes the place of the configured one.
    """
    policy = policy or POLICIES[config.query.policy]
    received = received or time.perf_counter()
    hooks = hooks or Hooks()
    snapshot = memory.snapshot()
    inquiry = _open(request, policy, snapshot, memory, models, config, hooks)
    result = Answer(request.question, policy=config.query.policy)
    if len(inquiry.history):
        result.newest_frame_age = (snapshot.now - int(inquiry.history.times[-1])) / SECOND
    try:
        request.check()
        require_frames(inquiry)
        finding = _find(policy, inquiry)
        result.first_token_time = (inquiry.first_token or time.perf_counter()) - received
        scores = finding.scores or [finding.probability] * len(finding.frames)
        result.evidence = [
            _evidence(inquiry, *each) for each in zip(finding.frames, scores, strict=True)
        ]
        result.probability = finding.probability
        _require_confidence(finding, inquiry)
        result.status, result.text, result.choice = Status.OK, finding.text, finding.choice
        if policy.estimator and config.evolution.evolve and models.no_latents:
            result.message = f"answered without evolution: {models.no_latents}"
        if inquiry.first_token is None:
            hooks.on_text(finding.text)
    except InputError as error:
        result.status, result.message = Status.INVALID, str(error)
    except UnansweredError as error:
        result.status, result.message = error.status, str(error)
        if isinstance(error, BacklogError):
            result.still_waiting = error.still_waiting
    result.coverage = coverage_of(snapshot, _window_of(inquiry))
    result.tokens = len(inquiry.token_odds)
    result.scope, result.relevance = inquiry.scope, inquiry.relevance
    if inquiry.evolution:
        result.evolved, result.reward_gain = True, inquiry.evolution.gain
    result.total_time = time.perf_counter() - received
    result.first_token_time = result.first_token_time or result.total_time
    return result


def _open(
    request: Request,
    policy: Policy,
    snapshot: Snapshot,
    memory: Memory,
    models: Models,
    config: Config,
    hooks: Hooks,
) -> Inquiry:
    estimator = policy.estimator
    if estimator and config.evolution.estimator == "auto":
        evolution = dataclasses.replace(config.evolution, estimator=estimator)
        config = dataclasses.replace(config, evolution=evolution)
    history = snapshot.history.of_camera(request.camera) if request.camera else snapshot.history
    with_latents = bool(estimator) and config.evolution.evolve and not models.no_latents
    bank, window = snapshot.bank, Window(request.camera)
    inquiry = Inquiry(
        request, snapshot, history, bank, memory, models, config, hooks, with_latents, window
    )
    inquiry.careful, inquiry.evolves_only_in_doubt = policy.careful, policy.evolves_only_in_doubt
    return inquiry


def _find(policy: Policy, inquiry: Inquiry) -> Finding:
    try:
        finding = policy.find(inquiry)
    except UnansweredError as error:
        if error.status == Status.NOT_SEEN:
            require_complete(inquiry)
        raise
    require_finite([finding.probability, *finding.scores])
    return finding


def _window_of(inquiry: Inquiry) -> Window:
    """Now is the time for which a frame stays fresh."""
    if inquiry.scope != "now":
        return inquiry.window
    fresh_since = inquiry.snapshot.now - nanoseconds(stale_limit(inquiry.config))
    return inquiry.window.narrowed(fresh_since, None)


def _require_confidence(finding: Finding, inquiry: Inquiry) -> None:
    request = inquiry.request
    toss_up = finding.probability < math.exp(inquiry.least_odds) * finding.rival
    if toss_up and inquiry.careful:
        raise UnansweredError(
            Status.UNSURE,
            f"it is a toss-up: {finding.text!r} has a probability of {finding.probability:.2f}",
        )
    if finding.probability < request.min_probability:
        raise UnansweredError(
            Status.UNSURE,
            f"the likeliest answer, {finding.text!r}, has a probability of "
            f"{finding.probability:.2f}, below {request.min_probability:g}",
        )


def _evidence(inquiry: Inquiry, frame: Frame, score: float) -> Evidence:
    picture, jpeg = frame.picture(), io.BytesIO()
    picture.thumbnail(_THUMBNAIL)
    if frame.box:
        # Dark beneath bright, so that it shows on any background.
        for colour, width in (("black", 4), (_BOX_COLOUR, 2)):
            ImageDraw.Draw(picture).rectangle(
                frame.box.in_pixels(picture.size), None, colour, width
            )
    picture.save(jpeg, "JPEG")
    age, pose = (inquiry.snapshot.now - frame.time) / SECOND, frame.pose
    current = (inquiry.config.camera.map_frame, inquiry.memory.map_id)
    navigable = pose is not None and (pose.frame_id, pose.map_id) == current
    return Evidence(
        frame.camera,
        frame.stamp,
        frame.time,
        age,
        pose,
        jpeg.getvalue(),
        navigable,
        score,
        frame.box,
    )
