"""Turns predictions into figures, each with its interval and the best trivial baseline."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from statistics import mode
from typing import Any, NamedTuple

import numpy as np

from ..records import LEVELS, ROLES
from .metrics import (
    boundary_errors,
    calibration_error,
    class_f1,
    confusion,
    interval,
    link_f1,
    mean_f1,
    rank_correlation,
    resamples,
)
from .predictions import Prediction

Statistic = Callable[[np.ndarray], float]  # of the items with those indexes
_ERRORS = ("Pk", "WindowDiff", "calibration error")


class Score(NamedTuple):
    measure: str
    value: float
    interval: tuple[float, float]
    trivial: float
    baseline: str


def by_table(predictions: Iterable[Prediction]) -> list[list[Prediction]]:
    """Those that are scored together."""
    tables: dict[tuple[str, ...], list[Prediction]] = {}
    for p in predictions:
        tables.setdefault((p.task, p.source, p.kind, p.system), []).append(p)
    return list(tables.values())


def scores(table: Sequence[Prediction]) -> Iterator[Score]:
    kind, gold, everything = table[0].kind, [p.gold for p in table], np.arange(len(table))
    trivial = {name: [p.baselines[name] for p in table] for name in table[0].baselines}
    trivial |= {"commonest label": [mode(gold)] * len(gold)} if kind == "label" else {}
    baselines = {name: _measures(kind, gold, found) for name, found in trivial.items()}
    samples = resamples([p.meeting for p in table])
    for measure, statistic in _measures(kind, gold, [p.found for p in table]).items():
        rivals = [(measures[measure](everything), name) for name, measures in baselines.items()]
        best = (min if measure in _ERRORS else max)(rivals, default=(np.nan, ""))
        yield Score(measure, statistic(everything), interval(statistic, samples), *best)


def label_matrix(table: Sequence[Prediction]) -> tuple[list[str], np.ndarray]:
    labels, *numbers = _as_numbers([p.gold for p in table], [p.found for p in table])
    return labels, confusion(numbers[0], numbers[1], len(labels))


def _as_numbers(gold: Sequence[str], found: Sequence[str]) -> tuple[list[str], np.ndarray, np.ndarray]:
    present = {*gold, *found}
    labels = [label for label in dict.fromkeys([*ROLES, *LEVELS, *sorted(present)]) if label in present]
    return labels, np.array(list(map(labels.index, gold))), np.array(list(map(labels.index, found)))


def _measures(kind: str, gold: Sequence[Any], found: Sequence[Any]) -> dict[str, Statistic]:
    if kind == "boundaries":
        errors = np.array([boundary_errors(a[:-1], b[:-1], a[-1]) for a, b in zip(gold, found, strict=True)])
        return {"Pk": lambda rows: errors[rows, 0].mean(), "WindowDiff": lambda rows: errors[rows, 1].mean()}
    if kind == "label":
        labels, expected, got = _as_numbers(gold, found)

        def matrix(rows: np.ndarray) -> np.ndarray:
            return confusion(expected[rows], got[rows], len(labels))

        measures: dict[str, Statistic] = {
            "weighted F1": lambda rows: mean_f1(matrix(rows), weighted=True),
            "macro F1": lambda rows: mean_f1(matrix(rows), weighted=False),
        }
        for label in filter(gold.__contains__, labels):
            measures[f"F1 on {label}"] = lambda rows, n=labels.index(label): class_f1(matrix(rows))[n]  # noqa: B008
        return measures
    name, function = {
        "number": ("Spearman", rank_correlation),
        "link": ("F1", link_f1),
        "chance": ("calibration error", calibration_error),
    }[kind]
    one, other = np.array(gold), np.array(found)
    return {name: lambda rows: function(one[rows], other[rows])}
