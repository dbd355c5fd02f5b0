"""Roles: what an utterance does, from its own words and the utterances before it."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.special import softmax

from .audio import Floats
from .folder import Weights
from .linear import Features, apply, band, openings, with_pairs
from .text import Line, likeness

CONTEXT = 6

# Word classes that both languages have, so that what is learned in one serves the other.
CLASSES = {
    "hedge": r"\b(maybe|perhaps|probably|might|possibly|guess|suppose|not sure|dunno)\b"
    r"|かも|たぶん|多分|気が(する|し)|気も|もしかし|なんとなく|おそらく|かなと|かなって",
    "wh": r"\b(what|why|how|who|where|when|which)\b"
    r"|何|なに|なん(で|だ)|なぜ|どう|どこ|誰|だれ|いつ|どんな|どの|どれ|いくら|いかが",
    "choice": r"\bor\b|それとも|どっち|どちら|あるいは|か、?.+か",
    "asks": r"\?|(?:^|[,.] )(?:(?:so|and|but|well|okay),? )?"
    r"(?:is|are|do|does|did|can|could|should|shall|would|will)(?:n't)?"
    r" (?:we|you|it|that|they|there|this|i|any\w+)\b|(?:か|かな|かね|の|っけ)[。.]?$",
}
_PATTERNS = {name: re.compile(pattern) for name, pattern in CLASSES.items()}


def word_classes(line: Line) -> list[str]:
    return list(_classes(line.text))


@lru_cache(maxsize=4096)
def _classes(text: str) -> tuple[str, ...]:
    return tuple(name for name, pattern in _PATTERNS.items() if pattern.search(text.lower()))


def role_features(lines: Sequence[Line], index: int) -> Features:
    line = lines[index]
    words, classes = line.words, word_classes(line)
    length = band(len(words), (1, 2, 4, 8, 16, 32))
    mark = line.text[-1:].replace("。", ".") if not line.text[-1:].isalnum() else ""
    features = Features()
    features.terms("word", with_pairs(words), 1.5)
    features.terms("first", openings(words))
    features.terms("last", openings(words[::-1], 4))
    features.terms("shape", [f"length {length}", f"mark {mark}", f"classes {classes}", f"{classes} {mark}"], 1.5)
    for name in classes:
        features.terms("class", [name], 0.7)
    features.terms("question", ["?" in line.text])
    features.numbers(line.vector, 0.15)
    for back, earlier in enumerate(reversed(lines[max(0, index - 2) : index])):
        same, asked = earlier.speaker == line.speaker, "asks" in word_classes(earlier)
        gap = band(line.gap_after(earlier), (-2, -0.5, 0, 0.5, 2))
        brief = len(words) <= 2
        situation = [f"{same} {asked}", f"{same} gap {gap}", f"length {band(len(earlier.words), (2, 8, 20))}"]
        features.terms(f"before {back} {brief}", situation, 0.7)
    return features


def role_context(lines: Sequence[Line], index: int) -> Floats:
    """Needs the lines' acts. A "yeah" is a claim or a mere noise by what it follows, and when."""
    line, before = lines[index], lines[max(0, index - CONTEXT) : index][::-1]
    others = [earlier for earlier in before if earlier.speaker != line.speaker]
    floor = next((earlier for earlier in others if len(earlier.words) > 3), None)
    own = next((earlier for earlier in before if earlier.speaker == line.speaker), None)
    values = [*sketch(line), *(0.3 * np.log(line.acts + 0.01)), *(name in word_classes(line) for name in CLASSES)]
    values += [np.mean([len(earlier.words) <= 2 for earlier in before] or [0]), len(others) / CONTEXT]
    for earlier in (before[0] if before else None, floor, own):
        if earlier is None:
            values += [0] * (len(sketch(line)) + 7)
            continue
        gap, steps = line.gap_after(earlier), next(n for n, other in enumerate(before) if other is earlier)
        values += [1, *sketch(earlier), earlier.speaker == line.speaker, 1 / (1 + steps), likeness(line, earlier)]
        values += [gap is not None, math.tanh(gap or 0), math.asinh(gap or 0) / 3]
    return np.array(values, np.float32)


def sketch(line: Line) -> list[float]:
    """What a line does, and how long and how quick it is."""
    size = len(line.words)
    pace = 0 if line.start is None or line.end is None else math.log((line.end - line.start + 0.1) / (0.3 * size + 0.1))
    return [*(2 * line.acts), math.log1p(size) / 2, size <= 2, "?" in line.text, max(-1, min(1, pace))]


def role_examples(acts: Weights, lines: Sequence[Line], first: int = 0) -> list[Features]:
    """For the lines from `first` on, whose acts it sets."""
    examples = [role_features(lines, index) for index in range(first, len(lines))]
    for line, chances in zip(lines[first:], softmax(apply(acts, examples), axis=1), strict=True):
        line.acts = chances
    for index, example in enumerate(examples, first):
        example.context = role_context(lines, index)
    return examples


class RoleModel:
    def __init__(self, weights: Weights, acts: Weights) -> None:
        self._weights, self._acts = weights, acts

    def label(self, lines: Sequence[Line], first: int = 0) -> None:
        """Sets the acts and roles of the lines from `first` on. Those before are context."""
        examples = role_examples(self._acts, lines, first)
        for line, chances in zip(lines[first:], softmax(apply(self._weights, examples), axis=1), strict=True):
            line.roles = chances
