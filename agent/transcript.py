"""Analyses a meeting whose utterances are given, with the same stages that live utterances pass through."""

from collections.abc import Callable

from ..models.bundle import TextModels
from ..models.language import language_of
from ..models.records import Granularity, Meeting, Turn, numbered
from .figures import with_figures
from .roles import Labeller, with_answered
from .segments import Segmenter

_BATCH = 256  # utterances


def analyse_transcript(
    transcript: Meeting, models: TextModels, granularity: Granularity, progress: Callable[[int], None] = lambda _: None
) -> Meeting:
    """Keeps the utterances' cuts and any given segments. `progress` gets the number of utterances done."""
    transcript = numbered(transcript)
    labeller, segmenter = Labeller(models), Segmenter(models, granularity)
    utterances, lines, segments = [], [], []
    for first in range(0, len(transcript.utterances), _BATCH):
        labelled, read = labeller.label(transcript.utterances[first : first + _BATCH])
        utterances += labelled
        if transcript.segments:
            lines += read
        else:
            segments += segmenter.add(read, last=len(utterances) == len(transcript.utterances))
        progress(len(utterances))
    for given in sorted(transcript.segments, key=lambda segment: segment.first):
        segments.append(segmenter.describe(given.but(final=True), lines[given.first : given.last + 1]))
    turns = transcript.turns or [
        Turn(speaker=u.speaker, start=u.start, end=u.end)
        for u in utterances
        if u.start is not None and u.end is not None
    ]
    analysed = transcript.but(
        language=transcript.language or language_of(utterance.text for utterance in utterances),
        utterances=with_answered(utterances),
        segments=segments,
        turns=turns,
    )
    return with_figures(numbered(analysed))
