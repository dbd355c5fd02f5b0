"""Roles: labels utterances in order, links answers to questions, and keeps the context that the next one needs."""

from collections import deque
from typing import NamedTuple

import numpy as np

from ..models.answers import REACH, find_question
from ..models.bundle import TextModels
from ..models.records import QUESTIONS, ROLES, Utterance
from ..models.roles import CONTEXT
from ..models.text import Line


class Labelled(NamedTuple):
    utterances: list[Utterance]
    lines: list[Line]  # the same, as the text models see them


class Labeller:
    def __init__(self, models: TextModels) -> None:
        self._models = models
        self._context: deque[Line] = deque(maxlen=max(CONTEXT, REACH) + 1)

    def label(self, utterances: list[Utterance]) -> Labelled:
        """Each needs an id. A question comes back as not yet answered."""
        lines = self._models.encoder.read(utterances)
        self._models.roles.label([*self._context, *lines], len(self._context))
        return Labelled([self._settle(*pair) for pair in zip(utterances, lines, strict=True)], lines)

    def recall(self, utterances: list[Utterance]) -> Labelled:
        """Likewise, but those that have a role keep it."""
        found = self.label([u.but(corrected=[*u.corrected, "role"]) for u in utterances])
        kept = [new.but(corrected=old.corrected) for old, new in zip(utterances, found.utterances, strict=True)]
        return Labelled(kept, found.lines)

    def _settle(self, utterance: Utterance, line: Line) -> Utterance:
        fixed = utterance.role if "role" in utterance.corrected else None
        if fixed := fixed or (None if line.words else "other"):
            line.roles = np.eye(len(ROLES), dtype=np.float32)[ROLES.index(fixed)]
        self._context.append(line)
        role, answers = ROLES[line.roles.argmax()], utterance.answers
        if "answers" not in utterance.corrected:
            back = find_question(self._models.answers, list(self._context))
            answers = self._context[-1 - back].id if back else None
        return utterance.but(role=role, answers=answers, answered=False if role in QUESTIONS else None)


def with_answered(utterances: list[Utterance]) -> list[Utterance]:
    """Marks the questions that any of them answers. The others stay the same objects."""
    ids = {utterance.answers for utterance in utterances}
    return [u.but(answered=True) if u.answered is False and u.id in ids else u for u in utterances]
