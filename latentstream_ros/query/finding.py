"""What a policy concluded."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import softmax

from latentstream_ros.camera.keyframe import Pose
from latentstream_ros.memory.index import Floats
from latentstream_ros.memory.store import Frame


@dataclass(frozen=True)
class Finding:
    """An answer, and the frames that show it, the most telling first."""

    text: str
    frames: Sequence[Frame] = ()
    choice: int = -1
    probability: float = 0.0
    scores: Sequence[float] = ()
    """For a search: the probability that each frame shows the thing."""
    rival: float = 0.0
    """The probability of the likeliest other answer, where answers can be listed."""
    goal: Pose | None = None

    @classmethod
    def likeliest(
        cls, choices: Sequence[str], log_odds: Floats, frames: Sequence[Frame]
    ) -> "Finding":
        best = int(log_odds.argmax())
        rival, probability = np.sort(np.append(softmax(log_odds), 0))[-2:].tolist()
        return cls(choices[best], frames, best, probability, rival=rival)

    def doubted(self, trust: float, answers: int) -> "Finding":
        """With its premise only that likely. Without the premise, any answer is a guess."""
        guess = (1 - trust) / answers if answers else 0.0
        probability, rival = (trust * each + guess for each in (self.probability, self.rival))
        return replace(self, probability=probability, rival=rival)
