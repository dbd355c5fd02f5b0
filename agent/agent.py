"""The pipeline for one meeting: audio in, events out."""

import math
from collections.abc import Callable, Iterator
from itertools import accumulate

import numpy as np

from ..models.audio import SILENCE, Floats
from ..models.bundle import SpeechModels, TextModels
from ..models.records import Language, Word
from .activity import STEP, Activity
from .discussion import Discussion
from .events import About, Event, Provisional, WarningEvent, Words
from .fold import Fold
from .quality import Monitor
from .settings import Settings
from .speakers import Diarizer
from .utterances import Cutter
from .words import Supply, Transcriber

# In seconds, for going on after an interruption:
HEARD_AGAIN = 90  # for the speakers, whose labels may still be revised
RUN_UP = 10  # before that, for the detector to settle
VOICE = 40  # of each speaker's earlier talk

Listen = Callable[[float, float], Floats]  # the audio between two times


class Agent:
    def __init__(self, speech: SpeechModels, text: TextModels, settings: Settings) -> None:
        self._speech, self._text, self._settings = speech, text, settings
        self._language: Language | None = None
        self._provisional: list[Word] = []
        self._begin(0.0)
        self.reread(Fold())

    def _begin(self, start: float) -> None:
        speech, settings = self._speech, self._settings
        self._activity = Activity(speech.detector, start)
        self._transcriber = Transcriber(speech.recogniser, self._activity, settings.language, settings.expected)
        self._monitor = Monitor(self._activity.room)
        self._diarizer = Diarizer(speech.embedder, self._activity, speech.tracker, settings.speakers)
        self._cutter = Cutter(self._diarizer.speaker_at)
        self._uncut: list[Word] = []

    def reread(self, past: Fold) -> None:
        """Takes in a person's corrections."""
        self._discussion = Discussion(self._text, self._settings, past)

    def resume(self, past: Fold, words: list[Word], listen: Listen) -> tuple[float, list[Event]]:
        """Goes on from an earlier agent's events. Returns the time from which it needs the audio, and any revisions.

        No voice is ever stored: the speakers are learned again from the recording.
        """
        until, turns = words[-1].end if words else 0.0, list(past.turns.values())
        since = min(
            [until, max((t.end for t in turns), default=0), *(t.start for t in turns if t.end > until - HEARD_AGAIN)]
        )
        start = max(0, (since - RUN_UP) // STEP * STEP)
        self._begin(start)
        self.reread(past)
        self._language = past.about.get("language")
        self._provisional = [Word(text="", start=0, end=0)]  # so that viewers get the present ones, or none
        self._transcriber.resume(words, self._language)
        self._monitor.resume(list(past.warnings.values()), words)
        self._diarizer.resume(turns, since, _voices(past, since, listen))
        self._activity.hear(listen(start, until))
        used = sum(len("".join(text.split())) for text in past.recognised.values())
        lengths = accumulate(len("".join(word.text.split())) for word in words)
        self._uncut = [word for word, length in zip(words, lengths, strict=True) if length > used]
        return until, self._follow_speakers(stopped=False)

    def hear(self, samples: Floats, supply: Supply = Supply.LIVE) -> list[Event]:
        """Takes any amount of 16 kHz audio. The more it gets at once, the less work each second of it takes."""
        return [event for stage in self.stages(samples, supply) for event in stage]

    def stages(self, samples: Floats, supply: Supply) -> Iterator[list[Event]]:
        """As `hear`, but the words come first, before the rest of the analysis is done."""
        self._activity.hear(samples)
        now, stopped = self._activity.end, supply is Supply.STOPPED
        since = self._transcriber.settled
        words = self._transcriber.advance(supply)
        yield self._report_words(words)
        until = self._transcriber.settled
        warning = self._monitor.hear(words, self._activity.speech(since, until), until)
        events: list[Event] = [WarningEvent(warning=warning)] if warning else []
        if words or stopped or self._diarizer.is_due:
            events += self._follow_speakers(stopped)
        settled = math.inf if stopped else until
        clock = settled if supply is Supply.WAITING else now  # Nobody waits for the words of a backlog.
        words, self._uncut = self._uncut + words, []
        if utterances := self._cutter.cut(words, self._transcriber.language, now=clock, settled=settled):
            ceiling = self._monitor.ceiling
            events += self._discussion.add([u.but(audibility=min(ceiling, u.audibility or 0)) for u in utterances])
        events += self._discussion.rescore(now)
        if until // 1 > since // 1 and not self._cutter.is_waiting:  # Cues may also fall due in silence.
            events += self._discussion.prompt(round(until, 2))
        self._activity.forget(min(self._transcriber.needs_audio_from, self._diarizer.needs_audio_from))
        yield events

    def finish(self, samples: Floats = SILENCE) -> list[Event]:
        """Takes the last audio, and makes everything final."""
        return self.hear(samples, Supply.STOPPED) + self._discussion.finish()

    def _report_words(self, words: list[Word]) -> list[Event]:
        events: list[Event] = []
        if self._language != self._transcriber.language:
            self._language = self._transcriber.language
            models = {**self._speech.names, "text": self._text.encoder.name}
            events.append(About(language=self._language, models=models))
        if words:
            events.append(Words(words=words))
        if self._provisional != self._transcriber.provisional:
            self._provisional = self._transcriber.provisional
            events.append(Provisional(words=self._provisional))
        return events

    def _follow_speakers(self, stopped: bool) -> list[Event]:
        turns = self._diarizer.advance(flush=stopped)
        return [] if turns is None else [turns, *self._discussion.follow(self._diarizer)]


def _voices(past: Fold, before: float, listen: Listen) -> dict[str, Floats]:
    """The latest talk of each label, from its longer utterances."""
    spans: dict[str, list[tuple[float, float]]] = {}
    for u in reversed(past.utterances.values()):
        if u.start is not None and u.end is not None and u.end <= before and not u.heard_as:
            own = spans.setdefault(u.speaker, [])
            if u.end - u.start >= 1 and sum(end - start for start, end in own) < VOICE:
                own.append((u.start, u.end))
    return {speaker: np.concatenate([SILENCE, *(listen(*span) for span in own)]) for speaker, own in spans.items()}
