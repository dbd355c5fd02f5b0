"""Whisper on CTranslate2: the engine for CUDA, and for models that come in its format."""

import math
from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import numpy as np
from faster_whisper.tokenizer import Tokenizer

from ..audio import Floats
from ..devices import describe, placement
from .engine import FRAME, POSITIONS, Decoded, Task, padded

# A CPU can't afford the whole window. Below these lengths in seconds, Whisper starts to loop.
SHORTEST_WINDOW, TRAILING_SILENCE = 12.0, 3.0


class CTranslate2Whisper:
    def __init__(self, folder: Path, threads: int) -> None:
        self._model = ctranslate2.models.Whisper(str(folder), **placement(threads))
        self.bands: int = self._model.n_mels
        self.label = describe(self._model)

    def japanese_odds(self, mel: Floats, tokenizer: Tokenizer) -> float:
        chances = dict(self._model.detect_language(self._encode([mel]))[0])
        return math.log((chances["<|ja|>"] + 1e-9) / (chances["<|en|>"] + 1e-9))

    def decode(self, tasks: Sequence[Task], tokenizer: Tokenizer) -> list[Decoded]:
        """The rows of a batch need prompts of one length, and their alignment one language."""
        batches: dict[tuple[int, ...], list[int]] = {}
        for row, task in enumerate(tasks):
            start = task.prompt.index(tokenizer.sot)
            batches.setdefault((start, *task.prompt[start:-1]), []).append(row)
        found: dict[int, Decoded] = {}
        for (_, *opening), rows in batches.items():
            found.update(zip(rows, self._decode([tasks[row] for row in rows], opening, tokenizer), strict=True))
        return [found[row] for row in range(len(tasks))]

    def _decode(self, tasks: Sequence[Task], opening: list[int], tokenizer: Tokenizer) -> list[Decoded]:
        encoded = self._encode([task.mel for task in tasks])
        longest = max(len(task.known) + task.budget for task in tasks) + 1
        results = self._model.generate(
            encoded,
            [task.prompt + task.known for task in tasks],
            beam_size=1,
            max_length=min(448, max(2 * longest, longest + len(tasks[0].prompt))),  # It yields at most half of this.
            return_no_speech_prob=True,
            suppress_blank=False,
            suppress_tokens=[-1, *tokenizer.non_speech_tokens],
        )
        added = [
            [token for token in result.sequences_ids[0][len(task.known) :] if token < tokenizer.eot]
            for task, result in zip(tasks, results, strict=True)
        ]
        texts = [task.known + new[: task.budget] or [tokenizer.eot] for task, new in zip(tasks, added, strict=True)]
        aligned = self._model.align(encoded, opening, texts, [max(8, task.mel.shape[1]) for task in tasks])
        decoded = []
        for task, new, result, alignment in zip(tasks, added, results, aligned, strict=True):
            tokens, first, path = new[: task.budget], len(task.known), np.array(alignment.alignments)
            steps = np.searchsorted(path[:, 0], first + np.arange(len(tokens) + 1)).clip(max=len(path) - 1)
            chances = np.array(alignment.text_token_probs[first : first + len(tokens)], np.float32)
            decoded.append(Decoded(tokens, chances, path[steps, 1] * FRAME, result.no_speech_prob, tokens == new))
        return decoded

    def _encode(self, mels: Sequence[Floats]) -> ctranslate2.StorageView:
        frames = 2 * POSITIONS
        if self._model.device == "cpu":
            longest = max(mel.shape[1] for mel in mels) / 100
            frames = min(frames, 100 * math.ceil(max(SHORTEST_WINDOW, longest + TRAILING_SILENCE)))
        return self._model.encode(ctranslate2.StorageView.from_array(np.stack([padded(mel, frames) for mel in mels])))
