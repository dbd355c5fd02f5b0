"""Runs labelled meetings through the stages that run live, and sets each result beside its label."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from ..agent.roles import Labeller, with_answered
from ..agent.settings import Settings
from ..agent.transcript import analyse_transcript
from ..agent.utterances import Cutter
from ..models.bundle import TextModels
from ..models.language import normalise
from ..models.records import (
    DIMENSIONS,
    QUESTIONS,
    Effectiveness,
    Granularity,
    Meeting,
    Utterance,
    Word,
    numbered,
)
from ..models.training.ami import name_of
from ..models.training.copies import strip
from ..models.training.predictions import Prediction
from ..models.training.rated import score_of, segment_item
from ..models.training.translation import best_match


def cut_as_live(words: dict[str, list[Word]]) -> Meeting:
    """Each speaker's English words, cut into utterances as those of the recogniser would be."""
    utterances = [
        utterance
        for speaker, spoken in words.items()
        for cutter in [Cutter(lambda *_, speaker=speaker: speaker)]
        for word, settled in zip(spoken, [*(later.start for later in spoken[1:]), math.inf], strict=False)
        for utterance in cutter.cut([word], "en", now=0, settled=settled)
    ]
    return Meeting(utterances=sorted(utterances, key=lambda utterance: utterance.start or 0))


class Judge:
    """Each method takes a labelled meeting. The models get its talk alone, even where labels are corrections."""

    def __init__(self, models: TextModels, source: str) -> None:
        self._models, self._source = models, source

    def roles(self, gold: Meeting) -> Iterator[Prediction]:
        stripped = gold.but(utterances=list(map(strip, gold.utterances)))
        for task, given in (("Roles", gold), ("Roles, no punctuation or case", stripped)):
            for expected, got in zip(gold.utterances, self._labelled(given), strict=True):
                if expected.role:
                    yield self._about(gold, task)(kind="label", item=expected.id, gold=expected.role, found=got.role)

    def live_roles(self, nodes: Meeting, words: dict[str, list[Word]]) -> Iterator[Prediction]:
        """Each node takes the role of the utterance that overlaps it most."""
        found = self._labelled(cut_as_live(words))
        for node in nodes.utterances:
            role = "other" if (best := best_match(node, found)) is None else found[best].role
            yield self._about(nodes, "Roles, cut as live")(kind="label", item=node.id, gold=node.role, found=role)

    def answers(self, gold: Meeting) -> Iterator[Prediction]:
        found, answered = self._labelled(gold), {utterance.answers for utterance in gold.utterances}
        waiting: Utterance | None = None
        for expected, got in zip(gold.utterances, found, strict=True):
            reply = waiting.id if waiting and waiting.speaker != got.speaker and got.role not in QUESTIONS else ""
            waiting = got if got.role in QUESTIONS else None if reply else waiting
            links = {"gold": expected.answers or "", "found": got.answers or "", "baselines": {"next speaker": reply}}
            yield self._about(gold, "Answers")(kind="link", item=expected.id, **links)
            if expected.role in QUESTIONS:
                left = [
                    "unanswered" if flag else "not so" for flag in (expected.id not in answered, got.answered is False)
                ]
                yield self._about(gold, "Unanswered questions")(kind="label", item=got.id, gold=left[0], found=left[1])

    def topics(self, gold: Meeting, granularity: Granularity) -> Iterator[Prediction]:
        """Even spacing is told the right number of segments."""
        found, count = self._analysed(gold, granularity), len(gold.utterances)
        expected, got = (sorted({0, *(segment.first for segment in m.segments), count}) for m in (gold, found))
        even = np.linspace(0, count, len(expected)).round().astype(int).tolist()
        baselines = {"no boundaries": [0, count], "even spacing": even}
        about = self._about(gold, f"Topics, {granularity}")
        yield about(kind="boundaries", item="", gold=expected, found=got, baselines=baselines)

    def effectiveness(self, gold: Meeting) -> Iterator[Prediction]:
        """A rated segment that Giron leaves unscored counts as the lowest score, and as a wrong level."""
        found = self._analysed(gold)
        has_preliminaries = self._source == "written" or any(s.unscored == "preliminaries" for s in gold.segments)
        for expected, got in zip(gold.segments, found.segments, strict=True):
            item = segment_item(gold, expected.first)
            if has_preliminaries:
                kinds = ["preliminaries" if s.unscored == "preliminaries" else "discussion" for s in (expected, got)]
                yield self._about(gold, "Preliminaries")(kind="label", item=item, gold=kinds[0], found=kinds[1])
            if (label := expected.effectiveness) and label.level:
                rating = got.effectiveness or Effectiveness(score=1)
                about = partial(self._about(gold, "Effectiveness"), item=item)
                length = sum(len(u.text) for u in gold.utterances[expected.first : expected.last + 1])
                number = partial(about, kind="number", baselines={"length": length})
                yield number(gold=score_of(label), found=rating.score)
                yield about(kind="label", gold=label.level, found=rating.level or "unscored")
                if rating.confidence is not None:
                    right = int(label.level == rating.level)
                    yield about(kind="chance", gold=right, found=rating.confidence, baselines={"always sure": 1})
                for name, value in _rubric(label).items():
                    yield number(task=f"Rubric, {name}", gold=value, found=_rubric(rating).get(name, 1))
        yield from self._titles(gold, found)

    def _titles(self, gold: Meeting, found: Meeting) -> Iterator[Prediction]:
        """Whether a found title is closer in meaning to its own segment's given title than to the others'."""
        pairs = [(a, b) for a, b in zip(gold.segments, found.segments, strict=True) if a.title]
        if len(pairs) > 1:
            given, made = (
                np.stack(self._models.encoder.encode([normalise(segment.title or "") for segment in side]))
                for side in zip(*pairs, strict=True)
            )
            nearest = (made @ given.T / np.linalg.norm(given, axis=1)).argmax(axis=1)
            for (segment, _), number in zip(pairs, nearest, strict=True):
                ids = {"gold": segment.id, "found": pairs[number][0].id, "baselines": {"first title": pairs[0][0].id}}
                yield self._about(gold, "Titles, matched by meaning")(kind="link", item=segment.id, **ids)

    def _about(self, gold: Meeting, task: str) -> partial[Prediction]:
        return partial(Prediction, task=task, source=self._source, meeting=name_of(gold))

    def _labelled(self, gold: Meeting) -> list[Utterance]:
        given = [utterance.but(corrected=[]) for utterance in numbered(gold).utterances]
        return with_answered(Labeller(self._models).label(given).utterances)

    def _analysed(self, gold: Meeting, find: Granularity | None = None) -> Meeting:
        """Given segments are withheld where they are to be found."""
        utterances = [u.but(corrected=[]) for u in gold.utterances]
        segments = [] if find else [segment.but(corrected=[], title=None) for segment in gold.segments]
        return analyse_transcript(
            gold.but(utterances=utterances, segments=segments), self._models, Settings(topics=find or "coarse")
        )


def _rubric(rating: Effectiveness) -> dict[str, float]:
    values = {"reasonableness": rating.reasonableness} | {
        name: (rating.dimensions or {}).get(name) for name in DIMENSIONS
    }
    return {name: value for name, value in values.items() if value}
