"""The results that only the VLM can put into words. This is where latents evolve."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy.special import expit

from latentstream_ros.language.phrases import head_of, normalise, qualified
from latentstream_ros.memory.index import Floats
from latentstream_ros.memory.store import Frame
from latentstream_ros.query.conversation import View
from latentstream_ros.query.inquiry import Inquiry
from latentstream_ros.query.recall.phrasing import Choice, ago
from latentstream_ros.query.recall.results import Captions, Changes, Description, unsure
from latentstream_ros.query.seeing.boxes import close_up_round
from latentstream_ros.query.seeing.search import Search
from latentstream_ros.query.seeing.vocabulary import is_quality
from latentstream_ros.query.speech import agree, says_the_same

_RULED_OUT = 20.0
_GUESSING, _HESITATING = 0.33, 0.5
_SHOWN = 2.5


def views_of(inquiry: Inquiry, frames: Sequence[Frame]) -> list[View]:
    """The frames together. A small thing in a single frame has its close-up first."""
    whole = inquiry.look(sorted(frames, key=lambda frame: frame.time))
    if len(frames) == 1 and (close_up := close_up_round(frames[0])):
        return [inquiry.look_closely(close_up, frames), whole]
    return [whole]


def description(inquiry: Inquiry, asked: Description) -> str:
    """Of a small thing, the answer must be the same from the close-up as from the frame."""
    # Addressed directly, a model tends to explain that it is an AI and cannot see.
    framed = f"Question about the image: {asked.question}\nAnswer in one short sentence."
    first, *others = (
        [inquiry.look(asked.frames)] if asked.of_scene else views_of(inquiry, asked.frames)
    )
    text = inquiry.vlm.say(first, framed)
    if asked.about and not asked.of_scene and inquiry.may_decline:
        _require_borne_out(inquiry, text, asked)
    for view in others:
        other = inquiry.vlm.say(view, framed, aloud=False)
        if not agree(text, other, asked.question):
            raise unsure(f"the model says {text!r} from close up, but {other!r} from further off")
    if asked.note:
        inquiry.hooks.on_text(f" {asked.note}")
    return f"{text} {asked.note}".rstrip()


def _require_borne_out(inquiry: Inquiry, reply: str, asked: Description) -> None:
    """A reply that the VLM hesitated over stands only if SigLIP sees it too."""
    fluency = inquiry.vlm.fluency
    if fluency * expit(asked.log_odds) < _GUESSING:
        raise unsure(f"the model only guesses {reply!r}")
    if fluency < _HESITATING:
        claim = normalise(reply)
        claim = qualified(head_of(asked.about), claim) if is_quality(claim) else claim
        search = Search(inquiry, claim, inquiry.among(asked.frames), with_vlm=False)
        if search.best.log_odds < _SHOWN:
            raise unsure(f"the model says {reply!r}, but nothing bears that out")


def captions(inquiry: Inquiry, asked: Captions) -> str:
    """Small models describe only one of several frames, so each is put to the model alone."""
    said: list[str] = []
    lines: list[str] = []
    for frame in asked.frames:
        lead = f"{ago(inquiry.snapshot.now, frame.time).capitalize()}: "
        view, share = inquiry.look([frame]), max(0.5, 1 / len(asked.frames))
        # A later caption may turn out to repeat an earlier one, so it is not streamed as it comes.
        line = inquiry.vlm.say(view, asked.question, lead, share, aloud=not lines)
        if not any(says_the_same(line.removeprefix(lead), earlier) for earlier in said):
            if lines:
                inquiry.hooks.on_text(f"\n{line}")
            said.append(line.removeprefix(lead))
            lines.append(line)
    return "\n".join(lines)


def changes(inquiry: Inquiry, found: Changes) -> str:
    if not found.changes:
        raise unsure("the model sees a change, but none can be pointed to")
    lines: list[str] = []
    for change in found.changes[:2]:
        lead = f"{' ' if lines else ''}{change.kind.capitalize()}{change.direction}: "
        question = "What is the main object in this image? Name it in a few words."
        lines.append(inquiry.vlm.say(inquiry.look_closely(change.picture, ()), question, lead, 0.5))
    return "".join(lines)


def weigh(
    inquiry: Inquiry, frames: Sequence[Frame], question: str, choices: Sequence[str], about: str
) -> Floats:
    """The log-odds of each choice. SigLIP has a say too: it knows more things and languages."""
    views, vectors = views_of(inquiry, frames), inquiry.among(frames).vectors()
    if len(views) > 1 and (close_up := close_up_round(frames[0])):
        vectors = torch.vstack([vectors, inquiry.encoder.embed_picture(close_up)])
    by_vlm = np.mean([inquiry.vlm.weigh(view, question, choices) for view in views], 0)
    weight = inquiry.calibration.fits["choice"].weights["vlm"]
    texts = [f"{about}, {choice}" if about else choice for choice in choices]
    return np.asarray(weight * by_vlm + _by_siglip(inquiry, vectors, texts))


def weigh_changes(inquiry: Inquiry, found: Changes, choices: Sequence[Choice]) -> Floats:
    texts, meanings = [each.text for each in choices], np.array([each.meaning for each in choices])
    main, kinds = found.changes[0], [change.kind for change in found.changes]
    odds = _by_siglip(inquiry, torch.stack([each.vector for each in found.changes]), texts)
    view = inquiry.look_closely(main.picture, ())
    odds += 0.5 * inquiry.vlm.weigh(view, "What is in this image?", texts)
    odds[np.isin(meanings, ("no", "added", "gone", "moved")) & ~np.isin(meanings, kinds)] -= (
        _RULED_OUT
    )
    if main.direction:
        sides = inquiry.encoder.embed_texts([f"moved to the {side}" for side in ("left", "right")])
        leftward = (inquiry.encoder.embed_texts(texts) @ (sides[0] - sides[1])).numpy()
        odds += 100 * (meanings == "moved") * leftward * (1 if "left" in main.direction else -1)
    return odds


def _by_siglip(inquiry: Inquiry, vectors: torch.Tensor, texts: Sequence[str]) -> Floats:
    """What SigLIP adds to the log-odds of each text, by the picture that suits it best."""
    cosines = (vectors @ inquiry.encoder.query_for(texts).T).amax(0).numpy()
    return np.asarray(inquiry.calibration.fits["choice"].weights["siglip"] * cosines)
