"""Tells the group's talk from that of other tables.

People at one table can differ in level as much as tables do, so being quiet is not enough to be left out. Talk is taken
to come from elsewhere only while the room never falls silent and what fills its gaps is speech. Then it must stand out
from that murmur, or come near the group's own level.
"""

from collections import deque

import numpy as np

# In frames of speech activity:
UPDATE = 16
SHORTEST_MEMORY, MEMORY, GROUP_MEMORY = 160, 1250, 4000

MURMUR = 0.7  # the share of the quietest third of the frames that is speech, from which other tables are there
DEEPEST = 24.0  # dB below the group: gaps as deep as this are silence
BELOW_GROUP, ABOVE_MURMUR = 6.5, 16.0  # dB


class Room:
    def __init__(self) -> None:
        self._levels, self._voiced = np.empty(MEMORY), np.empty(MEMORY, bool)  # rings
        self._group: deque[float] = deque(maxlen=GROUP_MEMORY)  # It is remembered however long the group is silent.
        self._frames = 0
        self._bar = -np.inf

    @property
    def clearance(self) -> float:
        """By how many dB the group's talk stands out from the background."""
        if not self._group:
            return np.inf
        return float(np.quantile(self._group, 0.85) - np.quantile(self._levels[: self._frames], 0.1))

    def bars(self, levels: np.ndarray, voiced: np.ndarray) -> np.ndarray:
        """For each frame, the level in dB that the group's talk reaches and other talk doesn't."""
        bars = np.empty(len(levels))
        for index, (level, speech) in enumerate(zip(levels.tolist(), voiced.tolist(), strict=True)):
            self._levels[self._frames % MEMORY], self._voiced[self._frames % MEMORY] = level, speech
            if speech and level > self._bar:
                self._group.append(level)
            self._frames += 1
            if self._frames % UPDATE == 0 and len(self._group) >= SHORTEST_MEMORY:
                self._bar = self._find_bar()
            bars[index] = self._bar
        return bars

    def _find_bar(self) -> float:
        levels, voiced = self._levels[: self._frames], self._voiced[: self._frames]
        murmur, third = np.quantile(levels, [0.1, 1 / 3])
        if voiced[levels <= third].mean() < MURMUR or (clearance := self.clearance) > DEEPEST:
            return -np.inf
        return float(murmur + min(clearance - BELOW_GROUP, ABOVE_MURMUR))
