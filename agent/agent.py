"""The pipeline for one meeting: audio in, events out."""

import math
from collections.abc import Iterator
from itertools import count, zip_longest

from ..models.answers import REACH
from ..models.audio import SILENCE, Floats
from ..models.bundle import SpeechModels, TextModels
from ..models.records import Language, Utterance, Word
from .activity import Activity
from .events import About, Event, Provisional, SegmentEvent, UtteranceEvent, WarningEvent, Words
from .quality import Monitor
from .roles import Labeller, with_answered
from .segments import Segmenter
from .settings import Settings
from .speakers import Diarizer
from .utterances import Cutter
from .words import Supply, Transcriber

RESCORE = 8.0  # seconds between scores of the open segment


class Agent:
    def __init__(self, speech: SpeechModels, text: TextModels, settings: Settings) -> None:
        self._activity = Activity(speech.detector)
        self._transcriber = Transcriber(speech.recogniser, self._activity, settings.language, settings.terms)
        self._monitor = Monitor(self._activity.room)
        self._diarizer = Diarizer(speech.embedder, self._activity, speech.tracker, settings.speakers)
        self._cutter = Cutter(self._diarizer.speaker_at)
        self._labeller = Labeller(text)
        self._segmenter = Segmenter(text, settings.topics)
        self._models = {**speech.names, "text": text.encoder.name}
        self._numbers = count(1)
        self._language: Language | None = None
        self._provisional: list[Word] = []
        self._revisable: list[Utterance] = []
        self._scored_at = -math.inf
        self._score_is_stale = False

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
        settled = math.inf if stopped else self._transcriber.settled
        clock = settled if supply is Supply.WAITING else now  # Nobody waits for the words of a backlog.
        if utterances := self._cutter.cut(words, self._transcriber.language, now=clock, settled=settled):
            events += self._analyse(utterances)
        if self._score_is_stale and now - self._scored_at >= RESCORE and (segment := self._segmenter.open_segment()):
            events.append(SegmentEvent(segment=segment))
            self._scored_at, self._score_is_stale = now, False
        self._activity.forget(min(self._transcriber.needs_audio_from, self._diarizer.needs_audio_from))
        yield events

    def finish(self, samples: Floats = SILENCE) -> list[Event]:
        """Takes the last audio, and makes everything final."""
        events = self.hear(samples, Supply.STOPPED)
        return events + [SegmentEvent(segment=segment) for segment in self._segmenter.add([], last=True)]

    def _report_words(self, words: list[Word]) -> list[Event]:
        events: list[Event] = []
        if self._language != self._transcriber.language:
            self._language = self._transcriber.language
            events.append(About(language=self._language, models=self._models))
        if words:
            events.append(Words(words=words))
        if self._provisional != self._transcriber.provisional:
            self._provisional = self._transcriber.provisional
            events.append(Provisional(words=self._provisional))
        return events

    def _follow_speakers(self, stopped: bool) -> list[Event]:
        if (turns := self._diarizer.advance(flush=stopped)) is None:
            return []
        events: list[Event] = [turns]
        fixed = sum((u.start or 0) < self._diarizer.revisable_from for u in self._revisable[:-REACH])
        del self._revisable[:fixed]  # The last few may yet be answered.
        for index, utterance in enumerate(self._revisable):
            if (utterance.start or 0) < self._diarizer.revisable_from:
                continue
            speaker = self._diarizer.speaker_at(utterance.start or 0, utterance.end or 0)
            if speaker != utterance.speaker:
                self._revisable[index] = revised = utterance.but(speaker=speaker)
                events.append(UtteranceEvent(utterance=revised))
        return events

    def _analyse(self, utterances: list[Utterance]) -> list[Event]:
        ceiling = self._monitor.ceiling
        numbered = [u.but(id=f"u{next(self._numbers)}", audibility=min(ceiling, u.audibility or 0)) for u in utterances]
        labelled, lines = self._labeller.label(numbered)
        earlier, self._revisable = self._revisable, with_answered(self._revisable + labelled)
        news = [u for u, before in zip_longest(self._revisable, earlier) if u is not before]
        self._score_is_stale = True
        if closed := self._segmenter.add(lines):
            self._scored_at = -math.inf
        return [*(UtteranceEvent(utterance=u) for u in news), *(SegmentEvent(segment=s) for s in closed)]
