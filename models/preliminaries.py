"""Preliminaries: introductions and handing out roles, which are no discussion yet and get no score."""

from collections.abc import Sequence

import numpy as np

from .folder import Weights
from .linear import Features, apply, with_pairs
from .moves import moves
from .substance import distinct
from .text import Line, meaning


def preliminary_features(lines: Sequence[Line]) -> Features:
    lines = distinct(lines)
    features = Features()
    features.terms("word", (term for line in lines for term in with_pairs(line.words)), 3)
    features.numbers(meaning(lines), 0.7)
    features.numbers(np.average([moves(line.text) for line in lines], 0, [len(line.words) + 1 for line in lines]), 4)
    return features


def are_preliminaries(weights: Weights, lines: Sequence[Line]) -> bool:
    return bool(apply(weights, [preliminary_features(lines)])[0, 0] > 0)
