"""Utterances: final words, cut at sentence ends, pauses and speaker changes."""

from collections.abc import Callable
from itertools import groupby, pairwise
from statistics import fmean

from ..models.language import ends_japanese_sentence, ends_sentence, join_words
from ..models.records import Language, Utterance, Word

PAUSE = 1.0  # seconds
SHORTEST_RUN = 0.9  # Speaker labels are too coarse to cut a sentence for a shorter run of words.
LONGEST = 20.0
PATIENCE = 3.0  # No utterance is closed later than this after its last word became final.


class Cutter:
    def __init__(self, speaker_at: Callable[[float, float], str]) -> None:
        self._speaker_at = speaker_at
        self._words: list[Word] = []
        self._final_at: list[float] = []

    @property
    def is_waiting(self) -> bool:
        """Whether it holds words that are in no utterance yet."""
        return bool(self._words)

    def cut(self, words: list[Word], language: Language, *, now: float, settled: float) -> list[Utterance]:
        """The utterances that are complete, given that no word will come before `settled`."""
        self._words += words
        self._final_at += [now] * len(words)
        utterances = []
        while count := self._first_utterance(language, now, settled):
            taken, self._words, self._final_at = self._words[:count], self._words[count:], self._final_at[count:]
            start, end = taken[0].start, taken[-1].end
            text = join_words((word.text for word in taken), language)
            speaker, audibility = self._speaker_at(start, end), round(fmean(word.confidence for word in taken), 2)
            utterances.append(Utterance(speaker=speaker, start=start, end=end, text=text, audibility=audibility))
        return utterances

    def _first_utterance(self, language: Language, now: float, settled: float) -> int:
        """How many words it has, or 0 while it may go on."""
        count = self._first_sentence(language, now, settled)
        words = self._words[: count or None]
        allowed = [cut for cut in range(1, len(words)) if now - self._final_at[cut - 1] <= PATIENCE]
        if (change := self._speaker_change(words)) is not None:
            near = [cut for cut in allowed if abs(words[cut].start - change) <= 0.6]
            if near:
                return max(near, key=lambda cut: _break_at(words, cut) - 0.3 * abs(words[cut].start - change))
        if words and words[-1].end - words[0].start > LONGEST:
            early = [cut for cut in allowed if LONGEST / 2 <= words[cut - 1].end - words[0].start <= LONGEST]
            return max(early, key=lambda cut: _break_at(words, cut), default=len(words))
        return count

    def _first_sentence(self, language: Language, now: float, settled: float) -> int:
        for count, word in enumerate(self._words, 1):
            following = self._words[count] if count < len(self._words) else None
            if (following.start if following else settled) - word.end >= PAUSE:
                return count
            if ends_sentence(word.text) and not word.text.endswith("..."):  # Those dots mean that it goes on.
                return count
            if following and language == "ja":
                text = join_words((earlier.text for earlier in self._words[max(0, count - 3) : count]), language)
                if ends_japanese_sentence(text, "".join(later.text for later in self._words[count : count + 2])):
                    return count
        return len(self._words) if self._words and now - self._final_at[-1] >= PATIENCE else 0

    def _speaker_change(self, words: list[Word]) -> float | None:
        """The time of the first change between two runs of words that are long enough to trust."""
        runs = [(speaker, list(run)) for speaker, run in groupby(words, lambda w: self._speaker_at(w.start, w.end))]
        long = [(speaker, run) for speaker, run in runs if run[-1].end - run[0].start >= SHORTEST_RUN]
        return next((run[0].start for (earlier, _), (later, run) in pairwise(long) if earlier != later), None)


def _break_at(words: list[Word], cut: int) -> float:
    """How natural a cut before this word is, in seconds of pause."""
    return words[cut].start - words[cut - 1].end + (0 if words[cut - 1].text[-1].isalnum() else 0.3)
