"""Words: when to decode, and which words are final.

Audio that is not yet settled is decoded at each pause, and every 1.5 s of unbroken talk. Words that end near the
edge of the audio stay provisional and are decoded again. A backlog, such as a recording, is cut at its pauses
and decoded in batches.
"""

from dataclasses import replace
from enum import Enum, auto
from itertools import pairwise

from ..models.language import join_words
from ..models.records import Language, Word
from ..models.words import Clip, Recogniser
from .activity import STEP, Activity, Span
from .provisional import GUESSED, count_ripe, displaced, restored

INTERVAL = 1.5  # seconds of new audio between decodes
PAUSE = 0.45
MARGIN = 0.25  # audio kept around speech
OVERLAP = 2.0  # Final words this recent are heard again, as context for the new ones.
SKIPPED = 0.8  # so much speech without a word is decoded again
REPLY = 0.45  # the same for speech that stands alone between pauses
FRINGE = 1.0  # Words that lie so near the start or end of such talk are decoded again with it.
UNSURE = 0.5  # Words beside that speech with less confidence are decoded again with it.
SHORTEST_CLIP, LONGEST_CLIP = 3.0, 12.0  # in a backlog. Shorter ones lack context, and Whisper skips in longer ones.
SURE_OF_LANGUAGE = 30.0  # log odds times seconds of speech


class Supply(Enum):
    """What follows the audio heard so far."""

    WAITING = auto()  # More is there already, so nobody needs its last words early.
    LIVE = auto()
    STOPPED = auto()  # Nothing, at least for now.


