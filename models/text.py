"""One pass of a multilingual encoder over each utterance, shared by roles, topics and effectiveness."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import ctranslate2
import numpy as np
import tokenizers

from .audio import Floats
from .devices import describe, placement
from .hub import converted
from .language import normalise, split_words
from .records import ROLES, Utterance

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# AMI's dialogue acts, with the numbers of their types. The rare ones are joined.
ACTS = {
    "backchannel": (1,),
    "stall": (2,),
    "fragment": (3,),
    "inform": (4,),
    "suggest": (6,),
    "offer": (7,),
    "assess": (9,),
    "ask for facts": (5, 13),
    "ask for views": (8, 11),
    "understand": (12,),
    "be social": (14, 15),
    "other": (16,),
}
_LONGEST_TEXT = 2000  # characters; of a longer utterance the models read the start and the end
_BATCH = 32
_SENTENCE_END = re.compile(r"(?<=[.?!]) |(?<=[。?!]) ?")


@dataclass
class Line:
    """An utterance as the text models see it."""

    speaker: str
    start: float | None
    end: float | None
    text: str
    words: list[str]
    vector: Floats
    audibility: float | None = None
    roles: Floats = field(default_factory=lambda: np.zeros(len(ROLES), np.float32))  # chances, once labelled
    acts: Floats = field(default_factory=lambda: np.zeros(len(ACTS), np.float32))  # likewise
    id: str = ""

    def gap_after(self, earlier: Line) -> float | None:
        return None if self.start is None or earlier.end is None else self.start - earlier.end


def likeness(one: Line, other: Line) -> float:
    """The cosine of their meanings."""
    return float(one.vector @ other.vector / (np.linalg.norm(one.vector) * np.linalg.norm(other.vector) + 1e-9))


def meaning(lines: Sequence[Line]) -> Floats:
    """The mean of their vectors, where longer lines count for more."""
    return np.average([line.vector for line in lines], axis=0, weights=[len(line.words) + 1 for line in lines])


def _as_read(text: str) -> str:
    """A sentence that is said again counts once, unless all is as short as "Yeah. Yeah."."""
    half = _LONGEST_TEXT // 2
    text = normalise(text if len(text) <= 2 * half else text[:half] + text[-half:])
    sentences = [sentence for sentence in _SENTENCE_END.split(text) if sentence]
    once = dict.fromkeys(sentences)
    return " ".join(once).replace("。 ", "。") if len(once) < len(sentences) and len(text.encode()) > 20 else text


class TextEncoder:
    def __init__(self, name: str = ENCODER) -> None:
        self.name = name
        folder = converted(name)
        self._model = ctranslate2.Encoder(str(folder), **placement(threads=1))  # More cost more to wake than they save.
        self.label = describe(self._model)
        self._tokenizer = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(128)

    def read(self, utterances: Sequence[Utterance]) -> list[Line]:
        texts = [_as_read(utterance.text) for utterance in utterances]
        return [
            Line(u.speaker, u.start, u.end, text, split_words(text), vector, u.audibility, id=u.id)
            for u, text, vector in zip(utterances, texts, self.encode(texts), strict=True)
        ]

    def encode(self, texts: Sequence[str]) -> list[Floats]:
        """The mean of each text's token states."""
        tokens = {text: self._tokenizer.encode(text).ids for text in dict.fromkeys(texts)}
        by_length = sorted(tokens, key=lambda text: len(tokens[text]))
        vectors: dict[str, Floats] = {}
        for first in range(0, len(by_length), _BATCH):
            batch = by_length[first : first + _BATCH]
            output = self._model.forward_batch([tokens[text] for text in batch]).last_hidden_state
            states = np.array(output.to_device(ctranslate2.Device.cpu).to(ctranslate2.DataType.float32))
            vectors.update(
                (text, row[: len(tokens[text])].mean(axis=0)) for text, row in zip(batch, states, strict=True)
            )
        return [vectors[text] for text in texts]
