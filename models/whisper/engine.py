"""What the recogniser asks of an engine."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from faster_whisper.tokenizer import Tokenizer

from ..audio import Floats

FRAME = 0.02  # seconds for each position of the encoder, which is two frames of a spectrogram
POSITIONS = 1500  # the 30 s that Whisper was trained on
DOUBTFUL = -0.85  # Below this mean log chance, words that Whisper first left out are taken for noise.


@dataclass(frozen=True)
class Task:
    mel: Floats  # (bands, frames), without padding
    prompt: list[int]  # up to the token after which the text starts
    known: list[int]  # the text's first tokens
    guess: list[int]  # what may follow them. It can save time, and has no say in the result.
    budget: int  # the most tokens to add
    talk: float = 0.0  # the time up to which there is speech. An engine that can, goes on if Whisper stops well before.


@dataclass(frozen=True)
class Decoded:
    tokens: list[int]  # those after the known ones
    chances: Floats  # of each token
    times: np.ndarray  # when each token starts, and then when the last ends
    no_speech: float  # the chance that nothing was said
    ended: bool  # False where the decode had to be cut off


class Engine(Protocol):
    label: str  # the library, device and precision
    bands: int

    def decode(self, tasks: Sequence[Task], tokenizer: Tokenizer) -> list[Decoded]:
        """Greedily. The tasks may differ in language; `tokenizer` serves for the special tokens alone."""
        ...

    def japanese_odds(self, mel: Floats, tokenizer: Tokenizer) -> float: ...


def padded(mel: Floats, frames: int) -> Floats:
    """Adds what silence gives."""
    whole = np.full((len(mel), frames), max(mel.max() - 2, -1.5), np.float32)
    whole[:, : mel.shape[1]] = mel[:, :frames]
    return whole
