"""Scores for labels, ratings, links and topic boundaries."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from scipy.stats import binomtest, rankdata

RESAMPLES = 1000
FEWEST_GROUPS = 8


def confusion(gold: np.ndarray, found: np.ndarray, classes: int) -> np.ndarray:
    """(gold, found), from the classes' numbers."""
    return np.bincount(gold * classes + found, minlength=classes**2).reshape(classes, classes)


def class_f1(matrix: np.ndarray) -> np.ndarray:
    return 2 * matrix.diagonal() / np.maximum(1, matrix.sum(axis=0) + matrix.sum(axis=1))


def mean_f1(matrix: np.ndarray, *, weighted: bool) -> float:
    """Over the classes that the labels have."""
    support = matrix.sum(axis=1)
    return float(np.average(class_f1(matrix), weights=support if weighted else support > 0))


def link_f1(gold: np.ndarray, found: np.ndarray) -> float:
    """Of links given as ids, where an empty one is no link."""
    return float(2 * ((gold == found) & (gold != "")).sum() / max(1, (gold != "").sum() + (found != "").sum()))


def rank_correlation(gold: np.ndarray, found: np.ndarray) -> float:
    """Spearman's."""
    return float(np.corrcoef(rankdata(gold), rankdata(found))[0, 1]) if np.ptp(gold) and np.ptp(found) else math.nan


def calibration_error(right: np.ndarray, confidence: np.ndarray) -> float:
    """The mean gap between confidence and the share that is right, in three groups of rising confidence."""
    gaps = (confidence - right)[np.argsort(confidence, kind="stable")]
    return float(sum(abs(group.sum()) for group in np.array_split(gaps, 3)) / len(gaps))


def boundary_errors(gold: Sequence[int], found: Sequence[int], count: int) -> tuple[float, float]:
    """Pk and WindowDiff from the segments' first indexes, with a window of half the mean gold segment."""
    window = max(1, min(count - 1, round(count / len(gold) / 2)))
    expected, got = (
        (numbers := np.searchsorted(starts, np.arange(count), "right"))[window:] - numbers[:-window]
        for starts in (gold, found)
    )
    return float(np.mean((expected > 0) != (got > 0))), float(np.mean(expected != got))


def resamples(groups: Sequence[str]) -> list[np.ndarray]:
    """Indexes for the bootstrap. Whole meetings are drawn where there are enough, and else single items."""
    random = np.random.default_rng(0)
    names, numbers = np.unique(groups, return_inverse=True)
    if len(names) < FEWEST_GROUPS:
        return list(random.integers(len(groups), size=(RESAMPLES, len(groups))))
    members = [np.flatnonzero(numbers == number) for number in range(len(names))]
    draws = random.integers(len(names), size=(RESAMPLES, len(names)))
    return [np.concatenate([members[number] for number in draw]) for draw in draws]


def interval(statistic: Callable[[np.ndarray], float], samples: Sequence[np.ndarray]) -> tuple[float, float]:
    """The middle 95%."""
    values = [value for value in map(statistic, samples) if not math.isnan(value)] or [math.nan]
    return float(np.quantile(values, 0.025)), float(np.quantile(values, 0.975))


def mcnemar(only_one: int, only_other: int) -> float:
    """The exact two-sided p, from the numbers of items that only one of two systems has right."""
    return float(binomtest(only_one, only_one + only_other).pvalue) if only_one + only_other else 1.0