class Transcriber:
    def __init__(
        self, recogniser: Recogniser, activity: Activity, language: Language | None, terms: tuple[str, ...] = ()
    ) -> None:
        self._terms = terms
        self._recogniser = recogniser
        self._activity = activity
        self.language: Language = language or "en"
        self._odds: float | None = None if language else 0.0  # for Japanese; None once the language is settled
        self.settled = 0.0  # No word will be added before this time.
        self.provisional: list[Word] = []
        self._decoded = 0.0
        self._recent: list[Word] = []

    @property
    def needs_audio_from(self) -> float:
        return self.settled - OVERLAP

    def resume(self, words: list[Word], language: Language | None) -> None:
        """Goes on after these final words. The language is detected further only if they are few."""
        if words:
            self.settled = self._decoded = words[-1].end
            self._recent = [word for word in words if word.start >= self.settled - OVERLAP]
        if language and self._odds is not None:
            self.language, self._odds = language, None if len(words) > 20 else 0.0

    def advance(self, supply: Supply) -> list[Word]:
        """The words that have become final."""
        plan, holding = self._plan(supply)
        if not plan:
            self.provisional = [word for word in self.provisional if word.end > self.settled]
            return []
        self._detect_language(plan)
        waiting = [word for word in self.provisional if self.settled <= word.start and word.end <= plan[0][1]]
        heard = self._decode(plan, waiting)
        heard[0] = restored(heard[0], waiting)
        start, self._decoded = plan[-1]
        ripe = count_ripe(heard[-1], self._decoded) if holding else len(heard[-1])
        self.provisional = heard[-1][ripe:]
        final = [word for words in heard[:-1] for word in words] + heard[-1][:ripe]
        if ripe or not holding:
            settled = final[-1].end if holding else self._decoded
            final = self._recover_skipped(final, settled)
            self.settled = settled
        elif self._decoded - start > 4 * INTERVAL:  # Noise passes for speech, and yields a word at most.
            settled = min(
                [self._decoded - 2 * INTERVAL, *(w.start for w in self.provisional if w.start > start + INTERVAL)]
            )
            final = self._recover_skipped(final, settled)
            self.settled = settled
        self._recent = [word for word in self._recent + final if word.start >= self.settled - OVERLAP]
        return final

    def _plan(self, supply: Supply) -> tuple[list[Span], bool]:
        """The clips to decode now, and whether the last one ends in mid-speech."""
        plan: list[Span] = []
        start, now = self.settled, self._activity.end
        while spans := self._activity.spans(start, now):
            start = max(start, spans[0][0] - MARGIN)
            pauses = (end for (_, end), (after, _) in pairwise(spans) if after - end >= PAUSE)
            if cut := next((end for end in pauses if SHORTEST_CLIP <= end - start <= LONGEST_CLIP), None):
                plan.append((start, cut + PAUSE / 2))
                start = plan[-1][1]
                continue
            if now - start > LONGEST_CLIP:
                cut = self._activity.quietest(start + LONGEST_CLIP * 0.6, start + LONGEST_CLIP, width=0.4)
                plan.append((start, min(cut, self._activity.spans(start, cut)[-1][1] + MARGIN)))
                start = cut
                continue
            if supply is Supply.STOPPED or (supply is Supply.LIVE and now - spans[-1][1] >= PAUSE):
                return [*plan, (start, min(now, spans[-1][1] + MARGIN))], False
            if supply is Supply.LIVE and not plan and now - max(self._decoded, start) >= INTERVAL:
                return [(start, now)], True
            break
        if not plan:
            self.settled = start if spans else max(start, now - MARGIN)
        return plan, False

    def _decode(self, plan: list[Span], waiting: list[Word]) -> list[list[Word]]:
        """`waiting` are the provisional words that lie in the first clip."""
        (start, end), *rest = plan
        known = [word for word in self._recent if word.start >= start - OVERLAP]
        spans = [(known[0].start if known else start, end), *rest]
        clips = [self._clip(*span) for span in spans]
        final, guess = (join_words((w.text for w in words), self.language) for words in (known, self.provisional))
        clips[0] = replace(clips[0], known=final, guess=guess)
        heard = self._recognise(clips, spans)
        if known and not heard[0] and self._activity.speech(start, end) >= SKIPPED * 0.75:
            self._recent = []  # Whisper took the known words for all there is.
            heard[:1] = self._decode(plan[:1], waiting)
        elif known and displaced(heard[0], waiting, min(end, self._decoded)):
            kept = waiting[0]
            again = replace(clips[0], known=join_words([final, kept.text], self.language), guess="")
            heard[0] = [kept, *self._place(self._recogniser.recognise([again])[0], spans[0], kept.end)]
        return heard

    def _clip(self, start: float, end: float) -> Clip:
        talk = max((stop for _, stop in self._activity.spans(start, end)), default=start)
        return Clip(self._activity.samples(start, end), self.language, terms=self._terms, talk=talk - start)

    def _recognise(self, clips: list[Clip], spans: list[Span]) -> list[list[Word]]:
        found = self._recogniser.recognise(clips)
        return [self._place(words, span, self.settled) for words, span in zip(found, spans, strict=True)]

    def _recover_skipped(self, words: list[Word], end: float) -> list[Word]:
        """Whisper sometimes passes over a sentence or stops early. Speech left without words is decoded on its own."""
        gaps: list[Span] = []
        for start, stop in self._activity.spans(self.settled, end, bridge=PAUSE):
            inside = [word for word in words if start < word.end and word.start < stop]
            likely = [word for word in inside if word.confidence >= GUESSED]
            least = SKIPPED if inside or self._activity.speech(start - PAUSE, start) else REPLY
            skipped = [gap for gap in _between(likely, start, stop) if self._activity.speech(*gap) >= least]
            for after, before in _between([word for word in inside if word.confidence >= UNSURE], start, stop):
                if any(after <= first and last <= before for first, last in skipped):
                    # A word or two beside it may belong elsewhere, or be made up.
                    after = max(self.settled, start - MARGIN / 2) if after - start < FRINGE else after
                    before = min(end, stop + MARGIN / 2) if stop - before < FRINGE else before
                    if before - after <= LONGEST_CLIP + OVERLAP:
                        gaps.append((max(after, gaps[-1][1]) if gaps else after, before))
        clips = [Clip(self._activity.samples(*gap), self.language, skipped=True) for gap in gaps]
        for (start, stop), found in zip(gaps, self._recognise(clips, gaps) if gaps else [], strict=True):
            earlier = [word for word in words if word.end <= start]
            later = [word for word in words[len(earlier) :] if word.start >= stop]
            if len(earlier) + len(found) + len(later) > len(words):
                words = earlier + found + later
        return words

    def _detect_language(self, plan: list[Span]) -> None:
        for start, end in plan:
            if self._odds is None:
                return
            speech = self._activity.speech(max(start, self._decoded), end)
            odds = self._recogniser.japanese_odds(self._activity.samples(start, end))
            self._odds += speech * max(-4.0, min(4.0, odds))
            language = "ja" if self._odds > 0 else "en"
            if language != self.language:
                self.language, self._recent, self.provisional = language, [], []
            if abs(self._odds) >= SURE_OF_LANGUAGE:
                self._odds = None

    def _place(self, words: list[Word], clip: Span, after: float) -> list[Word]:
        """Puts words on the meeting's clock. Alignment gives a pause to the words beside it, so trim them to speech."""
        placed: list[Word] = []
        for word in words:
            start = min(max(clip[0] + word.start, placed[-1].end if placed else after), clip[1])
            end = max(start, min(clip[0] + word.end, clip[1]))
            start = max(start, end - 0.5 - len(word.text) * (0.1 if word.text.isascii() else 0.2))  # at its slowest
            if spans := self._activity.spans(start, end, bridge=0.2):
                begin, stop = max(spans, key=lambda span: span[1] - span[0])
                start, end = min(max(start, begin), end), max(min(end, stop), start)
            elif self._activity.elsewhere(start - STEP, end + STEP).all():
                continue
            placed.append(word.but(start=round(start, 2), end=round(end, 2)))
        return placed


def _between(words: list[Word], start: float, stop: float) -> list[Span]:
    """What the words leave free of a span."""
    edges = [start, *(time for word in words for time in (word.start, word.end)), stop]
    return list(zip(edges[::2], edges[1::2], strict=True))
