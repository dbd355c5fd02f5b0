"""Effectiveness: a score from 1 to 5 for a stretch of talk, with the rest of the rubric and what the score rests on."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from .audio import Floats
from .folder import Weights
from .linear import apply, band
from .records import DIMENSIONS, LEVELS, Effectiveness, Evidence
from .segment_features import digest, plain_features, segment_features
from .substance import distinct, telling
from .text import Line

FEWEST_WORDS = 30
LONGEST = 40  # lines. A longer segment gets the mean of its stretches, so that length alone earns nothing.
MOST_EVIDENCE = 3
LEAST_EFFECT = 0.02


def is_too_short(lines: Sequence[Line]) -> bool:
    return sum(len(line.words) for line in distinct(lines)) < FEWEST_WORDS


def stretches(lines: Sequence[Line]) -> list[list[Line]]:
    """The telling lines, in equal parts."""
    kept = telling(lines)
    count = math.ceil(len(kept) / LONGEST)
    return [kept[part * len(kept) // count : (part + 1) * len(kept) // count] for part in range(count)]


def level_chances(score: float | np.ndarray, thresholds: Sequence[float], sharpness: float) -> np.ndarray:
    """(..., levels), by an ordered logit."""
    return np.diff(expit(sharpness * (np.array(thresholds) - np.expand_dims(score, -1))), prepend=0, append=1)


class EffectivenessModel:
    """The weights give effectiveness, reasonableness and the dimensions, in that order."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights

    def rate(self, lines: Sequence[Line], *, final: bool = True) -> Effectiveness:
        """An open segment is rated often, so its evidence is sought in its last stretch alone."""
        if "facets" not in self._weights.arrays:
            return self._rating(apply(self._weights, [plain_features(distinct(lines))])[0, 0])
        settings, parts = self._weights.settings, stretches(lines)
        outputs = [self._outputs(part, without=final or part is parts[-1]) for part in parts]
        mean = np.mean([rows[0] for rows in outputs] or [np.ones(2 + len(DIMENSIONS))], axis=0)
        score, reasonableness = (settings["slope"] * mean[:2] + settings["offset"]) if parts else (1, 1)
        effects = [
            Evidence(utterance=line.id, effect=round(float(settings["slope"] * (rows[0, 0] - without) / len(parts)), 2))
            for part, rows in zip(parts, outputs, strict=True)
            for line, without in zip(part, rows[1:, 0], strict=False)
        ]
        effects.sort(key=lambda evidence: -abs(evidence.effect))
        rating = self._rating(score)
        chances = level_chances(score, settings["thresholds"], settings["sharpness"])
        return rating.but(
            confidence=round(float(chances[LEVELS.index(rating.level or "low")]), 2),
            reasonableness=_within(reasonableness, 5),
            dimensions={name: _within(value, 3) for name, value in zip(DIMENSIONS, mean[2:], strict=True)},
            evidence=[evidence for evidence in effects[:MOST_EVIDENCE] if abs(evidence.effect) >= LEAST_EFFECT],
        )

    def _outputs(self, lines: Sequence[Line], *, without: bool) -> Floats:
        """For all the lines and then, with `without`, for all but each."""
        arrays = self._weights.arrays
        digests = [digest(line, arrays) for line in lines]
        choices = [digests, *(digests[:index] + digests[index + 1 :] for index in range(len(digests) * without))]
        return apply(self._weights, [segment_features(choice, arrays) for choice in choices if choice])

    def _rating(self, score: float) -> Effectiveness:
        score = _within(score, 5)
        return Effectiveness(score=score, level=LEVELS[band(score, self._weights.settings["thresholds"]) or 0])


def _within(value: float, highest: int) -> float:
    return round(float(np.clip(value, 1, highest)), 2)
