"""Groups voice embeddings into speakers, and finds how many there are.

It starts with too many groups and merges them while two are alike. The distance between two groups' means is measured
against the scatter of slots within a group, so that one rule suits any embedder; small groups must lie further apart.
"""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from ..models.audio import Floats
from ..models.linear import unit

MOST_SPEAKERS = 16
SEPARATION = 0.35  # the squared distance, over the scatter, from which two large groups are two people
CHANCE = 12.5  # what a group adds to that, divided by its size
SMALLEST = 3.0  # Sizes are in slots with a full window.


@dataclass(frozen=True)
class Voices:
    vectors: Floats  # (slots, dimensions), of unit length
    weights: np.ndarray  # how much each vector says of its voice, up to 1
    prices: np.ndarray  # of another speaker than in the slot before


def cluster(voices: Voices, stated: int | None = None, *, complete: bool = False) -> np.ndarray:
    """A label from 0 up for each slot.

    There are never more speakers than `stated`. As some may not have spoken yet, there can be fewer until the meeting
    is `complete`.
    """
    vectors, weights = voices.vectors, voices.weights
    clear = np.flatnonzero(weights > 0.5)
    if len(clear) < 2 * SMALLEST:
        return np.zeros(len(vectors), int)
    most, fewest = stated or MOST_SPEAKERS, stated if stated and complete else 1
    groups = fcluster(linkage(vectors[clear], "ward"), min(most + 8, MOST_SPEAKERS + 4, len(clear) // 4), "maxclust")
    centres = np.stack([vectors[clear[groups == group]].sum(axis=0) for group in np.unique(groups)])
    while True:
        labels = np.unique(assign(voices, centres), return_inverse=True)[1]
        members = (labels == np.arange(labels.max() + 1)[:, None]) * weights
        sizes, centres = members.sum(axis=1), members @ vectors
        fewer = _merged(centres, sizes, fewest, most)
        if len(fewer) == len(centres):
            return labels
        centres = fewer


def _merged(centres: Floats, sizes: np.ndarray, fewest: int, most: int) -> Floats:
    """Drops the groups that are too small, and merges the closest of those too alike, up to a third of them.

    `centres` are the weighted sums of the groups' vectors.
    """
    large = (sizes >= SMALLEST) | (np.argsort(np.argsort(-sizes)) < fewest)
    centres, sizes = centres[large], sizes[large]
    for _ in range(min(max(1, len(centres) // 3), len(centres) - fewest)):
        means = centres / sizes[:, None]
        scatter = max(1e-3, 1 - np.average((means**2).sum(axis=1), weights=sizes))
        distances = ((means[:, None] - means) ** 2).sum(axis=2) / scatter
        margins = distances - SEPARATION - CHANCE * (1 / sizes[:, None] + 1 / sizes)
        np.fill_diagonal(margins, np.inf)
        if margins.min() > 0 and len(centres) <= most:
            break
        pair = list(np.unravel_index(margins.argmin(), margins.shape))
        centres = np.vstack([np.delete(centres, pair, axis=0), centres[pair].sum(axis=0)])
        sizes = np.append(np.delete(sizes, pair), sizes[pair].sum())
    return centres


def assign(voices: Voices, centres: Floats) -> np.ndarray:
    """The best centre for each slot, where changing speaker in running speech has a price (Viterbi)."""
    fit = voices.vectors @ unit(centres).T
    spread = max(1e-6, 1 - float(np.median(fit.max(axis=1))))
    totals = fit * voices.weights[:, None] / spread
    prices = voices.prices
    for slot in range(1, len(totals)):
        totals[slot] += np.maximum(totals[slot - 1], totals[slot - 1].max() - prices[slot])
    labels = totals.argmax(axis=1)
    for slot in range(len(totals) - 1, 0, -1):
        if totals[slot - 1, labels[slot]] >= totals[slot - 1, labels[slot - 1]] - prices[slot]:
            labels[slot - 1] = labels[slot]
    return labels
