"""The form that the text models share: a linear function of hashed terms and dense values, and a small network.

The network sees only the `context`: values that mean the same in any language and on any subject.
"""

import zlib
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import SupportsFloat

import numpy as np

from .audio import Floats
from .folder import Weights

BUCKETS = 2**16


def bucket(group: str, term: object) -> int:
    return zlib.crc32(f"{group} {term}".encode()) % BUCKETS


class Features:
    """One example, built up in groups."""

    def __init__(self) -> None:
        self.buckets: list[int] = []
        self.values: list[float] = []
        self._dense: list[Floats] = []
        self.context: Floats = np.zeros(0, np.float32)

    def terms(self, group: str, terms: Iterable[object], weight: float = 1.0) -> None:
        """Adds a set of terms as a vector of length `weight`, so that neither their number nor repeats count."""
        buckets = {bucket(group, term) for term in terms}
        self.buckets += buckets
        self.values += [weight / max(1, len(buckets)) ** 0.5] * len(buckets)

    def numbers(self, values: np.ndarray | Sequence[SupportsFloat], weight: float = 1.0) -> None:
        self._dense.append(np.asarray(values, np.float32) * np.float32(weight))

    @property
    def dense(self) -> Floats:
        return np.concatenate([np.zeros(0, np.float32), *self._dense])


def apply(weights: Weights, examples: Sequence[Features]) -> Floats:
    """(examples, outputs). Weights need have neither a part for the context nor a network."""
    arrays = weights.arrays
    rows = [np.array(e.values, np.float32) @ arrays["terms"][e.buckets] + e.dense @ arrays["dense"] for e in examples]
    outputs = np.reshape(rows, (len(examples), len(arrays["bias"]))) + arrays["bias"]
    if "context" in arrays and examples:
        context = np.stack([example.context for example in examples])
        outputs += context @ arrays["context"]
        if "hidden" in arrays:
            outputs += np.tanh(context @ arrays["hidden"] + arrays["hidden_bias"]) @ arrays["from_hidden"]
    return outputs.astype(np.float32)


def unit(vectors: np.ndarray) -> np.ndarray:
    """Scaled to length 1 along the last axis."""
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)


def with_pairs(words: Sequence[str]) -> list[str]:
    return [*words, *map(" ".join, pairwise(words))]


def openings(words: Sequence[str], longest: int = 3) -> list[str]:
    return [" ".join(words[:count]) for count in range(1, longest + 1)]


def band(value: float | None, edges: Sequence[float]) -> int | None:
    """Which of the ranges between the edges a value falls into."""
    return None if value is None else sum(value > edge for edge in edges)
