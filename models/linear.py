"""The form that the text models share: a linear function of hashed terms and a few dense values."""

import zlib
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import SupportsFloat

import numpy as np

from .audio import Floats
from .folder import Weights

BUCKETS = 2**16


class Features:
    """One example, built up in groups."""

    def __init__(self) -> None:
        self.buckets: list[int] = []
        self.values: list[float] = []
        self._dense: list[Floats] = []

    def terms(self, group: str, terms: Iterable[object], weight: float = 1.0) -> None:
        """Adds a set of terms as a vector of length `weight`, so that neither their number nor repeats count."""
        buckets = {zlib.crc32(f"{group} {term}".encode()) % BUCKETS for term in terms}
        self.buckets += buckets
        self.values += [weight / max(1, len(buckets)) ** 0.5] * len(buckets)

    def numbers(self, values: np.ndarray | Sequence[SupportsFloat], weight: float = 1.0) -> None:
        self._dense.append(np.asarray(values, np.float32) * np.float32(weight))

    @property
    def dense(self) -> Floats:
        return np.concatenate(self._dense)


def apply(weights: Weights, examples: Sequence[Features]) -> Floats:
    """(examples, outputs)"""
    terms, dense, bias = (weights.arrays[name] for name in ("terms", "dense", "bias"))
    rows = [np.array(e.values, np.float32) @ terms[e.buckets] + e.dense @ dense + bias for e in examples]
    return np.array(rows, np.float32).reshape(len(examples), len(bias))


def with_pairs(words: Sequence[str]) -> list[str]:
    return [*words, *map(" ".join, pairwise(words))]


def openings(words: Sequence[str], longest: int = 3) -> list[str]:
    return [" ".join(words[:count]) for count in range(1, longest + 1)]


def band(value: float | None, edges: Sequence[float]) -> int | None:
    """Which of the ranges between the edges a value falls into."""
    return None if value is None else sum(value > edge for edge in edges)
