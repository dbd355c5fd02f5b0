"""Titles: the phrases of a segment that lie close to its meaning, come early or often, and are new."""

import math
from collections import Counter, deque

import numpy as np

from ..models.language import is_japanese
from ..models.linear import unit
from ..models.phrases import subject_phrases
from ..models.text import Line, TextEncoder, meaning

CANDIDATES = 16
PHRASES = 2
_EMPTY_TALK = ("well", "そうですね")


class Titler:
    def __init__(self, encoder: TextEncoder) -> None:
        self._encoder = encoder
        self._earlier: deque[set[str]] = deque(maxlen=8)
        self._vectors: dict[str, np.ndarray] = {}  # of the open segment's candidates

    def title(self, lines: list[Line], *, final: bool) -> str:
        said = [dict.fromkeys(subject_phrases(line.text)) for line in lines]
        counts = Counter(phrase for phrases in said for phrase in phrases)
        first = {phrase: index for index, phrases in reversed([*enumerate(said)]) for phrase in phrases}
        # The weights were fitted to the titles of the written discussions.
        weights = {
            phrase: 0.06 * math.log(count / (1 + sum(phrase in earlier for earlier in self._earlier) / 2))
            + 0.13 / (1 + first[phrase] / 3)
            for phrase, count in counts.items()
        }
        if final:
            self._earlier.append(set(counts))
        if not counts:
            return max((line.text for line in lines), key=len)[:30]
        candidates = sorted(weights, key=lambda phrase: -weights[phrase])[:CANDIDATES]
        wanted = [*candidates, *_EMPTY_TALK]
        new = [phrase for phrase in wanted if phrase not in self._vectors]
        known = self._vectors | dict(zip(new, self._encoder.encode(new), strict=True))
        self._vectors = {} if final else {phrase: known[phrase] for phrase in wanted}
        vectors = unit(np.stack([known[phrase] for phrase in wanted]))
        vectors, empty = vectors[: len(candidates)], vectors[len(candidates) :]
        aim = 0.65 * unit(meaning(lines)) + 0.4 * unit(vectors.mean(axis=0)) - 0.3 * unit(empty.mean(axis=0))
        chosen: list[str] = []
        for index in np.argsort(-vectors @ aim - [weights[phrase] for phrase in candidates], kind="stable"):
            if len(chosen) < PHRASES and not any(_overlap(candidates[index], phrase) for phrase in chosen):
                chosen.append(candidates[index])
        return ("・" if is_japanese("".join(chosen)) else ", ").join(chosen)


def _overlap(one: str, other: str) -> bool:
    return any(a in b or b in a for a in one.split() for b in other.split())
