"""Words: prompts Whisper, on any of its engines, and turns its tokens into timed words."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol, get_args

import numpy as np
import tokenizers
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer

from .audio import RATE, Floats, at_talking_level
from .errors import GironError
from .language import has_words, letters, phrase_starts
from .records import Language, Word
from .whisper.engine import DOUBTFUL, POSITIONS, Decoded, Engine, Task

BATCH = 8  # clips
LONGEST_TEXT = 223  # tokens: half of what the decoder can hold, and the rest is for the prompt
TOKENS_PER_SECOND = {"en": 8, "ja": 14}  # well above the fastest talk

# Whisper goes on in the style of its prompt. These make it punctuate, and keep the short replies and restarts that it
# would tidy away. Earlier text of the meeting is no good as a prompt: Whisper then repeats or skips sentences.
_STYLE = {
    "en": " Um, yeah. So, uh, I I think we're gonna, like, try it. Okay? Mm-hmm.",
    "ja": "えーと、そうですね。うん。あの、どうかな?",
}
_GIVEAWAYS = ("gonna, like, try it", "I I think we're gonna", "うん。あの、どうかな")
_RECITED = 0.4  # Two of the prompt's words in a row give it away too, where they have less confidence.
_COMMA = {"en": ", ", "ja": "、"}
_LOOP = re.compile(r"(.{1,30}?)\1{4,}", re.DOTALL)  # over tokens, one character each


@dataclass(frozen=True)
class Clip:
    samples: Floats  # at most 30 s
    language: Language
    known: str = ""  # its first words, where they are final already
    guess: str = ""  # the words that may follow those; it saves time and changes nothing
    terms: tuple[str, ...] = ()  # names and terms to favour
    talk: float = 0.0  # the time up to which it has speech, where that is known
    skipped: bool = False  # whether it is speech in which a first decode found no words


class Recogniser(Protocol):
    name: str
    label: str  # the library, device and precision that it runs on

    def recognise(self, clips: Sequence[Clip]) -> list[list[Word]]:
        """Each clip's words after the known ones, timed from the clip's start."""
        ...

    def japanese_odds(self, samples: Floats) -> float:
        """The log odds that the speech is Japanese and not English."""
        ...


class Whisper:
    def __init__(self, name: str, engine: Engine, vocabulary: tokenizers.Tokenizer) -> None:
        self.name, self.label, self._engine = name, engine.label, engine
        self._multilingual = vocabulary.token_to_id("<|endoftext|>") == 50257  # It is 50256 in the English models.
        self._mel = FeatureExtractor(feature_size=engine.bands)
        self._tokenizers = {
            language: Tokenizer(vocabulary, self._multilingual, "transcribe", language)
            for language in get_args(Language)
        }

    def japanese_odds(self, samples: Floats) -> float:
        if not self._multilingual:
            return -math.inf
        return self._engine.japanese_odds(self._spectrogram(samples), self._tokenizers["en"])

    def recognise(self, clips: Sequence[Clip]) -> list[list[Word]]:
        if not self._multilingual and any(clip.language != "en" for clip in clips):
            raise GironError(f"The model {self.name} knows English only.")
        found: dict[int, list[Word]] = {}
        longest_first = sorted(range(len(clips)), key=lambda row: -len(clips[row].samples))
        for first in range(0, len(clips), BATCH):
            rows = longest_first[first : first + BATCH]
            found.update(zip(rows, self._recognise([clips[row] for row in rows], retry=False), strict=True))
        return [found[row] for row in range(len(clips))]

    def _recognise(self, clips: Sequence[Clip], *, retry: bool) -> list[list[Word]]:
        """A retry has no prompt, which ends most loops and all echoes of the prompt."""
        results = self._engine.decode([self._task(clip, retry) for clip in clips], self._tokenizers["en"])
        found = []
        for clip, result in zip(clips, results, strict=True):
            text = "".join(map(chr, result.tokens))
            if not retry and (not result.ended or _LOOP.search(text) or self._echoes(clip, result)):
                found += self._recognise([clip], retry=True)
            elif not text or _is_silent(result, clip):
                found.append([])
            else:
                repeats = [] if result.ended else [range(loop.end(1), loop.end()) for loop in _LOOP.finditer(text)]
                kept = np.setdiff1d(np.arange(len(text)), [place for repeat in repeats for place in repeat])
                found.append(_timed_words(self._tokenizers[clip.language], result, kept))
        return found

    def _echoes(self, clip: Clip, result: Decoded) -> bool:
        """Where it makes out little, Whisper may recite its prompt."""
        if clip.skipped or not result.tokens:
            return False
        tokenizer, listed = self._tokenizers[clip.language], _COMMA[clip.language].join
        text, style = tokenizer.decode(result.tokens), letters(_STYLE[clip.language])
        pieces = [*_GIVEAWAYS, *(listed(clip.terms[first : first + 3]) for first in range(len(clip.terms) - 2))]
        return any(piece in text for piece in pieces) or any(
            max(first.confidence, second.confidence) < _RECITED and letters(first.text + second.text) in style
            for first, second in pairwise(_timed_words(tokenizer, result, np.arange(len(result.tokens))))
        )

    def _task(self, clip: Clip, retry: bool) -> Task:
        tokenizer = self._tokenizers[clip.language]
        space = " " if clip.language == "en" else ""
        known, guess = (tokenizer.encode(space + text) if text else [] for text in (clip.known, clip.guess))
        prompt = [*tokenizer.sot_sequence, tokenizer.no_timestamps]
        if not (retry or clip.skipped):
            listed = _COMMA[clip.language].join(clip.terms) + ("." if space else "。")
            terms = tokenizer.encode(space + listed) if clip.terms else []
            style = tokenizer.encode(_STYLE[clip.language])
            prompt = [tokenizer.sot_prev, *terms[: LONGEST_TEXT - 1 - len(style) - len(prompt)], *style, *prompt]
        known = known[-LONGEST_TEXT // 2 :]
        budget = min(LONGEST_TEXT - len(known), 10 + round(len(clip.samples) / RATE * TOKENS_PER_SECOND[clip.language]))
        return Task(self._spectrogram(clip.samples), prompt, known, guess[:budget], budget, clip.talk)

    def _spectrogram(self, samples: Floats) -> Floats:
        return self._mel(at_talking_level(samples), padding=480)[:, : 2 * POSITIONS]


def _is_silent(result: Decoded, clip: Clip) -> bool:
    """What was skipped once is often laughter or noise, so it has to be recognised with more confidence."""
    score, quiet = float(np.log(result.chances + 1e-9).mean()), result.no_speech > 0.6
    return score < (-0.45 if quiet else DOUBTFUL) if clip.skipped else quiet and score < -1.0


def _timed_words(tokenizer: Tokenizer, result: Decoded, kept: np.ndarray) -> list[Word]:
    """Groups the tokens at the places `kept` into words."""
    pieces, groups = tokenizer.split_tokens_on_unicode([result.tokens[place] for place in kept])
    pieces = [piece.replace("\ufffd", "") for piece in pieces]
    edges = np.cumsum([0, *map(len, groups)])
    starts = phrase_starts("".join(pieces)) if tokenizer.language_code == "ja" else set()
    words: list[Word] = []
    offset = opening = 0
    for piece, (first, after) in zip(pieces, pairwise(edges), strict=True):
        places = kept[first:after]
        start, end = result.times[[places[0], places[-1] + 1]].tolist()
        chance = float(result.chances[places].mean())
        if has_words(piece) and (not words or piece[0] == " " or offset in starts):
            words.append(Word(text=piece, start=start, end=end, confidence=chance))
            opening = places[0]
        elif words:  # Punctuation takes no time: what is aligned to it is the pause.
            words[-1] = words[-1].but(text=words[-1].text + piece)
            if has_words(piece):
                words[-1] = words[-1].but(end=end, confidence=float(result.chances[opening : places[-1] + 1].mean()))
        offset += len(piece)
    return [word.but(text=word.text.strip(), confidence=round(word.confidence, 2)) for word in words]
