"""Analyses a meeting whose utterances are given, with the same stages that live utterances pass through."""

from collections import deque
from collections.abc import Iterator

from ..models.bundle import TextModels
from ..models.language import folded, language_of
from ..models.records import Cue, Meeting, Turn, numbered
from ..models.text import Line
from .discussion import prompter_for
from .figures import with_figures
from .introductions import Introductions
from .roles import Labeller, with_answered
from .segments import Segmenter
from .settings import Settings

_BATCH = 128  # utterances


def analyse_transcript(transcript: Meeting, models: TextModels, settings: Settings) -> Meeting:
    """Keeps the utterances' cuts and any given segments."""
    result = deque(analysing(transcript, models, settings), maxlen=1).pop()
    assert isinstance(result, Meeting)
    return result


def analysing(transcript: Meeting, models: TextModels, settings: Settings) -> Iterator[float | Meeting]:
    """The same in steps: yields the share that is done, and at last the result."""
    transcript = numbered(transcript)
    labeller, segmenter = Labeller(models), Segmenter(models, settings.topics)
    utterances, lines, segments = [], [], []
    given = deque(sorted(transcript.segments, key=lambda segment: segment.first))
    for first in range(0, len(transcript.utterances), _BATCH):
        labelled, read = labeller.label(transcript.utterances[first : first + _BATCH])
        utterances += labelled
        lines += read
        if not transcript.segments:
            segments += segmenter.add(read, last=len(utterances) == len(transcript.utterances))
        while given and given[0].last < len(lines):
            segment = given.popleft().but(final=True)
            segments.append(segmenter.describe(segment, lines[segment.first : segment.last + 1]))
        yield len(utterances) / len(transcript.utterances)
    turns = transcript.turns or [
        Turn(speaker=u.speaker, start=u.start, end=u.end)
        for u in utterances
        if u.start is not None and u.end is not None
    ]
    language = settings.language or transcript.language or language_of(utterance.text for utterance in utterances)
    analysed = numbered(
        transcript.but(language=language, utterances=with_answered(utterances), segments=segments, turns=turns)
    )
    known = {speaker.id for speaker in analysed.speaker_info}
    known |= {label for label in analysed.names if folded(label) in map(folded, settings.names)}
    named = [speaker for speaker in Introductions(settings.names).hear(utterances) if speaker.id not in known]
    analysed = analysed.but(speaker_info=[*analysed.speaker_info, *named])
    yield with_figures(analysed.but(cues=list(_cues(analysed, lines, models, settings))))


def _cues(meeting: Meeting, lines: list[Line], models: TextModels, settings: Settings) -> Iterator[Cue]:
    """As they would have come live, but with each segment's score known only at its end."""
    prompter, ends = prompter_for(settings, models), {segment.last: segment for segment in meeting.segments}
    for speaker in meeting.speaker_info:
        prompter.know(speaker)
    for index, (utterance, line) in enumerate(zip(meeting.utterances, lines, strict=True)):
        prompter.hear(utterance, line)
        if index in ends:
            prompter.know(ends[index].but(final=False))
        if utterance.start is not None and (cue := prompter.cue(utterance.end or utterance.start)):
            yield cue
        if index in ends:
            prompter.know(ends[index])
