"""Scores a model folder on labelled data, through the stages that run live."""

from collections.abc import Iterator
from pathlib import Path
from statistics import mode
from typing import NamedTuple, get_args

import numpy as np

from ..agent.transcript import analyse_transcript
from ..models.bundle import TextModels
from ..models.records import Effectiveness, Granularity, Meeting
from ..models.training.ami import Split
from ..models.training.corpora import Corpora, Sources, Track
from ..models.training.metrics import boundary_errors, f1, rank_correlation
from ..models.training.roles import strip

Pairs = list[tuple[Meeting, Meeting]]  # as labelled, and as analysed
Score = tuple[int, str, float, float]


class Row(NamedTuple):
    task: str
    source: str
    items: int
    measure: str
    value: float
    trivial: float  # of the commonest label, of no boundaries, or of length alone


def evaluate_models(data: Path, split: Split, folder: Path | None, track: Track) -> Iterator[Row]:
    corpora = Corpora(data)
    nodes = corpora.roles(split)
    models = TextModels.load(folder)

    def analysed(sources: Sources, task: str, find: Granularity | None = None) -> Iterator[tuple[str, Pairs]]:
        """Given segments are withheld where they are to be found."""
        for name, meetings in sources.items():
            inputs = [meeting.but(segments=[]) if find else meeting for meeting in meetings]
            found = [analyse_transcript(meeting, models, find or "fine") for meeting in track(inputs, task)]
            yield name, list(zip(meetings, found, strict=True))

    bare = {name: [m.but(utterances=list(map(strip, m.utterances))) for m in source] for name, source in nodes.items()}
    for task, sources in (("Roles", nodes), ("Roles, no punctuation or case", bare)):
        yield from (Row(task, name, *score) for name, pairs in analysed(sources, task) for score in _roles(pairs))
    for level in get_args(Granularity):
        task = f"Topics, {level}"
        for name, pairs in analysed(corpora.topics(split, level), task, level):
            yield from (Row(task, name, *score) for score in _topics(pairs))
    for name, pairs in analysed(corpora.effectiveness(split), task := "Effectiveness"):
        yield from (Row(task, name, *score) for score in _effectiveness(pairs))


def _roles(pairs: Pairs) -> Iterator[Score]:
    gold, found = ([u.role for meeting in side for u in meeting.utterances] for side in zip(*pairs, strict=True))
    for average in ("weighted", "macro"):
        yield len(gold), f"{average} F1", f1(gold, found, average), f1(gold, [mode(gold)] * len(gold), average)


def _topics(pairs: Pairs) -> Iterator[Score]:
    errors = []
    for gold, found in pairs:
        expected, got = ([segment.first for segment in meeting.segments] for meeting in (gold, found))
        errors.append([boundary_errors(expected, starts, len(gold.utterances)) for starts in (got, [0])])
    for measure, (value, trivial) in zip(("Pk", "WindowDiff"), np.mean(errors, axis=0).T, strict=True):
        yield len(pairs), measure, value, trivial


def _effectiveness(pairs: Pairs) -> Iterator[Score]:
    """A segment that Giron leaves unscored counts as the lowest score, and as a wrong level."""
    gold, found, lengths = [], [], []
    for labelled, analysed in pairs:
        for expected, got in zip(labelled.segments, analysed.segments, strict=True):
            if expected.effectiveness:
                gold.append(expected.effectiveness)
                found.append(got.effectiveness or Effectiveness(score=1))
                lengths.append(sum(len(u.text) for u in labelled.utterances[expected.first : expected.last + 1]))
    scores, levels = [rating.score for rating in gold], [rating.level for rating in gold]
    yield len(gold), "Spearman", rank_correlation(scores, [r.score for r in found]), rank_correlation(scores, lengths)
    yield len(gold), "weighted F1", f1(levels, [r.level for r in found]), f1(levels, [mode(levels)] * len(levels))
