"""Words near the edge of the audio: which of them can be final, and what holds when they are decoded again."""

from ..models.language import ends_sentence, letters
from ..models.records import Word

HOLD = 0.7  # Words that end fewer seconds before the edge stay provisional.
SURE, SURE_HOLD = 0.85, 0.3  # The same for words with so much confidence, which another decode would only put at risk.
LIKELY, SHORTEST = 0.7, 0.25  # the confidence and the seconds that a word needs in order to be put back
GUESSED = 0.35  # A word with less confidence counts as none.


def count_ripe(words: list[Word], edge: float) -> int:
    """How many are final, where the audio ends in mid-speech. The last may be cut short, or lack its mark."""
    for count, word in enumerate(words):
        sure = word.confidence >= SURE
        if count == len(words) - 1:
            return count + (sure and ends_sentence(word.text) and word.end <= edge - HOLD)
        if word.end > edge - (SURE_HOLD if sure else HOLD):
            return count
    return 0


def displaced(words: list[Word], provisional: list[Word], edge: float) -> bool:
    """Whether a decode opens with a mere guess, where the last one heard another word whole before its edge."""
    if not words or not provisional:
        return False
    new, old = words[0], provisional[0]
    whole = old.end <= edge - SURE_HOLD
    return whole and new.confidence < GUESSED <= old.confidence and letters(new.text) != letters(old.text)


def restored(words: list[Word], provisional: list[Word]) -> list[Word]:
    """Puts back the provisional words that a new decode has passed over, and has not replaced or merely moved."""
    for old in provisional:
        replaced = any(word.start < old.end and old.start < word.end for word in words)
        if replaced or old.confidence < LIKELY or old.end - old.start < SHORTEST:
            continue
        place, text = sum(word.end <= old.start for word in words), letters(old.text)
        beside = [letters(word.text) for word in words[max(0, place - 1) : place + 1]]
        if not any(text in other or other in text for other in beside):
            words = [*words[:place], old, *words[place:]]
    return words
