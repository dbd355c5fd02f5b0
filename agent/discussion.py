"""The stages that work on text: utterances in; their roles, the segments, names and cues out."""

import math
from itertools import count, zip_longest

from ..models.answers import REACH
from ..models.bundle import TextModels
from ..models.language import normalise
from ..models.records import Utterance
from .cues import MEMORY, Prompter
from .events import CueEvent, Event, SegmentEvent, SpeakerEvent, UtteranceEvent
from .fold import Fold
from .introductions import Introductions
from .roles import Labeller, with_answered
from .segments import Segmenter, open_from
from .settings import Settings
from .speakers import Diarizer

RESCORE = 8.0  # seconds between scores of the open segment


def prompter_for(settings: Settings, models: TextModels) -> Prompter:
    theme = normalise(settings.theme)
    return Prompter(models.encoder.encode([theme])[0] if theme else None, settings.minutes)


class Discussion:
    def __init__(self, models: TextModels, settings: Settings, past: Fold) -> None:
        """Goes on from what is known of the meeting, a person's corrections included."""
        self._labeller, self._segmenter = Labeller(models), Segmenter(models, settings.topics)
        self._prompter, self._introductions = prompter_for(settings, models), Introductions(settings.names)
        said, segments = list(past.utterances.values()), list(past.segments.values())
        self._numbers = count(len(said) + 1)
        self._revisable = [u.but(speaker=u.heard_as, heard_as=None) if u.heard_as else u for u in said]
        self._given = {u.id: u.speaker for u in said if u.heard_as}  # by a person
        self._scored_at, self._score_is_stale = -math.inf, bool(said)
        if said:
            first = max(0, open_from(segments) - max(models.topics[settings.topics].rule.scale.behind, REACH + 1))
            lines = self._labeller.recall(said[first:]).lines
            fixed = max((n for n, u in enumerate(said) if "boundary" in u.corrected), default=-1)
            self._segmenter.resume(segments, lines, first, fixed)
            self._introductions.hear(said)
            since = (said[-1].start or 0) - MEMORY
            last = {u.speaker: u for u in said if u.role != "other" and (u.start or 0) < since}
            heard = sorted([*last.values(), *(u for u in said if (u.start or 0) >= since)], key=lambda u: u.start or 0)
            known = {line.id: line for line in lines}
            known |= {line.id: line for line in models.encoder.read([u for u in heard if u.id not in known])}
            for utterance in heard:
                self._prompter.hear(utterance, known[utterance.id])
        self._prompter.recall(past.cues.values())
        for speaker in past.speakers.values():
            self._prompter.know(speaker)
        self._speakers = dict(past.speakers)

    def add(self, utterances: list[Utterance]) -> list[Event]:
        labelled, lines = self._labeller.label([u.but(id=f"u{next(self._numbers)}") for u in utterances])
        earlier, self._revisable = self._revisable, with_answered(self._revisable + labelled)
        events = self._changed([u for u, before in zip_longest(self._revisable, earlier) if u is not before])
        for utterance, line in zip(self._revisable[-len(lines) :], lines, strict=True):
            self._prompter.hear(utterance, line)
            events += self.prompt(utterance.end or 0)
        self._score_is_stale = True
        if closed := self._segmenter.add(lines):
            self._scored_at = -math.inf
        return events + [SegmentEvent(segment=segment) for segment in closed]

    def follow(self, diarizer: Diarizer) -> list[Event]:
        """Revises the speakers."""
        fixed = sum((u.start or 0) < diarizer.revisable_from for u in self._revisable[:-REACH])
        del self._revisable[:fixed]  # The last few may yet be answered.
        revised = []
        for index, utterance in enumerate(self._revisable):
            if (utterance.start or 0) < diarizer.revisable_from:
                continue
            if (speaker := diarizer.speaker_at(utterance.start or 0, utterance.end or 0)) != utterance.speaker:
                self._revisable[index] = utterance.but(speaker=speaker)
                revised.append(self._revisable[index])
        return self._changed(revised)

    def rescore(self, now: float) -> list[Event]:
        if self._score_is_stale and now - self._scored_at >= RESCORE and (segment := self._segmenter.open_segment()):
            self._scored_at, self._score_is_stale = now, False
            self._prompter.know(segment)
            return [SegmentEvent(segment=segment)]
        return []

    def prompt(self, now: float) -> list[Event]:
        return [CueEvent(cue=cue)] if (cue := self._prompter.cue(now)) else []

    def finish(self) -> list[Event]:
        return [SegmentEvent(segment=segment) for segment in self._segmenter.add([], last=True)]

    def _changed(self, utterances: list[Utterance]) -> list[Event]:
        true = [u.but(speaker=self._given[u.id]) if u.id in self._given else u for u in utterances]
        named = self._introductions.hear(true)
        for record in [*true, *(speaker for speaker in named if speaker.id not in self._speakers)]:
            self._prompter.know(record)
        return [*(UtteranceEvent(utterance=u) for u in utterances), *(SpeakerEvent(speaker=s) for s in named)]
