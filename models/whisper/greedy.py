"""Greedy decoding of a batch, for engines that can run the decoder step by step.

A task's prompt, known text and guess pass through the decoder in one step, which costs about as much as two tokens on
their own. Only what follows the part of the guess that holds is decoded token by token.

Whisper tends to stop at a sentence's end if the next is unfinished. Where speech is left it is made to go on, once, and
what it then adds is kept if it is sure enough.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Protocol

import numpy as np
from faster_whisper.tokenizer import Tokenizer
from scipy.ndimage import median_filter
from scipy.special import softmax

from ..audio import Floats
from .engine import DOUBTFUL, FRAME, Decoded, Task

HIDDEN = np.float32(-1e4)  # added to a score that attention must pass over; float16 can hold it
_LONGEST_LOOP, _REPEATS = 12, 8  # A decode is cut off once it ends in so many repeats of up to so many tokens.
_EARLY = 1.2  # seconds before the end of the talk


class Batch(Protocol):
    """Encoded clips, and what the decoder has read of each."""

    def step(
        self, tokens: np.ndarray, positions: np.ndarray, mask: Floats, wanted: np.ndarray
    ) -> tuple[Floats, Floats]:
        """Reads (rows, new) tokens under a mask of (rows, 1, new, all tokens).

        Returns the logits at the places `wanted`, which count through all rows, and the attention of the alignment
        heads as (rows, heads, new, encoder positions).
        """
        ...

    def keep(self, rows: list[int]) -> None: ...


class GreedyEngine(ABC):
    @abstractmethod
    def encode(self, mels: Sequence[Floats]) -> Batch: ...

    def japanese_odds(self, mel: Floats, tokenizer: Tokenizer) -> float:
        first = np.zeros((1, 1), np.int64)
        logits, _ = self.encode([mel]).step(first + tokenizer.sot, first, np.zeros((1, 1, 1, 1), np.float32), first[0])
        japanese, english = (tokenizer.tokenizer.token_to_id(name) for name in ("<|ja|>", "<|en|>"))
        return float(logits[0, japanese] - logits[0, english])

    def decode(self, tasks: Sequence[Task], tokenizer: Tokenizer) -> list[Decoded]:
        batch = self.encode([task.mel for task in tasks])
        rows = [_Row(task, tokenizer) for task in tasks]
        active, visible = rows, _start(batch, rows, tokenizer)
        while going := [index for index, row in enumerate(active) if not row.done]:
            if len(going) < len(active):
                batch.keep(going)
                active, visible = [active[index] for index in going], visible[going]
            visible = np.pad(visible, ((0, 0), (0, 1)), constant_values=True)
            tokens, positions = np.array([[[row.tokens[-1]], [row.length - 1]] for row in active]).swapaxes(0, 1)
            logits, attention = batch.step(tokens, positions, _mask(visible[:, None]), np.arange(len(active)))
            for row, scores, heard in zip(active, logits, attention, strict=True):
                row.choose(scores, heard[:, 0])
        return [row.result() for row in rows]


class _Row:
    def __init__(self, task: Task, tokenizer: Tokenizer) -> None:
        self.task = task
        self.tokens: list[int] = []
        self.attention: list[Floats] = []  # (heads, positions) for each token of the text, and for its end
        self.no_speech = 0.0
        self.done = False
        self._chances: list[float] = []
        self._end = tokenizer.eot
        self._banned = np.array(tokenizer.non_speech_tokens)
        self._ended = False
        self._stop: int | None = None  # after how many tokens it was made to go on

    @property
    def length(self) -> int:
        return len(self.task.prompt) + len(self.task.known) + len(self.tokens)

    def choose(self, logits: Floats, attention: Floats) -> None:
        self.attention.append(attention)
        logits = logits[: self._end + 1]
        logits[self._banned] = -np.inf
        token = int(logits.argmax())
        if token == self._end and self._stop is None and self._is_early():
            self._stop, logits[token] = len(self.tokens), -np.inf
            token = int(logits.argmax())
        self._ended = token == self._end
        self.done = self._ended or len(self.tokens) >= self.task.budget or _loops(self.tokens)
        if not self.done:
            self.tokens.append(token)
            self._chances.append(1 / np.exp(logits - logits[token]).sum())

    def result(self) -> Decoded:
        chances, count = np.array(self._chances, np.float32), len(self.tokens)
        if self._stop is not None and not (self._ended and np.log(chances[self._stop :]).mean() >= DOUBTFUL):
            count, self._ended = self._stop, True
        return Decoded(self.tokens[:count], chances[:count], self._times(count), self.no_speech, self._ended)

    def _is_early(self) -> bool:
        has_text = self.task.known or self.tokens
        return bool(
            has_text and self.task.talk > _EARLY and self._times(len(self.tokens))[-1] < self.task.talk - _EARLY
        )

    def _times(self, count: int) -> np.ndarray:
        """When each of the first tokens starts, and then when the last of them ends."""
        known, positions = len(self.task.known), max(1, self.task.mel.shape[1] // 2)
        return align(np.stack(self.attention[: known + count + 1], axis=1)[:, :, :positions])[known:] * FRAME


def _start(batch: Batch, rows: list[_Row], tokenizer: Tokenizer) -> np.ndarray:
    """Reads all that is given at once. Returns which of those tokens each row goes on from."""
    given = [row.task.prompt + row.task.known + row.task.guess for row in rows]
    width = max(map(len, given))
    places = [
        [row.task.prompt.index(tokenizer.sot), *range(row.length - 1, len(tokens))]
        for row, tokens in zip(rows, given, strict=True)
    ]
    logits, attention = batch.step(
        np.array([tokens + [tokenizer.eot] * (width - len(tokens)) for tokens in given]),
        np.tile(np.arange(width), (len(rows), 1)),
        _mask(np.tile(np.tri(width, dtype=bool), (len(rows), 1, 1))),
        np.concatenate([np.add(wanted, index * width) for index, wanted in enumerate(places)]),
    )
    parts = np.split(logits, np.cumsum(list(map(len, places)))[:-1])
    for row, (opening, *following), heard in zip(rows, parts, attention, strict=True):
        row.no_speech = float(softmax(opening)[tokenizer.no_timestamps - 1])
        row.attention += [heard[:, place] for place in range(len(row.task.prompt) - 1, row.length - 1)]
        for scores, guessed in zip(following, [*row.task.guess, None], strict=True):
            row.choose(scores, heard[:, row.length - 1])
            if row.done or row.tokens[-1] != guessed:
                break
    return np.arange(width) < np.array([[row.length - 1] for row in rows])


def _mask(visible: np.ndarray) -> Floats:
    return np.where(visible[:, None], np.float32(0), HIDDEN)


def _loops(tokens: list[int]) -> bool:
    return any(
        tokens[-size * _REPEATS :] == tokens[-size:] * _REPEATS
        for size in range(1, min(_LONGEST_LOOP, len(tokens)) + 1)
    )


def align(attention: Floats) -> np.ndarray:
    """The position at which each token starts, from (heads, tokens, positions), by dynamic time warping."""
    attention = attention / (attention.sum(axis=2, keepdims=True) + 1e-20)
    attention = (attention - attention.mean(axis=1, keepdims=True)) / (attention.std(axis=1, keepdims=True) + 1e-20)
    gains = median_filter(attention.ravel(), 7).reshape(attention.shape).mean(axis=0, dtype=np.float64)
    sums = gains.cumsum(axis=1)
    best = sums[0]  # the gain of the best path that reaches each position with the current token
    entries = np.empty_like(gains)
    for token in range(1, len(gains)):
        entries[token] = np.maximum(best, np.concatenate([[-np.inf], best[:-1]])) - sums[token] + gains[token]
        best = np.maximum.accumulate(entries[token]) + sums[token]
    starts, last = np.zeros(len(gains), int), gains.shape[1] - 1
    for token in range(len(gains) - 1, 0, -1):
        starts[token] = last = entries[token, : last + 1].argmax()
    return starts
