"""What the effectiveness model sees of a stretch of talk: its words, its meaning and how the argument moves."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .audio import Floats
from .linear import Features, bucket, unit, with_pairs
from .moves import moves
from .roles import CLASSES, word_classes
from .text import Line


class Digest(NamedTuple):
    """One line's part, worked out once, since a stretch is scored again without each of its lines."""

    speaker: str
    size: int  # different words
    buckets: np.ndarray
    direction: Floats
    meaning: Floats
    marks: Floats


def term_buckets(line: Line) -> np.ndarray:
    return _buckets(tuple(line.words))


@lru_cache(maxsize=4096)
def _buckets(words: tuple[str, ...]) -> np.ndarray:
    return np.array([bucket("word", term) for term in with_pairs(words)], int)


def digest(line: Line, arrays: Mapping[str, np.ndarray]) -> Digest:
    """`facets` are fixed random directions. What stands out along one is not cancelled in a mean over lines."""
    direction = unit(line.vector)
    meaning = np.concatenate([0.55 * line.vector, np.maximum(0, direction @ arrays["facets"])])
    classes = word_classes(line)
    marks = np.array([*moves(line.text), *(name in classes for name in CLASSES)], np.float32)
    return Digest(line.speaker, len(set(line.words)), term_buckets(line), direction, meaning, marks)


def segment_features(digests: Sequence[Digest], arrays: Mapping[str, np.ndarray]) -> Features:
    """`rarity` weighs each term by how few segments of the training data have it."""
    speakers, sizes, buckets, directions, meanings, marks = zip(*digests, strict=True)
    sizes, directions, marks = np.array(sizes, np.float32), np.stack(directions), np.stack(marks)
    shares = sizes / sizes.sum()
    features = Features()
    present = np.unique(np.concatenate(buckets))
    rarity = arrays["rarity"][present]
    features.buckets, features.values = present.tolist(), (2.8 * rarity / np.linalg.norm(rarity)).tolist()
    features.numbers(shares @ np.stack(meanings))
    counts = marks.sum(axis=0)
    features.numbers([*np.sqrt(20 * counts / (sizes.sum() + 20)), *(0.5 * np.log1p(counts))], 0.5)
    features.numbers(_uptake(np.array(speakers), shares, directions), 0.8)
    features.numbers([math.log(min(sizes.mean(), 30)), math.log(min(sizes.sum(), 300))], 0.5)
    return features


def _uptake(speakers: np.ndarray, shares: Floats, directions: Floats) -> list[float]:
    """Whether the talk keeps to one matter, is shared out, and takes up what another speaker has just said."""
    back = np.subtract.outer(steps := np.arange(len(shares)), steps)
    others = speakers[:, None] != speakers
    taken_up = np.where(others & (back > 0) & (back <= 4), directions @ directions.T, 0).max(axis=1)
    own_share = ~others @ shares
    focus, changes = np.linalg.norm(shares @ directions), others.diagonal(1).sum() / len(shares)
    return [3 * float(focus), 3 * taken_up @ shares, taken_up.max(), changes, own_share.max(), own_share @ shares]


def plain_features(lines: Sequence[Line]) -> Features:
    """For the weights of version 0.1, which have neither facets nor rarity."""
    sizes = np.array([len(line.words) + 2 for line in lines], np.float32)
    vectors = np.stack([line.vector for line in lines])
    mean = np.average(vectors, axis=0, weights=sizes)
    roles = np.stack([line.roles for line in lines])
    features = Features()
    features.terms("word", (word for line in lines for word in line.words), 2)
    features.terms("pair", (term for line in lines for term in with_pairs(line.words)[len(line.words) :]), 2)
    features.numbers(mean, 0.7)
    features.numbers([*roles.mean(axis=0), *np.average(roles, axis=0, weights=sizes)], 2)
    focus = np.linalg.norm(mean) / np.average(np.linalg.norm(vectors, axis=1), weights=sizes)
    turns = np.mean([earlier.speaker != later.speaker for earlier, later in pairwise(lines)] or [0])
    features.numbers([3 * focus, turns, math.log(min(sizes.mean(), 30)), np.mean(sizes <= 5)])
    return features
