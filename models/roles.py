"""Roles: what an utterance does, from its own words and the two utterances before it."""

import re
from collections.abc import Sequence

from scipy.special import softmax

from .audio import Floats
from .folder import Weights
from .linear import Features, apply, band, openings, with_pairs
from .text import Line

CONTEXT = 2

# Word classes that both languages have, so that what is learned in one serves the other.
_CLASSES = {
    "hedge": r"\b(maybe|perhaps|probably|might|possibly|guess|suppose|not sure|dunno)\b"
    r"|かも|たぶん|多分|気が(する|し)|気も|もしかし|なんとなく|おそらく|かなと|かなって",
    "wh": r"\b(what|why|how|who|where|when|which)\b"
    r"|何|なに|なん(で|だ)|なぜ|どう|どこ|誰|だれ|いつ|どんな|どの|どれ|いくら|いかが",
    "choice": r"\bor\b|それとも|どっち|どちら|あるいは|か、?.+か",
    "asks": r"\?|(?:^|[,.] )(?:(?:so|and|but|well|okay),? )?"
    r"(?:is|are|do|does|did|can|could|should|shall|would|will)(?:n't)?"
    r" (?:we|you|it|that|they|there|this|i|any\w+)\b|(?:か|かな|かね|の|っけ)[。.]?$",
}
_PATTERNS = {name: re.compile(pattern) for name, pattern in _CLASSES.items()}


def word_classes(line: Line) -> list[str]:
    text = line.text.lower()
    return [name for name, pattern in _PATTERNS.items() if pattern.search(text)]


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
    for back, earlier in enumerate(reversed(lines[max(0, index - CONTEXT) : index])):
        same, asked = earlier.speaker == line.speaker, "asks" in word_classes(earlier)
        gap = band(line.gap_after(earlier), (-2, -0.5, 0, 0.5, 2))
        brief = len(words) <= 2
        situation = [f"{same} {asked}", f"{same} gap {gap}", f"length {band(len(earlier.words), (2, 8, 20))}"]
        features.terms(f"before {back} {brief}", situation, 0.7)
    return features


class RoleModel:
    def __init__(self, weights: Weights) -> None:
        self._weights = weights

    def chances(self, lines: Sequence[Line], first: int = 0) -> Floats:
        """(lines from `first` on, roles). The lines before `first` are context."""
        logits = apply(self._weights, [role_features(lines, index) for index in range(first, len(lines))])
        return softmax(logits, axis=1)
