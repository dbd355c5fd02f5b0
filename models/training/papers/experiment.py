"""What both experiments share: items in folds, and each system's predictions for them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch

from ...records import Meeting
from ..ami import name_of, series
from ..course import Track
from ..predictions import Fold, Prediction, make_folds
from .setup import Setup

MAJORITY = "Majority class"


class Item(NamedTuple):
    meeting: str
    id: str
    label: str


class Rows(NamedTuple):
    """Indexes of items."""

    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray


class Experiment(NamedTuple):
    task: str
    classes: Sequence[str]
    items: list[Item]
    size: int  # how many systems it has
    systems: Callable[[Rows], Iterator[tuple[str, np.ndarray]]]  # each one's name, and classes for the test rows


def first_series(meetings: list[Meeting], size: Callable[[Meeting], int], items: int | None) -> list[Meeting]:
    """Whole series in a seeded order, until they have so many items."""
    groups = sorted({series(name_of(meeting)) for meeting in meetings})
    chosen: list[Meeting] = []
    for group in np.random.default_rng(0).permutation(groups):
        if items is None or sum(map(size, chosen)) < items:
            chosen += [meeting for meeting in meetings if series(name_of(meeting)) == group]
    return chosen


def run(experiment: Experiment, source: str, setup: Setup, track: Track) -> tuple[list[Prediction], list[Fold]]:
    items, classes = experiment.items, experiment.classes
    folds = make_folds((item.meeting for item in items), setup.folds, setup.repeats, validate=True)
    groups, labels = [series(item.meeting) for item in items], [classes.index(item.label) for item in items]

    def results(fold: Fold) -> Iterator[list[Prediction]]:
        rows = Rows(*(np.flatnonzero(np.isin(groups, names)) for names in fold[:3]))
        torch.manual_seed(1000 * fold.repeat + fold.number)
        majority = np.full(len(rows.test), np.bincount(np.take(labels, rows.train)).argmax())
        about = {"task": experiment.task, "source": source, "kind": "label", "fold": fold.number, "repeat": fold.repeat}
        for system, found in chain([(MAJORITY, majority)], experiment.systems(rows)):
            yield [
                Prediction(
                    system=system, meeting=item.meeting, item=item.id, gold=item.label, found=classes[n], **about
                )
                for item, n in zip((items[row] for row in rows.test.tolist()), map(int, found), strict=True)
            ]

    steps = chain.from_iterable(map(results, folds))
    return [p for _ in track(range(len(folds) * (experiment.size + 1)), experiment.task) for p in next(steps)], folds
