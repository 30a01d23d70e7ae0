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
from latentstream_ros.memory.index import History
from latentstream_ros.memory.memory import Memory
from latentstream_ros.memory.snapshot import Snapshot
from latentstream_ros.memory.store import Frame
from latentstream_ros.messages import Answer, Evidence, Request, Status, UnansweredError
from latentstream_ros.models.numerics import require_finite
from latentstream_ros.query.conversation import Conversation
from latentstream_ros.query.coverage import BacklogError, require_complete
from latentstream_ros.query.finding import Finding
from latentstream_ros.query.freshness import require_frames, stale_limit
from latentstream_ros.query.inquiry import Inquiry
from latentstream_ros.query.policies import POLICIES, Policy
from latentstream_ros.query.recall.reading import keep_for_follow_ups, read
from latentstream_ros.query.recall.selecting import select
from latentstream_ros.query.resources import Hooks, Models
from latentstream_ros.query.seeing.spots import is_navigable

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
    inquiry = open_inquiry(request, policy, memory, models, config, hooks or Hooks())
    result = Answer(request.question, policy=config.query.policy)
    try:
        request.check()
        inquiry = read(inquiry) if policy.reads_questions else _without_plan(inquiry)
        require_frames(inquiry)
        inquiry = select(inquiry) if policy.reads_questions else inquiry
        finding = _find(policy, inquiry)  # Latents evolve when the VLM is first asked.
        result.first_token_time = (inquiry.vlm.first_token or time.perf_counter()) - received
        _conclude(result, finding, inquiry, policy)
    except InputError as error:
        result.status, result.message = Status.INVALID, str(error)
    except UnansweredError as error:
        result.status, result.message = error.status, str(error)
        if isinstance(error, BacklogError):
            result.still_waiting = error.still_waiting
    _add_record(result, inquiry)
    result.total_time = time.perf_counter() - received
    result.first_token_time = result.first_token_time or result.total_time
    return result


def open_inquiry(
    request: Request, policy: Policy, memory: Memory, models: Models, config: Config, hooks: Hooks
) -> Inquiry:
    """Within the request's own limits."""
    estimator, snapshot = policy.estimator, memory.snapshot()
    if estimator and config.evolution.estimator == "auto":
        evolution = dataclasses.replace(config.evolution, estimator=estimator)
        config = dataclasses.replace(config, evolution=evolution)
    vlm = Conversation(
        memory,
        models,
        config,
        hooks,
        with_latents=bool(estimator) and config.evolution.evolve and not models.no_latents,
        careful=policy.careful,
        evolves_only_in_doubt=policy.evolves_only_in_doubt,
    )
    history, window = _filmed(snapshot, request.camera), Window(request.camera)
    inquiry = Inquiry(
        request, snapshot, memory, models, config, hooks, vlm, history, snapshot.bank, window
    ).between(request.since, request.until)
    return dataclasses.replace(inquiry, scope="now") if request.scope == "now" else inquiry


def _filmed(snapshot: Snapshot, camera: str) -> History:
    return snapshot.history.of_camera(camera) if camera else snapshot.history


def _without_plan(inquiry: Inquiry) -> Inquiry:
    if inquiry.request.plan:
        raise InputError(f"a plan needs the policy default, not {inquiry.config.query.policy}")
    return inquiry


def _conclude(result: Answer, finding: Finding, inquiry: Inquiry, policy: Policy) -> None:
    scores = finding.scores or [finding.probability] * len(finding.frames)
    result.evidence = [
        _evidence(inquiry, *each) for each in zip(finding.frames, scores, strict=True)
    ]
    result.probability = finding.probability
    _require_confidence(finding, inquiry, policy)
    result.status, result.text, result.choice = Status.OK, finding.text, finding.choice
    result.goal = finding.goal
    if policy.estimator and inquiry.config.evolution.evolve and inquiry.models.no_latents:
        result.message = f"answered without evolution: {inquiry.models.no_latents}"
    if inquiry.vlm.first_token is None:
        inquiry.hooks.on_text(finding.text)
    if inquiry.plan:
        keep_for_follow_ups(inquiry, result.id, finding)


def _add_record(result: Answer, inquiry: Inquiry) -> None:
    """What was run and what was searched, whatever the status."""
    snapshot, vlm = inquiry.snapshot, inquiry.vlm
    if len(filmed := _filmed(snapshot, inquiry.request.camera)):
        result.newest_frame_age = (snapshot.now - int(filmed.times[-1])) / SECOND
    result.plan, result.scope = inquiry.plan, inquiry.scope
    result.coverage = coverage_of(snapshot, _window_of(inquiry))
    result.tokens, result.relevance = len(vlm.token_odds), inquiry.searched.relevance
    if vlm.evolution:
        result.evolved, result.reward_gain = True, vlm.evolution.gain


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


def _require_confidence(finding: Finding, inquiry: Inquiry, policy: Policy) -> None:
    request = inquiry.request
    toss_up = finding.probability < math.exp(inquiry.least_odds) * finding.rival
    if toss_up and policy.careful:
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
    return Evidence(
        frame.camera,
        frame.stamp,
        frame.time,
        (inquiry.snapshot.now - frame.time) / SECOND,
        frame.pose,
        jpeg.getvalue(),
        is_navigable(inquiry, frame.pose),
        score,
        frame.box,
        frame.spot.position if frame.spot else None,
        frame.spot.uncertainty if frame.spot else 0.0,
    )
