"""The benchmark's work, taken from a recording and its questions."""

from collections.abc import Iterator
from pathlib import Path

from latentstream_ros.bench.workloads import Ingested, Moment
from latentstream_ros.config import Config
from latentstream_ros.memory.memory import Ingest
from latentstream_ros.query.policies import POLICIES
from latentstream_ros.query.resources import Models
from latentstream_ros.replay.batches import plan
from latentstream_ros.replay.player import Player
from latentstream_ros.replay.questions import read_questions


class Recorded:
    """A recording's own questions, each at its own time, under the default policy."""

    policy = POLICIES["default"]

    def __init__(self, recording: Path, questions: Path, config: Config) -> None:
        self.config = config
        self.ingested = Ingested()
        batch = next(each for each in plan(recording, read_questions(questions)) if each.recording)
        assert batch.recording
        self._recording, self._questions = batch.recording, batch.questions

    def moments(self, models: Models, ingest: Ingest) -> Iterator[Moment]:
        player = Player(self._recording, self.config, models, ingest)
        for question in self._questions:
            player.advance(question.time)
            self.ingested = Ingested(player.frames, player.ingest_time)
            yield Moment(question.category, question.request, player.memory)
