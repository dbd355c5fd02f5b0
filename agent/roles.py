"""Roles: labels utterances in order, and keeps the context that the next one needs."""

import numpy as np

from ..models.bundle import TextModels
from ..models.records import ROLES, Utterance
from ..models.roles import CONTEXT
from ..models.text import Line


class Labeller:
    def __init__(self, models: TextModels) -> None:
        self._models = models
        self._context: list[Line] = []

    def label(self, utterances: list[Utterance]) -> tuple[list[Utterance], list[Line]]:
        """The utterances with their roles, and as the text models see them."""
        lines = self._models.encoder.read(utterances)
        chances = self._models.roles.chances(self._context + lines, len(self._context))
        self._context = (self._context + lines)[-CONTEXT:]
        labelled = []
        for utterance, line, row in zip(utterances, lines, chances, strict=True):
            fixed = utterance.role if "role" in utterance.corrected else None
            fixed = fixed or (None if line.words else "other")
            line.roles = np.eye(len(ROLES), dtype=np.float32)[ROLES.index(fixed)] if fixed else row
            labelled.append(utterance.but(role=ROLES[line.roles.argmax()]))
        return labelled, lines
