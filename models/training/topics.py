"""Trains a topic boundary model, and tunes its rule on `dev`."""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np
from sklearn.linear_model import LogisticRegression

from ..folder import Weights
from ..records import Granularity, Meeting
from ..topics import SCALES, Rule, TopicModel, boundary_features
from .corpora import Labelled
from .fitting import Examples
from .metrics import boundary_errors
from .timing import other_timing

STRENGTH = 0.15
PLAIN_PER_BOUNDARY = 15  # places without a boundary that are drawn for each place with one


def train_topics(train: list[list[Labelled]], dev: list[list[Labelled]], granularity: Granularity) -> Weights:
    """Both splits are given by source, so that a small source is not drowned by a large one."""
    scale = SCALES[granularity]
    random = np.random.default_rng(0)
    train, dev = (
        [[*source, *(Labelled(meeting, other_timing(lines, random)) for meeting, lines in source)] for source in split]
        for split in (train, dev)
    )
    examples = Examples()
    sizes = [sum(len(meeting.segments) for meeting, _ in source) for source in train]
    for source, size in zip(train, sizes, strict=True):
        for meeting, lines in source:
            starts = {segment.first for segment in meeting.segments}
            for index in range(1, len(lines) - 1):
                if index in starts or random.random() < PLAIN_PER_BOUNDARY * len(starts) / len(lines):
                    examples.add(boundary_features(lines, index, scale), index in starts, math.sqrt(max(sizes) / size))
    arrays = examples.fit(LogisticRegression(C=STRENGTH, max_iter=1000))

    model = TopicModel(Weights(arrays, {"threshold": 0, "patience": 0}), granularity)
    scored = [
        [(meeting, [model.odds(lines, index) for index in range(len(lines))]) for meeting, lines in source]
        for source in dev
    ]

    # A source counts by how often its topic turns: `fine` is meant for debates more than for AMI's long sub-topics.
    rates = [np.mean([len(meeting.segments) / len(lines) for meeting, lines in source]) for source in dev]

    def error(rule: Rule) -> float:
        errors = [np.mean([_errors(rule, *meeting) for meeting in source]) for source in scored]
        return float(np.average(errors, weights=np.array(rates)))

    best = min((Rule(scale, step / 4, patience) for step, patience in product(range(-10, 11), (0, 0.5, 1))), key=error)
    return Weights(arrays, {"threshold": best.threshold, "patience": best.patience})


def _errors(rule: Rule, meeting: Meeting, odds: Sequence[float]) -> tuple[float, float]:
    starts = [0]
    for index in range(len(odds)):
        if rule.cuts(odds, index, index - starts[-1]):
            starts.append(index)
    return boundary_errors([segment.first for segment in meeting.segments], starts, len(odds))
