"""Notices when the audio is too poor to trust, from how unsure the recogniser is of its words."""

from collections import deque
from collections.abc import Sequence

from ..models.records import Caution, Word
from ..models.text import Line
from .room import Room

POOR = 0.66  # the mean confidence below which about half of the words are wrong
RECOVERED = 0.72
RECENT, FEWEST = 60, 30  # words
DROWNED, FEWEST_DROWNED = 12.0, 3  # Where talk stands out by fewer dB, most of it goes unnoticed, so few words must do.
WORDLESS = 1.5  # Each stretch of so many seconds of speech that yields no word counts as a word with no confidence.
MESSAGE = "The audio is too poor to trust, so scores are withheld. Move the microphone closer, or lower the noise."


def is_poor(lines: Sequence[Line]) -> bool:
    """Whether a segment's score must be withheld. Typed text never is."""
    heard = [(line.audibility, len(line.words)) for line in lines if line.audibility is not None]
    return sum((audibility - POOR) * words for audibility, words in heard) < 0


class Monitor:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._recent: deque[tuple[float, float]] = deque(maxlen=RECENT)  # times and confidences
        self._wordless = 0.0
        self._open: Caution | None = None
        self._count = 0
        self._clear_from = 0.0

    @property
    def ceiling(self) -> float:
        """On the audibility of new utterances, so that no score is given while a warning lasts."""
        return round(POOR - 0.01, 2) if self._open else 1.0

    def resume(self, warnings: list[Caution], words: list[Word]) -> None:
        self._count = len(warnings)
        self._open = next((warning for warning in warnings if warning.end is None), None)
        self._recent.extend((word.start, word.confidence) for word in words[-RECENT:])

    def hear(self, words: list[Word], speech: float, now: float) -> Caution | None:
        """Takes the final words up to `now` and the seconds of speech they came from. Returns a changed warning."""
        self._recent.extend((word.start, word.confidence) for word in words)
        missed, self._wordless = divmod(0 if words else self._wordless + speech, WORDLESS)
        self._recent.extend([(now, 0.0)] * int(missed))
        heard = len(self._recent)
        has_news = words or missed
        if not has_news or heard < (FEWEST_DROWNED if self._room.clearance < DROWNED else FEWEST):
            return None
        mean = sum(confidence for _, confidence in self._recent) / heard
        if self._open is None and mean < POOR:
            self._count += 1
            start = round(max(self._clear_from, self._recent[0][0]), 2)
            self._open = Caution(id=f"w{self._count}", code="poor_audio", message=MESSAGE, start=start)
            return self._open
        if self._open and mean > RECOVERED:
            closed, self._open, self._clear_from = self._open.but(end=round(now, 2)), None, now
            return closed
        return None
