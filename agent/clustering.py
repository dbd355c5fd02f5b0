"""Groups voice embeddings into speakers, and finds how many there are.

It starts with too many groups and merges them while two are alike. Groups are compared by the angle between their
means, in which the noise of single embeddings has averaged out; small groups must lie further apart.
"""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from ..models.audio import Floats
from ..models.voices import WINDOW

MOST_SPEAKERS = 16
SEPARATION = 0.19  # the cosine distance from which two large groups are two people
CHANCE = 4.0  # what a group adds to that, divided by its size
SMALLEST = 3.0  # Sizes are in slots with a full window.
SWITCH = 0.7  # the price of changing speaker, in typical distances from a slot to its speaker


@dataclass(frozen=True)
class Voices:
    vectors: Floats  # (slots, dimensions), of unit length
    windows: np.ndarray  # (slots, 2): the start and end of the audio behind each vector

    @property
    def weights(self) -> np.ndarray:
        """A short window says little of a voice."""
        return np.minimum(1, (self.windows[:, 1] - self.windows[:, 0]) / WINDOW) ** 2

    @property
    def continues(self) -> np.ndarray:
        """Whether each slot's speech goes on from the slot before with hardly a pause."""
        gaps = self.windows[1:, 0] - self.windows[:-1, 1]
        return np.concatenate([[False], (gaps < 0.5) & (np.diff(self.windows[:, 0]) >= 0)])


def cluster(voices: Voices) -> np.ndarray:
    """A label from 0 up for each slot."""
    vectors, weights = voices.vectors, voices.weights
    clear = np.flatnonzero(weights > 0.5)
    if len(clear) < 2 * SMALLEST:
        return np.zeros(len(vectors), int)
    groups = fcluster(linkage(vectors[clear], "ward"), min(MOST_SPEAKERS, len(clear) // 4), "maxclust")
    centres = np.stack([vectors[clear[groups == group]].sum(axis=0) for group in np.unique(groups)])
    while True:
        labels = np.unique(assign(voices, centres), return_inverse=True)[1]
        members = (labels == np.arange(labels.max() + 1)[:, None]) * weights
        sizes, centres = members.sum(axis=1), members @ vectors
        fewer = _merged(centres, sizes)
        if len(fewer) == len(centres):
            return labels
        centres = fewer


def _merged(centres: Floats, sizes: np.ndarray) -> Floats:
    """Drops the groups that are too small, and merges the closest of those too alike, up to a third of them."""
    large = (sizes >= SMALLEST) | (sizes == sizes.max())
    centres, sizes = centres[large], sizes[large]
    for _ in range(max(1, len(centres) // 3)):
        margins = 1 - _unit(centres) @ _unit(centres).T - SEPARATION - CHANCE * (1 / sizes[:, None] + 1 / sizes)
        np.fill_diagonal(margins, np.inf)
        if margins.min() > 0:
            break
        pair = list(np.unravel_index(margins.argmin(), margins.shape))
        centres = np.vstack([np.delete(centres, pair, axis=0), centres[pair].sum(axis=0)])
        sizes = np.append(np.delete(sizes, pair), sizes[pair].sum())
    return centres


def _unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def assign(voices: Voices, centres: Floats) -> np.ndarray:
    """The best centre for each slot, where changing speaker in running speech has a price (Viterbi)."""
    fit = voices.vectors @ _unit(centres).T
    spread = max(1e-6, 1 - float(np.median(fit.max(axis=1))))
    totals = fit * voices.weights[:, None] / spread
    prices = np.where(voices.continues, SWITCH, SWITCH / 4)
    for slot in range(1, len(totals)):
        totals[slot] += np.maximum(totals[slot - 1], totals[slot - 1].max() - prices[slot])
    labels = totals.argmax(axis=1)
    for slot in range(len(totals) - 1, 0, -1):
        if totals[slot - 1, labels[slot]] >= totals[slot - 1, labels[slot - 1]] - prices[slot]:
            labels[slot - 1] = labels[slot]
    return labels
