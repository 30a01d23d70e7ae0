"""Sightings of a thing, without the VLM unless it is asked to check them."""

import numpy as np
from scipy.special import expit

from latentstream_ros.errors import InputError
from latentstream_ros.messages import FindOptions
from latentstream_ros.query.claims import require_complete
from latentstream_ros.query.inquiry import Finding, Inquiry
from latentstream_ros.query.policies import POLICIES, Policy
from latentstream_ros.query.relevance import LOOKALIKE, VLM_WEIGHT, priors_of, sightings

_WORTH_CHECKING = -2.5


def as_policy(options: FindOptions) -> Policy:
    """A search runs through `answer`, and its sightings are the answer's evidence."""
    return Policy(lambda inquiry: _find(inquiry, options), POLICIES["semantic"].ingest)


def _find(inquiry: Inquiry, options: FindOptions) -> Finding:
    options.check()
    if not (inquiry.models.encoder and inquiry.memory.ingest.embeddings):
        raise InputError(
            f"find needs SigLIP, which the policy {inquiry.config.query.policy} leaves out"
        )
    history, thing = inquiry.history, inquiry.request.question.strip()
    priors = priors_of(inquiry, thing)
    floor = max(_WORTH_CHECKING if options.verify else 0, float(priors.max()) - LOOKALIKE)
    if options.radius:
        mapped = history.in_map(inquiry.config.camera.map_frame, inquiry.memory.map_id)
        close = np.hypot(*(mapped.places - options.near).T) <= options.radius
        priors = np.where(np.isin(history.ids, mapped.ids[close]), priors, -np.inf)
    frames, scores = [], []
    for tried, at in enumerate(sightings(history, priors, floor, options.order), 1):
        frame, log_odds = inquiry.frames(history[[at]])[0], float(priors[at])
        if options.verify:
            log_odds += VLM_WEIGHT * inquiry.sees(frame, thing)
        if log_odds > 0:
            frames.append(frame)
            scores.append(float(expit(log_odds)))
        if len(frames) == options.count or tried == 3 * options.count:
            break
    if not frames:
        require_complete(inquiry)
    return Finding("", frames, scores=scores)
