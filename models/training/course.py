"""What the training of each text model shares: the encoder, the weights so far, and a way to show progress."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..audio import Floats
from ..folder import Weights
from ..records import Meeting
from ..roles import RoleModel
from ..text import Line, TextEncoder
from .fitting import Arrays

OWN = "your meetings"  # as a source

Sources = dict[str, list[Meeting]]
Track = Callable[[Sequence[Any], str], Iterable[Any]]  # shows progress through a sequence, under a label


class RememberingEncoder(TextEncoder):
    """Each text is read by several models and folds, and encoded once."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.known: dict[str, Floats] = {}

    def encode(self, texts: Sequence[str]) -> list[Floats]:
        new = [text for text in texts if text not in self.known]
        self.known.update(zip(new, super().encode(new), strict=True))
        return [self.known[text] for text in texts]


@dataclass
class Course:
    encoder: TextEncoder
    parts: dict[str, Weights]
    track: Track
    onward: bool = False  # from those weights, instead of from nothing
    random: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))

    def start(self, part: str) -> Arrays | None:
        return self.parts[part].arrays if self.onward else None

    def labelled(self, lines: list[Line]) -> list[Line]:
        """With the acts and roles that they would get live."""
        RoleModel(self.parts["roles"], self.parts["acts"]).label(lines)
        return lines

    def meetings(self, sources: Sources, task: str) -> Iterable[tuple[str, Meeting]]:
        return self.track([(name, meeting) for name, source in sources.items() for meeting in source], task)
