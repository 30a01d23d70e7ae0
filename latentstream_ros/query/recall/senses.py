"""All that an operator can find out. Tests put made-up sightings in its place."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from latentstream_ros.camera.keyframe import Pose
from latentstream_ros.language.phrases import bare, split_determiner
from latentstream_ros.memory.index import Floats
from latentstream_ros.memory.store import Frame
from latentstream_ros.query.freshness import current_frames
from latentstream_ros.query.inquiry import Inquiry
from latentstream_ros.query.recall import telling
from latentstream_ros.query.recall.phrasing import Choice
from latentstream_ros.query.seeing import changes, landmarks, lettering, names, scenes, spots
from latentstream_ros.query.seeing.changes import Comparison
from latentstream_ros.query.seeing.search import Search
from latentstream_ros.query.seeing.sighting import Sighting
from latentstream_ros.query.seeing.visits import Visit, earlier_visit, is_same_place
from latentstream_ros.query.seeing.vocabulary import plainly

MOST_IN_A_FRAME = 9
_TOSS_UP = 0.1


class Senses:
    """It sees only the frames that were selected: for a question about now, the newest."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry = inquiry
        self.now = inquiry.snapshot.now
        self.about_now = inquiry.scope == "now"
        self.period = 1 / inquiry.config.camera.sample_rate
        self.most_frames = inquiry.config.query.frames
        self.least_odds = inquiry.least_odds
        self.forced = bool(inquiry.request.choices) and not inquiry.may_decline
        self.choices = _choices(inquiry)

    # Sightings

    def look_for(
        self,
        thing: str,
        among: Sequence[Frame] = (),
        *,
        lacking: bool = False,
        apart_from: Sequence[str] = (),
    ) -> Search:
        inquiry = self._inquiry
        window = inquiry.among(among) if among else None
        thing = names.as_described(inquiry, thing)
        return Search(inquiry, thing, window, lacking=lacking, apart_from=apart_from)

    def likeliest(self, things: Sequence[str], count: int) -> list[str]:
        """Those that the index favours, in the order given. This makes no checks."""
        peaks = [self.look_for(thing).priors.max() for thing in things]
        return [things[at] for at in sorted(np.argsort(peaks)[-count:])]

    def views_of(self, thing: str) -> list[Frame]:
        """Some frames that show it, spread over the whole time."""
        return scenes.spread_views(self._inquiry, self.look_for(thing))

    def unlike_views_of(self, thing: str, apart_from: Sequence[str]) -> list[Frame]:
        return scenes.unlike_views(self._inquiry, thing, apart_from)

    def best_for_choices(self, thing: str) -> list[Frame]:
        """The frames that best show the thing together with any of the choices."""
        texts = [choice.text for choice in self.choices]
        return scenes.best_for_choices(self._inquiry, self.look_for(thing), texts)

    # Frames

    def in_view(self) -> list[Frame]:
        """The newest frame of each camera that can see."""
        inquiry = self._inquiry
        return inquiry.frames(inquiry.history) if self.about_now else current_frames(inquiry)

    def frame_at(self, end: str) -> Frame:
        """The `first` or the `last`."""
        return self._inquiry.frames(self._inquiry.history[[0 if end == "first" else -1]])[0]

    def scenes(self, apart_from: Sequence[str]) -> list[Frame]:
        return scenes.typical(self._inquiry, apart_from)

    def scene_beside(self, sighting: Sighting, *, before: bool) -> Frame:
        return scenes.beside(self._inquiry, sighting, before=before)

    # The VLM and OCR as witnesses

    def believe(self, frames: Sequence[Frame], question: str) -> float:
        """The log-odds of a yes. It is a toss-up if a close-up and its frame disagree."""
        views = telling.views_of(self._inquiry, frames)
        opinions = [self._inquiry.vlm.agree(view, question) for view in views]
        limit = _TOSS_UP if min(opinions) < 0 < max(opinions) else np.inf
        return float(np.clip(np.mean(opinions), -limit, limit))

    def count_in(self, frame: Frame, things: str, holder: str = "") -> Floats:
        """The log-probabilities that the frame shows 1, 2, ... `MOST_IN_A_FRAME` of them."""
        question = f"How many {split_determiner(plainly(things))[1]} are in this image?"
        if holder:
            question = f"{question.removesuffix(' are in this image?')} are there with {holder}?"
        numbers = [str(count + 1) for count in range(MOST_IN_A_FRAME)]
        return self._inquiry.vlm.weigh(self._inquiry.look([frame]), question, numbers)

    def likely_to_bear_writing(self, end: str) -> list[Frame]:
        return lettering.likely_frames(self._inquiry, end)

    def writing_on(self, frame: Frame) -> lettering.Lettering | None:
        return lettering.on(self._inquiry, frame)

    # Places

    def earlier_visit(self, now: Frame) -> Visit:
        return earlier_visit(self._inquiry, now)

    def is_same_place(self, then: Frame, now: Frame) -> bool:
        return is_same_place(self._inquiry, then, now)

    def comparisons(self, now: Frame, baseline: str, thing: str) -> Iterator[Comparison]:
        return changes.comparisons(self._inquiry, now, baseline, thing)

    def robot_pose(self) -> Pose | None:
        """Where it is, if that is known in the current map."""
        poses = (frame.pose for frame in current_frames(self._inquiry))
        return next((pose for pose in poses if spots.is_navigable(self._inquiry, pose)), None)

    def goal_for(self, frame: Frame) -> Pose | None:
        return spots.goal_for(self._inquiry, frame)

    def gone_from(self, sighting: Sighting, thing: str) -> Frame | None:
        """A later frame in which its spot is plainly in view, and it is not there."""
        later = spots.later_views(self._inquiry, sighting)
        if later and self.look_for(thing, later).best.log_odds < spots.GONE:
            return replace(later[0], box=None)
        return None

    def landmarks_near(self, frame: Frame, thing: str) -> list[str]:
        return landmarks.near(self._inquiry, frame, thing)

    def named(self, name: str) -> Frame | None:
        """The frame from which that name was learnt, with the spot that it names."""
        return names.frame_of(self._inquiry, name)

    def place_name(self, frame: Frame) -> str:
        return names.place_of(self._inquiry, frame)

    def learn_name(self, name: str, kind: Literal["place", "thing"]) -> Frame:
        return names.learn(self._inquiry, name, kind)


def _choices(inquiry: Inquiry) -> list[Choice]:
    """Without "a dog", for "Which animal did you see besides the dog?"."""
    reader, plan = inquiry.models.reader, inquiry.plan
    assert reader and plan
    given = enumerate(inquiry.request.choices)
    choices = [Choice(text, reader.meaning_of(text), index) for index, text in given]
    left_out = set(map(bare, plan.excluded))
    return [choice for choice in choices if bare(choice.text) not in left_out] or choices
