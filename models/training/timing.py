"""Copies of a meeting with and without times.

The real meetings have times and the written ones have none. Without these copies a model would take the presence of
times for the kind of talk, and treat all live audio as a design meeting.
"""

from dataclasses import replace

import numpy as np

from ..text import Line


def other_timing(lines: list[Line], random: np.random.Generator) -> list[Line]:
    """Takes the times away from lines that have them, and makes some up for those that don't."""
    if any(line.start is not None for line in lines):
        return [replace(line, start=None, end=None) for line in lines]
    timed, clock = [], 0.0
    usual_pause = random.uniform(0.3, 1.0)
    for line in lines:
        start = clock + (0 if random.random() < 0.2 else usual_pause * random.lognormal(0, 0.9))
        clock = start + 0.3 * len(line.words)
        timed.append(replace(line, start=start, end=clock))
    return timed
