"""Topic boundaries: how likely a new topic starts at an utterance, and when that is enough."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .folder import Weights
from .linear import Features, apply, band, openings, with_pairs
from .records import Granularity
from .roles import sketch
from .text import Line, meaning


@dataclass(frozen=True)
class Scale:
    """All in utterances. A boundary is settled `ahead + rivals` utterances after it."""

    behind: int
    ahead: int
    rivals: int  # A boundary must beat this many places on each side.
    spread: int  # So many of those add their odds to it, since a slow turn shows over several utterances.
    shortest: int
    typical: int
    longest: int


# The settings of a model's weights may change these.
SCALES: dict[Granularity, Scale] = {
    "fine": Scale(behind=24, ahead=8, rivals=3, spread=0, shortest=7, typical=18, longest=200),
    "coarse": Scale(behind=48, ahead=12, rivals=8, spread=4, shortest=20, typical=100, longest=800),
}


@dataclass(frozen=True)
class Rule:
    scale: Scale
    threshold: float
    patience: float  # how quickly the threshold falls as a segment grows

    def cuts(self, odds: Sequence[float], index: int, length: int) -> bool:
        """Whether a segment of `length` utterances ends before the one whose odds are at `index`."""
        if length < self.scale.shortest:
            return False
        if length >= self.scale.longest:
            return True
        rivals, allies = (odds[max(0, index - n) : index + n + 1] for n in (self.scale.rivals, self.scale.spread))
        needed = self.threshold - self.patience * math.log(length / self.scale.typical)
        return odds[index] >= max(rivals) and bool(np.logaddexp.reduce(allies) >= needed)


def boundary_features(lines: Sequence[Line], index: int, scale: Scale) -> Features:
    """For a boundary between the lines at `index - 1` and `index`."""
    before, after = lines[max(0, index - scale.behind) : index], lines[index : index + scale.ahead]
    line, previous = after[0], before[-1]
    features = Features()
    features.terms("first", openings(line.words))
    features.terms("word", with_pairs(line.words))
    features.terms("next", (term for later in after[1:4] for term in with_pairs(later.words)))
    features.terms("previous", (term for earlier in before[-3:] for term in with_pairs(earlier.words)))
    features.terms("previous first", openings(previous.words, 2), 0.5)
    pause = band(line.gap_after(previous), (-0.01, 0.3, 1, 2, 4, 8))
    features.terms("pause", [pause, f"{pause} {line.speaker == previous.speaker}"])
    features.numbers(line.vector, 0.1)
    features.numbers(meaning(after[:4]), 0.1)
    features.numbers(meaning(before[-3:]), 0.1)
    for near in (before[-2:][0], previous, line, after[:2][-1]):
        features.numbers([*near.roles, math.log1p(len(near.words)) / 2])
    cohesion, turns = 2 * np.array(_cohesion(before, after)), _turn_taking(before, after)
    features.numbers([*cohesion, *turns])
    features.context = np.array([*cohesion, *turns, *_surroundings(before, after)], np.float32)
    return features


def _surroundings(before: Sequence[Line], after: Sequence[Line]) -> list[float]:
    """What is being done on each side, and the silences between."""
    near = [*before[-6:], *after[:6]]
    cut = len(before[-6:])
    values = [value for step in (-2, -1, 0, 1) for value in sketch(near[min(max(0, cut + step), len(near) - 1)])]
    for side in (before, before[-6:], after[:4], after):
        sizes = np.array([len(line.words) for line in side])
        values += [*(3 * np.mean([line.acts for line in side], axis=0)), math.log1p(sizes.mean()), np.mean(sizes <= 2)]
    silences, end = [], near[0].end or 0
    for line in near:
        silences.append(math.log1p(max(0, (line.start or 0) - end)))
        end = max(end, line.end or 0)
    values += [silences[cut], max(silences[:cut]), max(silences[cut:]), sum(silences) / 3, after[0].start is None]
    earlier, later = ({w for line in side for w in line.words if _is_content(w)} for side in (before, after))
    return [*values, 2 * len(later - earlier) / (len(later) + 1), len(before) < 12]


def _cohesion(before: Sequence[Line], after: Sequence[Line]) -> list[float]:
    """How alike the two sides are, in meaning and in words, once what the whole stretch shares is taken away."""
    lines, cut = [*before, *after], len(before)
    weights = np.array([min(len(line.words), 12) ** 2 + 1 for line in lines], np.float32) / 145
    vectors = np.stack([line.vector for line in lines])
    vectors = vectors - np.average(vectors, axis=0, weights=weights)
    vectors *= weights[:, None] / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6)
    alike = vectors @ vectors.T
    np.fill_diagonal(alike, 0)
    values: list[float] = []
    for width in (2, 4, 8, 16):
        left, right = slice(max(0, cut - width), cut), slice(cut, cut + width)
        sums = vectors[left].sum(axis=0), vectors[right].sum(axis=0)
        values += [sums[0] @ sums[1] / (np.linalg.norm(sums[0]) * np.linalg.norm(sums[1]) + 1e-6)]
        values += [alike[left, right].max(), alike[left, left].mean() * 3, alike[right, right].mean() * 3]
        earlier = {word for line in lines[left] for word in line.words if _is_content(word)}
        later = {word for line in lines[right] for word in line.words if _is_content(word)}
        values += [3 * len(earlier & later) / math.sqrt((len(earlier) + 1) * (len(later) + 1))]
    for near in range(cut - 2, cut + 2):  # Does each line near the cut belong with what precedes it, or what follows?
        row = alike[min(max(near, 0), len(lines) - 1)]
        for side in (row[max(0, cut - 6) : cut], row[cut : cut + 6]):
            values += [side.max(), side.mean() * 3]
    return values


def _is_content(word: str) -> bool:
    return len(word) > 4 if word.isascii() else any(character >= "ァ" for character in word)


def _turn_taking(before: Sequence[Line], after: Sequence[Line]) -> list[float]:
    def shares(lines: Sequence[Line]) -> dict[str, float]:
        counts = dict.fromkeys((line.speaker for line in lines), 0.0)
        total = sum(len(line.words) for line in lines) + 1
        for line in lines:
            counts[line.speaker] += len(line.words) / total
        return counts

    earlier, later, opener = shares(before), shares(after), after[0].speaker
    kept = sum(min(share, later.get(speaker, 0)) for speaker, share in earlier.items())
    lengths = [math.log1p(np.mean([len(line.words) for line in side])) for side in (before[-5:], after[:5], after)]
    return [kept, earlier.get(opener, 0), later[opener], max(earlier.values()), max(later.values()), *lengths]


class TopicModel:
    def __init__(self, weights: Weights, granularity: Granularity) -> None:
        self._weights = weights
        scale = replace(SCALES[granularity], **weights.settings.get("scale", {}))
        self.rule = Rule(scale, weights.settings["threshold"], weights.settings["patience"])

    def odds(self, lines: Sequence[Line], index: int) -> float:
        """The log odds that a topic starts at `index`. Too near either end, none can."""
        if index < 1 or len(lines) - index < min(self.rule.scale.ahead, self.rule.scale.shortest):
            return -math.inf
        return float(apply(self._weights, [boundary_features(lines, index, self.rule.scale)])[0, 0])
