"""Trains the effectiveness model."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
from sklearn.linear_model import Ridge

from ..effectiveness import segment_features
from ..folder import Weights
from ..linear import Features, apply
from .corpora import Labelled
from .fitting import Examples

PENALTY = 6.0
THRESHOLDS = [2.5, 3.5]


def train_effectiveness(train: list[list[Labelled]], dev: list[list[Labelled]]) -> Weights:
    examples = Examples()
    for features, score in _rated(train):
        examples.add(features, score)
    arrays = examples.fit(Ridge(PENALTY))
    # Regression pulls scores to the middle. Stretch them until `dev` has as many of each level as its labels do.
    features, scores = zip(*_rated(dev), strict=True)
    shares = [np.mean(np.array(scores) < threshold) for threshold in THRESHOLDS]
    slope, offset = np.polyfit(np.quantile(apply(Weights(arrays, {}), features), shares), THRESHOLDS, 1)
    stretched = {name: array * slope + (offset if name == "bias" else 0) for name, array in arrays.items()}
    return Weights(stretched, {"thresholds": THRESHOLDS})


def _rated(sources: list[list[Labelled]]) -> Iterator[tuple[Features, float]]:
    for meeting, lines in chain(*sources):
        for segment in meeting.segments:
            if segment.effectiveness and segment.effectiveness.score:
                yield segment_features(lines[segment.first : segment.last + 1]), segment.effectiveness.score
