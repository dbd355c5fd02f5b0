"""DialogXL (Shen et al., 2021): reads an utterance at a time, with a bounded memory and four kinds of head."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from .backbone import Backbone, Layers

MEMORY = 1000  # tokens
WINDOW = 10  # utterances that the local heads see
TOKENS = 96  # of an utterance, at most

Dialogue = Sequence[tuple[int, str]]  # speakers' numbers, and what they say


class Marks(NamedTuple):
    """For each token."""

    utterance: Tensor
    speaker: Tensor
    kept: Tensor  # A classification token is never remembered.


class Memory(NamedTuple):
    states: list[Tensor]  # each layer's input, (tokens, width)
    marks: Marks
    read: int  # utterances


def masks(queries: Marks, keys: Marks, size: int = MEMORY, window: int = WINDOW) -> Tensor:
    """(4, queries, keys): what the local, global, speaker and listener heads see. Each sees its own utterance."""
    back = queries.utterance[:, None] - keys.utterance
    earlier = (back > 0) & keys.kept
    remembered = earlier & (earlier.flip(1).cumsum(1).flip(1) <= size)
    same = queries.speaker[:, None] == keys.speaker
    return torch.stack([remembered & (back <= window), remembered, remembered & same, remembered & ~same]) | (back == 0)


class DialogXL(nn.Module):
    def __init__(self, backbone: Backbone, classes: int, stride: int, size: int = MEMORY) -> None:
        """Each utterance sees the same for any `stride`. A longer one is quicker, and its gradients go further."""
        super().__init__()
        self.layers, self.head = Layers(backbone), nn.Linear(backbone.width, classes)
        self._stride, self._size = stride, size
        self._kinds = torch.arange(backbone.heads) * 4 // backbone.heads

    def read(self, dialogue: Dialogue, memory: Memory | None = None) -> tuple[Tensor, Memory]:
        """The next utterances' vectors, and the memory after them."""
        parts = self.layers.inputs([text for _, text in dialogue], TOKENS)
        states = torch.cat(parts)
        sizes, speakers = (
            torch.tensor(v, device=states.device) for v in ([*map(len, parts)], [s for s, _ in dialogue])
        )
        numbers = torch.arange(len(parts), device=states.device).repeat_interleave(sizes)
        firsts = sizes.cumsum(0) - sizes
        kept = torch.ones_like(numbers, dtype=torch.bool).index_fill(0, firsts, False)
        depth, read = len(self.layers.upper), memory.read if memory else 0
        own = Marks(numbers + read, speakers[numbers], kept)
        keys = Marks(*map(torch.cat, zip(memory.marks, own, strict=True))) if memory else own
        staying, remembered = keys.kept.nonzero()[-self._size :, 0], []
        for number, earlier in enumerate(memory.states if memory else [states[:0]] * depth):
            remembered.append(torch.cat([earlier, states]).detach()[staying])
            rows = firsts if number == depth - 1 else slice(None)
            allowed = masks(Marks(*(mark[rows] for mark in own)), keys, self._size)[self._kinds]
            states = self.layers(number, states[None], earlier[None], allowed[None], rows)[0]
        return states, Memory(remembered, Marks(*(mark[staying] for mark in keys)), read + len(parts))

    def vectors(self, dialogue: Dialogue) -> Tensor:
        found, memory = [], None
        for first in range(0, len(dialogue), self._stride):
            vectors, memory = self.read(dialogue[first : first + self._stride], memory)
            found.append(vectors)
        return torch.cat(found)

    def forward(self, dialogues: Sequence[Dialogue]) -> Tensor:
        """Classifies each by the mean of its utterances' vectors."""
        return self.head(torch.stack([self.vectors(dialogue).mean(dim=0) for dialogue in dialogues]))
