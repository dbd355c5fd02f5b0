"""Effectiveness: a score from 1 to 5 for a stretch of talk."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from .folder import Weights
from .linear import Features, apply, band, with_pairs
from .records import LEVELS, Effectiveness
from .text import Line

FEWEST_WORDS = 30


def segment_features(lines: Sequence[Line]) -> Features:
    lines = list({tuple(line.words): line for line in lines}.values())  # Saying it again earns nothing.
    sizes = np.array([len(line.words) + 2 for line in lines], np.float32)
    vectors = np.stack([line.vector for line in lines])
    mean = np.average(vectors, axis=0, weights=sizes)
    roles = np.stack([line.roles for line in lines])
    features = Features()
    features.terms("word", (word for line in lines for word in line.words), 2)
    features.terms("pair", (term for line in lines for term in with_pairs(line.words)[len(line.words) :]), 2)
    features.numbers(mean, 0.7)
    features.numbers([*roles.mean(axis=0), *np.average(roles, axis=0, weights=sizes)], 2)
    focus = np.linalg.norm(mean) / np.average(np.linalg.norm(vectors, axis=1), weights=sizes)
    turns = np.mean([earlier.speaker != later.speaker for earlier, later in pairwise(lines)] or [0])
    features.numbers([3 * focus, turns, math.log(min(sizes.mean(), 30)), np.mean(sizes <= 5)])
    return features


class EffectivenessModel:
    def __init__(self, weights: Weights) -> None:
        self._weights = weights

    def rate(self, lines: Sequence[Line]) -> Effectiveness | None:
        """None where too little was said."""
        if sum(map(len, {tuple(line.words) for line in lines})) < FEWEST_WORDS:
            return None
        score = round(float(np.clip(apply(self._weights, [segment_features(lines)])[0, 0], 1, 5)), 2)
        return Effectiveness(score=score, level=LEVELS[band(score, self._weights.settings["thresholds"]) or 0])
