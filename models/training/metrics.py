"""Scores for labels, ratings and topic boundaries."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import spearmanr
from sklearn.metrics import f1_score


def f1(gold: Sequence[object], found: Sequence[object], average: str = "weighted") -> float:
    return float(f1_score(list(map(str, gold)), list(map(str, found)), average=average))


def rank_correlation(gold: Sequence[float], found: Sequence[float]) -> float:
    return float(np.asarray(spearmanr(gold, found))[0])


def boundary_errors(gold: Sequence[int], found: Sequence[int], count: int) -> tuple[float, float]:
    """Pk and WindowDiff from the segments' first indexes, with a window of half the mean gold segment."""
    window = max(1, min(count - 1, round(count / len(gold) / 2)))
    expected, got = (
        (numbers := np.searchsorted(starts, np.arange(count), "right"))[window:] - numbers[:-window]
        for starts in (gold, found)
    )
    return float(np.mean((expected > 0) != (got > 0))), float(np.mean(expected != got))
