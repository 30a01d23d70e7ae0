"""The dense visual tokens of the frames that were used most lately."""

import math

from cachetools import LRUCache

from latentstream_ros.memory.sizing import FrameSize, Sizing
from latentstream_ros.models.protocols import VisualTokens


class TokenCache(LRUCache[int, VisualTokens]):
    """By frame id. Its bound follows the largest frame offered since it was last empty."""

    def __init__(self, sizing: Sizing) -> None:
        super().__init__(math.inf, lambda tokens: tokens.features.nbytes)
        self._sizing = sizing
        self._most_bytes = 0.0

    def offer(self, frame_id: int, tokens: VisualTokens) -> None:
        """Keeps the tokens, unless they alone would overfill the cache."""
        size = FrameSize.of(tokens)
        self._most_bytes = max(self._sizing.cache_bytes(size), self._most_bytes if self else 0)
        if size.nbytes <= self._most_bytes:
            self[frame_id] = tokens
        while self.currsize > self._most_bytes:
            self.popitem()
