"""Titles: the phrases of a segment that recur, lie close to its meaning, and did not fill the segments before it."""

import math
from collections import Counter, deque

import numpy as np

from ..models.language import is_japanese
from ..models.phrases import subject_phrases
from ..models.text import Line, TextEncoder, meaning

CANDIDATES = 12
PHRASES = 2


class Titler:
    def __init__(self, encoder: TextEncoder) -> None:
        self._encoder = encoder
        self._earlier: deque[set[str]] = deque(maxlen=8)

    def title(self, lines: list[Line], *, final: bool) -> str:
        counts = Counter(phrase for line in lines for phrase in dict.fromkeys(subject_phrases(line.text)))
        weights = {
            phrase: math.sqrt(count / (1 + sum(phrase in earlier for earlier in self._earlier)))
            * (1 if " " not in phrase else 1.2 if count > 1 else 0.6)
            for phrase, count in counts.items()
        }
        if final:
            self._earlier.append(set(counts))
        if not counts:
            return max((line.text for line in lines), key=len)[:30]
        candidates = sorted(weights, key=lambda phrase: (-weights[phrase], -len(phrase)))[:CANDIDATES]
        vectors = np.stack(self._encoder.encode(candidates))
        closeness = vectors @ (centre := meaning(lines)) / np.linalg.norm(vectors, axis=1) / np.linalg.norm(centre)
        chosen: list[str] = []
        for index in np.argsort(-(closeness + 0.5) * [weights[phrase] for phrase in candidates], kind="stable"):
            if len(chosen) < PHRASES and not any(_overlap(candidates[index], phrase) for phrase in chosen):
                chosen.append(candidates[index])
        return ("・" if is_japanese("".join(chosen)) else ", ").join(chosen)


def _overlap(one: str, other: str) -> bool:
    return any(a in b or b in a for a in one.split() for b in other.split())
