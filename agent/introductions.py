"""Ties the expected names to voices, from people saying who they are."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from rapidfuzz import fuzz

from ..models.language import folded, is_japanese, morphemes, normalise, reading
from ..models.records import Speaker, Utterance

WITHIN = 600  # seconds from the start
_ENGLISH = re.compile(
    r"\b(?:i'm|i am|my name is|my name's|call me) ([\w'-]+(?: [\w'-]+)?)|\b([\w'-]+) here\b[.,!]", re.I
)
_JAPANESE = re.compile(r"([^、。,.!?]{1,20}?)[、, ]?(?:です(?![かよね])|と(?:申|もう)します|と(?:言|い)います)")


class Introductions:
    """A name follows the utterance that gave it, whose speaker is revised as more is heard."""

    def __init__(self, names: Sequence[str]) -> None:
        self._forms = {name: set(_forms(name)) for name in names}
        self._said: dict[str, Utterance] = {}  # by name
        self._named: dict[str, str] = {}  # by speaker

    def hear(self, utterances: Iterable[Utterance]) -> list[Speaker]:
        """Takes new and revised ones, and returns the speakers whose names changed. One with two names gets none."""
        for utterance in utterances if self._forms else ():
            if (utterance.start or 0) < WITHIN and (name := self._name_in(normalise(utterance.text))):
                self._said[name] = utterance if self._said.get(name, utterance).id == utterance.id else self._said[name]
        claims = Counter(utterance.speaker for utterance in self._said.values())
        before, self._named = self._named, {u.speaker: name for name, u in self._said.items() if claims[u.speaker] == 1}
        labels = sorted(before.keys() | self._named.keys())
        return [Speaker(id=s, name=self._named.get(s)) for s in labels if before.get(s) != self._named.get(s)]

    def _name_in(self, text: str) -> str | None:
        """The name with the longest matching form, if there is just one."""
        english = [part for found in _ENGLISH.finditer(text) for part in ((found[1] or found[2]).split(),)]
        heard = {folded("".join(words[:count])) for words in english for count in (1, 2)}
        for found in _JAPANESE.finditer(text):
            words = [word.text for word in morphemes(found[1])]
            heard |= {spell("".join(words[n:])) for n in range(len(words)) for spell in (folded, reading)}
        fits = {
            name: max((len(form) for form in forms for one in heard if fuzz.ratio(form, one) > 85), default=0)
            for name, forms in self._forms.items()
        }
        best = [name for name, fit in fits.items() if fit and fit == max(fits.values())]
        return best[0] if len(best) == 1 else None


def _forms(name: str) -> Iterator[str]:
    """The whole name and its parts, as written and as read."""
    parts = normalise(name).replace(",", " ").split()
    if is_japanese(name) and len(parts) == 1:
        parts = [word.text for word in morphemes(parts[0]) if word.subkind == "固有名詞"]
    for part in (name, *parts):
        yield folded(part)
        if is_japanese(part):
            yield reading(part)
