"""Words: Whisper on CTranslate2, with encoder windows no longer than the speech needs."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol, get_args

import ctranslate2
import numpy as np
import tokenizers
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer

from .audio import RATE, Floats, at_talking_level
from .errors import GironError
from .hub import converted, has_cuda, placement
from .language import has_words, phrase_starts
from .records import Language, Word

FULL_WINDOW = 30.0  # seconds: all that Whisper can take
SHORTEST_WINDOW = 12.0  # Below this, or with less silence after the speech, it starts to loop.
TRAILING_SILENCE = 3.0
TOKENS_PER_SECOND = {"en": 8, "ja": 14}  # well above the fastest talk

# Whisper goes on in the style of its prompt. These make it punctuate, and keep the short replies and restarts that it
# would tidy away. Earlier text of the meeting is no good as a prompt: Whisper then repeats or skips sentences.
_STYLE = {
    "en": " Um, yeah. So, uh, I I think we're gonna, like, try it. Okay? Mm-hmm.",
    "ja": "えーと、そうですね。うん。あの、どうかな?",
}
_LOOP = re.compile(r"(.{1,30}?)\1{4,}", re.DOTALL)  # over tokens, one character each


@dataclass(frozen=True)
class Clip:
    samples: Floats  # at most 30 s
    language: Language
    known: str = ""  # its first words, where they are final already
    skipped: bool = False  # whether it is speech in which a first decode found no words


class Recogniser(Protocol):
    name: str

    def recognise(self, clips: Sequence[Clip]) -> list[list[Word]]:
        """Each clip's words after the known ones, timed from the clip's start."""
        ...

    def japanese_odds(self, samples: Floats) -> float:
        """The log odds that the speech is Japanese and not English."""
        ...


class Whisper:
    def __init__(self, name: str | None = None, threads: int = 0) -> None:
        self.name = name or ("openai/whisper-large-v3-turbo" if has_cuda() else "openai/whisper-small")
        folder = converted(self.name)
        try:
            self._model = ctranslate2.models.Whisper(str(folder), **placement(threads))
            vocabulary = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # `tokenizers` raises nothing narrower.
            raise GironError(f"{self.name} could not be loaded as a Whisper model ({error}).") from None
        self._mel = FeatureExtractor(feature_size=self._model.n_mels)
        self._tokenizers = {
            language: Tokenizer(vocabulary, self._model.is_multilingual, "transcribe", language)
            for language in get_args(Language)
        }

    def japanese_odds(self, samples: Floats) -> float:
        if not self._model.is_multilingual:
            return -math.inf
        chances = dict(self._model.detect_language(self._encode([samples], SHORTEST_WINDOW))[0])
        return math.log((chances["<|ja|>"] + 1e-9) / (chances["<|en|>"] + 1e-9))

    def recognise(self, clips: Sequence[Clip]) -> list[list[Word]]:
        found: dict[int, list[Word]] = {}
        for kind in {(clip.language, clip.skipped) for clip in clips}:
            rows = [row for row, clip in enumerate(clips) if (clip.language, clip.skipped) == kind]
            found.update(zip(rows, self._recognise([clips[row] for row in rows], retry=False), strict=True))
        return [found[row] for row in range(len(clips))]

    def _recognise(self, clips: Sequence[Clip], *, retry: bool) -> list[list[Word]]:
        """Takes clips of one kind. A retry has the full window and no prompt, which ends most loops."""
        language, skipped = clips[0].language, clips[0].skipped
        if language != "en" and not self._model.is_multilingual:
            raise GironError(f"The model {self.name} knows English only.")
        tokenizer = self._tokenizers[language]
        encoded = self._encode([clip.samples for clip in clips], FULL_WINDOW if retry else SHORTEST_WINDOW)
        space = " " if language == "en" else ""
        known = [tokenizer.encode(space + clip.known) if clip.known else [] for clip in clips]
        style = [] if retry or skipped else [tokenizer.sot_prev, *tokenizer.encode(_STYLE[language])]
        prompt = [*style, *tokenizer.sot_sequence, tokenizer.no_timestamps]
        longest = max(len(clip.samples) for clip in clips) / RATE
        budget = min(224, 10 + round(longest * TOKENS_PER_SECOND[language]) + max(map(len, known)))
        results = self._model.generate(
            encoded,
            [prompt + start for start in known],
            beam_size=1,
            max_length=max(2 * budget, budget + len(prompt)),  # It yields at most half of this.
            return_scores=True,
            return_no_speech_prob=True,
            suppress_tokens=[-1, *tokenizer.non_speech_tokens],
        )
        texts, looping = [], []
        for result, start in zip(results, known, strict=True):
            tokens = [token for token in result.sequences_ids[0] if token < tokenizer.eot]
            new = "".join(map(chr, tokens[len(start) :]))
            looping.append(len(tokens) >= budget or _LOOP.search(new) is not None)
            if len(tokens) >= budget:
                new = _LOOP.sub(r"\1", new)
            # What was skipped once is often laughter or noise, so it has to be recognised with more confidence.
            doubts = result.no_speech_prob > 0.6, result.scores[0] < -1.0
            silent = any(doubts) if skipped else all(doubts)
            texts.append(start + ([] if silent else list(map(ord, new))))
        frames = [max(8, len(clip.samples) // self._mel.hop_length) for clip in clips]
        aligned = self._model.align(
            encoded, tokenizer.sot_sequence, [text or [tokenizer.eot] for text in texts], frames
        )
        return [
            self._recognise([clip], retry=True)[0]
            if loops and not retry
            else _timed_words(tokenizer, text, len(start), np.array(alignment.alignments))
            for clip, text, start, alignment, loops in zip(clips, texts, known, aligned, looping, strict=True)
        ]

    def _encode(self, clips: Sequence[Floats], shortest: float) -> ctranslate2.StorageView:
        seconds = min(FULL_WINDOW, max(shortest, math.ceil(max(map(len, clips)) / RATE + TRAILING_SILENCE)))
        features = np.empty((len(clips), self._model.n_mels, round(seconds * 100)), np.float32)
        for row, samples in zip(features, clips, strict=True):
            mel = self._mel(at_talking_level(samples), padding=480)[:, : row.shape[1]]
            row[:] = max(mel.max() - 2, -1.5)  # what silence gives
            row[:, : mel.shape[1]] = mel
        return self._model.encode(ctranslate2.StorageView.from_array(features))


def _timed_words(tokenizer: Tokenizer, tokens: list[int], skip: int, path: np.ndarray) -> list[Word]:
    """Groups the tokens after the first `skip` into words. `path` is the alignment, as (token, frame) rows."""
    if len(tokens) <= skip:
        return []
    steps = np.searchsorted(path[:, 0], np.arange(len(tokens) + 1)).clip(max=len(path) - 1)
    times = (path[steps, 1] * 0.02).tolist()
    pieces, groups = tokenizer.split_tokens_on_unicode(tokens[skip:])
    pieces = [piece.replace("\ufffd", "") for piece in pieces]
    edges = np.cumsum([skip, *map(len, groups)])
    starts = phrase_starts("".join(pieces)) if tokenizer.language_code == "ja" else set()
    words: list[Word] = []
    offset = 0
    for piece, (first, after) in zip(pieces, pairwise(edges), strict=True):
        if has_words(piece) and (not words or piece[0] == " " or offset in starts):
            words.append(Word(text=piece, start=times[first], end=times[after]))
        elif words:  # Punctuation takes no time: what is aligned to it is the pause.
            end = times[after] if has_words(piece) else words[-1].end
            words[-1] = words[-1].but(text=words[-1].text + piece, end=end)
        offset += len(piece)
    return [word.but(text=word.text.strip()) for word in words]
