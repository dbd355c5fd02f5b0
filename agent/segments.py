"""Topic segments: finds their boundaries as utterances arrive, and gives each a title and a score."""

from collections.abc import Iterable
from itertools import count

from ..models.bundle import TextModels
from ..models.effectiveness import is_too_short
from ..models.preliminaries import are_preliminaries
from ..models.records import Granularity, Segment
from ..models.text import Line
from .quality import is_poor
from .titles import Titler


def open_from(segments: Iterable[Segment]) -> int:
    """The index of the first utterance that is in no final segment."""
    return max((segment.last + 1 for segment in segments if segment.final), default=0)


def next_number(segments: Iterable[Segment]) -> int:
    """For an id that none of them has."""
    return 1 + max((int(segment.id[1:]) for segment in segments if segment.id[1:].isdecimal()), default=0)


class Segmenter:
    def __init__(self, models: TextModels, granularity: Granularity) -> None:
        self._models = models
        self._topics = models.topics[granularity]
        self._titler = Titler(models.encoder)
        self._lines: list[Line] = []  # the open segment, and the context before it
        self._odds: list[float] = []  # of a boundary before each of those lines, as far as known
        self._dropped = 0  # lines before them
        self._open = 0  # where in them the open segment starts
        self._judged = 0
        self._numbers = count(1)
        self._id = f"s{next(self._numbers)}"  # of the open segment

    def resume(self, segments: list[Segment], lines: list[Line], first: int, settled: int) -> None:
        """Goes on after these segments. `lines` start at index `first`, and no cut will be made up to `settled`."""
        self._numbers = count(next_number(segments))
        self._id = next((s.id for s in segments if not s.final), None) or f"s{next(self._numbers)}"
        self._lines, self._dropped, self._open = lines, first, open_from(segments) - first
        self._judged = max(self._open, settled + 1 - first)

    def add(self, lines: list[Line], *, last: bool = False) -> list[Segment]:
        """The segments that have closed."""
        self._lines += lines
        rule = self._topics.rule
        scored = len(self._lines) - (0 if last else rule.scale.ahead - 1)
        self._odds += [self._topics.odds(self._lines, index) for index in range(len(self._odds), scored)]
        closed = []
        while self._judged < len(self._odds) - (0 if last else rule.scale.rivals):
            if rule.cuts(self._odds, self._judged, self._judged - self._open):
                closed.append(self._close(self._judged))
            self._judged += 1
        if last and self._open < len(self._lines):
            closed.append(self._close(len(self._lines)))
        spare = max(0, self._open - rule.scale.behind)
        del self._lines[:spare], self._odds[:spare]
        self._dropped, self._open, self._judged = self._dropped + spare, self._open - spare, self._judged - spare
        return closed

    def open_segment(self) -> Segment | None:
        """With a provisional title and score. Its last utterances may yet turn out to start the next one."""
        return self._segment(len(self._lines), final=False) if self._open < len(self._lines) else None

    def describe(self, segment: Segment, lines: list[Line]) -> Segment:
        """Adds times and a score, and a title where it has none. What a person corrected stays."""
        if "effectiveness" in segment.corrected:
            segment = segment.but(unscored=None) if segment.effectiveness else segment
        else:
            reason = self._reason_not_to_score(lines)
            rating = None if reason else self._models.effectiveness.rate(lines, final=segment.final)
            segment = segment.but(effectiveness=rating, unscored=reason)
        return segment.but(
            start=min((line.start for line in lines if line.start is not None), default=segment.start),
            end=max((line.end for line in lines if line.end is not None), default=segment.end),
            title=segment.title or self._titler.title(lines, final=segment.final),
        )

    def _reason_not_to_score(self, lines: list[Line]) -> str | None:
        if is_poor(lines):
            return "poor_audio"
        if is_too_short(lines):
            return "too_short"
        return "preliminaries" if are_preliminaries(self._models.preliminaries, lines) else None

    def _segment(self, after: int, *, final: bool) -> Segment:
        first, last = self._dropped + self._open, self._dropped + after - 1
        segment = Segment(id=self._id, first=first, last=last, final=final)
        return self.describe(segment, self._lines[self._open : after])

    def _close(self, after: int) -> Segment:
        segment = self._segment(after, final=True)
        self._open, self._id = after, f"s{next(self._numbers)}"
        return segment
