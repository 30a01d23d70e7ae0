"""Sightings of a thing, without the VLM unless it is asked to check them."""

import itertools

import numpy as np
from scipy.special import expit

from latentstream_ros.errors import InputError
from latentstream_ros.messages import FindOptions
from latentstream_ros.query.coverage import require_complete
from latentstream_ros.query.finding import Finding
from latentstream_ros.query.inquiry import Inquiry
from latentstream_ros.query.policies import POLICIES, Policy
from latentstream_ros.query.seeing.colour import in_colour
from latentstream_ros.query.seeing.search import Search
from latentstream_ros.query.seeing.sighting import Sighting
from latentstream_ros.query.seeing.spots import mapped, one_for_each_object
from latentstream_ros.query.seeing.writing import words_sought

_MOST_SIGHTINGS = 200
"""Of one thing that was passed again and again, no more are placed in search of another."""


def as_policy(options: FindOptions) -> Policy:
    """A search runs through `answer`, and its sightings are the answer's evidence."""
    return Policy(lambda inquiry: _find(inquiry, options), POLICIES["semantic"].ingest)


def _find(inquiry: Inquiry, options: FindOptions) -> Finding:
    options.check()
    if not (inquiry.models.encoder and inquiry.memory.ingest.embeddings):
        raise InputError(
            f"find needs SigLIP, which the policy {inquiry.config.query.policy} leaves out"
        )
    inquiry = in_colour(inquiry)
    text = inquiry.request.question.strip()
    found = _sightings(inquiry, text, options)
    if not found and text.isupper() and not words_sought(text):
        found = _sightings(inquiry, f'"{text}"', options)  # Capitals may be those of a sign.
    if not found:
        require_complete(inquiry)
    scores = [float(expit(each.log_odds)) for each in found]
    return Finding("", [each.frame for each in found], scores=scores)


def _sightings(inquiry: Inquiry, thing: str, options: FindOptions) -> list[Sighting]:
    history = inquiry.history
    near = np.ones(len(history), bool)
    if options.radius:
        posed = mapped(inquiry, history)
        close = np.hypot(*(posed.places - options.near).T) <= options.radius
        near = np.isin(history.ids, posed.ids[close])
    if not near.any():
        return []
    search = Search(inquiry, thing, among=near, with_vlm=options.verify)
    sightings = itertools.islice(search.sightings(options.order), _MOST_SIGHTINGS)
    return list(itertools.islice(one_for_each_object(sightings), options.count))
