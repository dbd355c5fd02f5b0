"""The text models' cost, and how far their results on audio stray from those on the reference transcript."""

import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import get_args

import numpy as np
from cases import Case
from giron.agent.roles import Labeller
from giron.agent.segments import Segmenter
from giron.agent.settings import Settings
from giron.agent.transcript import analyse_transcript
from giron.models.bundle import TextModels
from giron.models.records import Granularity, Meeting, Segment, Utterance, numbered
from recordings import analyze

RESCORED = 3  # The open segment is scored every 8 s, which is about so many utterances.


def cost(talks: dict[str, list[Utterance]], count: int = 1500) -> Iterator[dict]:
    """One utterance at a time, as live."""
    models = TextModels.load()
    for name, talk in talks.items():
        utterances = numbered(Meeting(utterances=list(islice(cycle(talk), count)))).utterances
        for granularity in get_args(Granularity):
            labeller, segmenter, times = Labeller(models), Segmenter(models, granularity), []
            for number, utterance in enumerate(utterances):
                began = time.perf_counter()
                segmenter.add(labeller.label([utterance]).lines)
                if number % RESCORED == 0:
                    segmenter.open_segment()
                times.append(1000 * (time.perf_counter() - began))
            first, _, last = (round(float(part.mean())) for part in np.array_split(times, 3))
            yield {"Talk": name, "Topics": granularity, "First third, ms": first, "Last third, ms": last}


def stability(case: Case, start: float, reference: list[Utterance], scratch: Path) -> Iterator[dict]:
    """`reference` is timed from the meeting's start, the recording from `start`. It gets the audio's segments."""
    heard = Meeting(**analyze(case, scratch)[0])
    said = [u.but(start=u.start - start, end=u.end - start) for u in reference if 0 <= u.start - start < case.seconds]
    edges = [0, *np.searchsorted([u.start for u in said], [s.start - 0.3 for s in heard.segments[1:]]), len(said)]
    spans = [(segment, a, b) for segment, a, b in zip(heard.segments, edges, edges[1:], strict=False) if a < b]
    given = Meeting(utterances=said, segments=[Segment(first=a, last=b - 1) for _, a, b in spans])
    read = analyse_transcript(given, TextModels.load(), Settings())
    pairs = [(u, max(read.utterances, key=lambda other, u=u: _shared(u, other))) for u in heard.utterances]
    for name, least in (("Roles, against the utterance that overlaps most", 0), ("Roles, where the cuts agree", 0.7)):
        changed = [a.role != b.role for a, b in pairs if _shared(a, b) > least]
        yield {"Compared": name, "Items": len(changed), "Changed": np.mean(changed), "Mean change of score": np.nan}
    ratings = [(a.effectiveness, b.effectiveness) for (a, *_), b in zip(spans, read.segments, strict=True)]
    changed = [(a and a.level) != (b and b.level) for a, b in ratings]
    shift = np.mean([abs(a.score - b.score) for a, b in ratings if a and b])
    yield {"Compared": "Levels", "Items": len(changed), "Changed": np.mean(changed), "Mean change of score": shift}


def _shared(one: Utterance, other: Utterance) -> float:
    """Their overlap in time, over their joint span."""
    starts, ends = sorted([one.start, other.start]), sorted([one.end, other.end])
    return (ends[0] - starts[1]) / (ends[1] - starts[0] + 1e-9)
