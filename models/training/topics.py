"""Trains a topic boundary model, and tunes its rule on `dev`."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from ..folder import Weights
from ..records import Granularity, Meeting
from ..topics import Rule, TopicModel, boundary_features
from .copies import other_timing
from .course import Course, Sources
from .fitting import Examples, Recipe, yes_or_no
from .metrics import boundary_errors

RECIPES = {"fine": Recipe(yes_or_no, 1.2, 8, 15, steps=130), "coarse": Recipe(yes_or_no, 1.2, steps=130)}
SCALES = {"fine": {"rivals": 6, "spread": 2}, "coarse": {}}
# In real talk a topic turns over several utterances, so those near a boundary count as a part of one.
NEARNESS = {"fine": (0.55, 0.35, 0.2, 0.1), "coarse": (0.55, 0.4, 0.3, 0.2, 0.1)}
PLAIN_PER_BOUNDARY = 25  # places away from any boundary that are drawn for each boundary
SHARP_WEIGHT = 1.5  # of each of the two copies of a meeting that is not AMI's


def train_topics(course: Course, sources: Sources, granularity: Granularity) -> Weights:
    part = f"topics-{granularity}"
    fresh: dict[str, Any] = {"threshold": 0, "patience": 0, "scale": SCALES[granularity]}
    settings = course.parts[part].settings if course.onward else fresh
    scale, examples = TopicModel(Weights({}, settings), granularity).rule.scale, Examples()
    for number, (source, meeting) in enumerate(course.meetings(sources, f"Topics, {granularity}")):
        read = course.encoder.read(meeting.utterances)
        both = [read, other_timing(read, course.random)]
        copies, nearness, weight = (both, (1,), SHARP_WEIGHT)
        if source == "AMI":
            copies, nearness, weight = [both[number % 4 == 0]], NEARNESS[granularity], 1
        starts = np.array([segment.first for segment in meeting.segments if segment.first])
        drawn = min(1, PLAIN_PER_BOUNDARY * (len(starts) + 1) / len(read))
        for lines, index in product(map(course.labelled, copies), range(1, len(read) - 1)):
            if (distance := int(np.abs(starts - index).min(initial=len(read)))) < len(nearness):
                examples.add(boundary_features(lines, index, scale), [nearness[distance]], weight)
            elif course.random.random() < drawn:
                examples.add(boundary_features(lines, index, scale), [0], weight / drawn)
    return Weights(examples.fit(RECIPES[granularity], course.start(part)), settings)


def tune_topics(course: Course, weights: Weights, dev: Sources, granularity: Granularity) -> Weights:
    """Each source counts the same."""
    model = TopicModel(weights, granularity)
    scored: dict[str, list[tuple[Meeting, list[float]]]] = {}
    for source, meeting in course.meetings(dev, f"Topics, {granularity}, tuning"):
        lines = course.labelled(course.encoder.read(meeting.utterances))
        scored.setdefault(source, []).append((meeting, [model.odds(lines, index) for index in range(len(lines))]))

    def error(rule: Rule) -> float:
        return float(np.mean([np.mean([_errors(rule, *meeting) for meeting in source]) for source in scored.values()]))

    rules = [replace(model.rule, threshold=n / 4, patience=p) for n, p in product(range(-10, 6), (0, 0.25, 0.5))]
    best = min(course.track(rules, f"Topics, {granularity}, threshold"), key=error)
    return Weights(weights.arrays, weights.settings | {"threshold": best.threshold, "patience": best.patience})


def _errors(rule: Rule, meeting: Meeting, odds: Sequence[float]) -> tuple[float, float]:
    starts = [0]
    for index in range(len(odds)):
        if rule.cuts(odds, index, index - starts[-1]):
            starts.append(index)
    return boundary_errors([segment.first for segment in meeting.segments], starts, len(odds))
