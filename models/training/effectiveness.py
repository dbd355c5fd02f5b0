"""Trains the effectiveness model, and the one that knows preliminaries."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar
from sklearn.model_selection import GroupKFold

from ..effectiveness import level_chances, stretches
from ..folder import Weights
from ..linear import BUCKETS, apply
from ..preliminaries import preliminary_features
from ..records import DIMENSIONS, THRESHOLDS, Effectiveness, Segment
from ..segment_features import digest, segment_features, term_buckets
from ..text import Line
from .ami import name_of, series
from .augment.origin import Origin, may_teach, origin_of, whole
from .copies import as_heard
from .course import Course, Sources
from .fitting import Arrays, Examples, Recipe, squared, yes_or_no
from .rated import score_of

RECIPE = Recipe(squared, 5, steps=80)
PRELIMINARY_RECIPE = Recipe(yes_or_no, 3, steps=80)
FACETS, FACET_SCALE = 1024, 0.17
FOLDS = 5
FEWEST_TO_CALIBRATE = 30  # segments


class _Stretch(NamedTuple):
    lines: list[Line]
    target: list[float]
    weight: float
    group: str
    is_copy: bool
    whole: str
    origin: Origin | None


def train_effectiveness(course: Course, sources: Sources) -> Weights:
    rated = list(_rated(course, sources))
    start = course.start("effectiveness")
    fixed = {name: start[name] for name in ("facets", "rarity")} if start else _fixed_arrays(rated)
    start = start and {name: array for name, array in start.items() if name not in fixed}
    examples = Examples()
    for stretch in rated:
        examples.add(segment_features([digest(line, fixed) for line in stretch.lines], fixed), *stretch[1:3])
    plain = {"thresholds": THRESHOLDS, "slope": 1, "offset": 0, "sharpness": 2}
    settings = course.parts["effectiveness"].settings if start else plain
    originals = np.array([not stretch.is_copy and not stretch.origin for stretch in rated])
    if originals.sum() >= FEWEST_TO_CALIBRATE and (folds := list(_folds(rated))):
        found = np.zeros(len(rated))
        for learn, held in course.track(folds, "Effectiveness, calibrating"):
            weights = Weights(examples.subset(learn).fit(RECIPE, start), {})
            found[held] = apply(weights, examples.subset(held).features)[:, 0]
        settings = settings | _calibration(np.array(examples.targets)[originals, 0], found[originals])
    return Weights(examples.fit(RECIPE, start) | fixed, settings)


def train_preliminaries(course: Course, sources: Sources) -> Weights:
    """Also on each segment's first lines, as it stands while it is open."""
    examples = Examples()
    for _, meeting in course.meetings(sources, "Preliminaries"):
        lines = course.encoder.read(meeting.utterances)
        for segment in meeting.segments:
            if (preliminary := segment.unscored == "preliminaries") or segment.effectiveness:
                part = _of(segment, lines)
                for choice in (part, part[:6], part[1::2]) if preliminary else (part, part[:6]):
                    if choice:
                        examples.add(preliminary_features(choice), [preliminary], 7 if preliminary else 0.5)
    return Weights(examples.fit(PRELIMINARY_RECIPE, course.start("preliminaries")), {})


def _folds(rated: Sequence[_Stretch]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The rows to learn from, and those held out. Generated ones are never held out."""
    real = np.flatnonzero([not stretch.origin for stretch in rated])
    groups = [rated[row].group for row in real.tolist()]
    if (count := min(FOLDS, len(set(groups)))) > 1:
        for learn, held in GroupKFold(count).split(real, groups=groups):
            wholes = ([rated[row].whole for row in real[side].tolist()] for side in (learn, held))
            yield np.r_[real[learn], np.flatnonzero(may_teach((s.origin for s in rated), *wholes))], real[held]


def _rated(course: Course, sources: Sources) -> Iterator[_Stretch]:
    for _, meeting in course.meetings(sources, "Effectiveness"):
        heard = [as_heard(utterance, course.random) for utterance in meeting.utterances]
        group, about = series(name_of(meeting)), (whole(meeting), origin_of(meeting))
        for is_copy, lines in enumerate(map(course.encoder.read, (meeting.utterances, heard))):
            for segment in meeting.segments:
                if target := _target(segment.effectiveness):
                    parts = stretches(_of(segment, lines))
                    yield from (
                        _Stretch(part, target, 0.5 / len(parts), group, bool(is_copy), *about) for part in parts
                    )


def _of(segment: Segment, lines: list[Line]) -> list[Line]:
    return lines[segment.first : segment.last + 1]


def _target(rating: Effectiveness | None) -> list[float] | None:
    """What was not rated is not a number."""
    score = score_of(rating)
    if not rating or not score:
        return None
    dimensions = [(rating.dimensions or {}).get(name, math.nan) for name in DIMENSIONS]
    return [score, rating.reasonableness or math.nan, *dimensions]


def _fixed_arrays(rated: Sequence[_Stretch]) -> Arrays:
    having = np.zeros(BUCKETS)
    for stretch in rated:
        having[np.concatenate([term_buckets(line) for line in stretch.lines])] += 1
    facets = np.random.default_rng(0).normal(0, FACET_SCALE, (len(rated[0].lines[0].vector), FACETS))
    rarity = 1 + np.log((len(rated) + 1) / (having + 1))
    return {"rarity": rarity.astype(np.float32), "facets": facets.astype(np.float32)}


def _calibration(gold: np.ndarray, found: np.ndarray) -> dict[str, float]:
    """Regression pulls scores to the middle. Stretches those of unseen meetings to the labels' spread, within reason,
    and finds how sure a level is at each distance from the thresholds."""
    slope = float(np.clip(gold.std() / (found.std() + 1e-6), 1, 1.6))
    offset = float(gold.mean() - slope * found.mean())
    levels = np.arange(len(gold)), np.searchsorted(THRESHOLDS, gold)

    def surprise(sharpness: float) -> float:
        return -np.log(level_chances(slope * found + offset, THRESHOLDS, sharpness)[levels] + 1e-9).mean()

    best = minimize_scalar(surprise, bounds=(0.2, 6))
    return {"slope": slope, "offset": offset, "sharpness": float(best.x)}  # pyright: ignore[reportAttributeAccessIssue]
