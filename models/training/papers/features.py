"""Ogino, Himeno and Shimada's 17 features of an utterance, under their numbers."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer
from textblob import en

from ...language import has_words, is_japanese, morphemes, normalise
from ...records import ROLES, Meeting, Utterance

DIALOGUE = (13, 14, 15, 16, 17)
DISCUSSION_GAP = 30  # seconds without a node, which end a discussion

_HEDGES = {"maybe", "likely", "probably", "might", "たぶん", "多分", "おそらく", "しれ"}
_CONNECTIVES = {
    "because",
    "so",
    "though",
    "whether",
    "either",
    "neither",
    "therefore",
    "から",
    "けど",
    "けれど",
    "ため",
}
_JAPANESE_WH = {"何", "なに", "なぜ", "どう", "どこ", "誰", "いつ", "どれ", "どの", "どんな", "どっち", "どちら"}
_CONTENT = ("NN", "VB", "JJ", "RB", "UH", "名詞", "動詞", "形容詞", "形状詞", "副詞", "感動詞")
_SHORT_FORMS = {"can't": "can not", "won't": "will not", "n't": " not", "'re": " are", "'ve": " have", "'ll": " will"}
_SHORT_FORMS |= {"'m": " am", "'d": " would", "let's": "let us", "t's": "t is", "re's": "re is"}

Tagged = list[tuple[str, str]]  # words with their parts of speech


def tagged(text: str) -> Tagged:
    text = normalise(text).lower()
    if is_japanese(text):
        return [(word.text, word.kind) for word in morphemes(text) if has_words(word.text)]
    text = re.sub("|".join(_SHORT_FORMS), lambda match: _SHORT_FORMS[match[0]], text)
    tag: Any = en.tag
    return [(word, kind) for word, kind in tag(text) if has_words(word)]


def one_hot(values: Sequence[object]) -> np.ndarray:
    names, numbers = np.unique(list(map(str, values)), return_inverse=True)
    return np.eye(len(names), dtype=np.float32)[numbers]


class NodeFeatures:
    """For all the meetings' utterances, in order. Features 14 and 17 are labels, which the caller gives or predicts."""

    def __init__(self, meetings: Sequence[Meeting], word_vector: Callable[[str], Any]) -> None:
        nodes = [utterance for meeting in meetings for utterance in meeting.utterances]
        self.meeting = np.repeat(np.arange(len(meetings)), [len(meeting.utterances) for meeting in meetings])
        self._tagged = [tagged(node.text) for node in nodes]
        self.words = words = [[word for word, _ in pairs] for pairs in self._tagged]
        texts = [normalise(node.text).replace("。", ".").replace("、", ",") for node in nodes]
        sentences = [[part for part in re.split(r"[.?!]", text) if has_words(part)] or [""] for text in texts]
        sizes = np.maximum(1, [*map(len, words)])
        overlaps = [[len({*own} & {*words[n]}) if n >= 0 else 0 for n in self.near(i)] for i, own in enumerate(words)]
        values = {
            1: [np.asarray(word_vector(" ".join(own))) for own in words],
            5: [not _HEDGES.isdisjoint(own) for own in words],
            6: [sum(word in _CONNECTIVES for word in own) for own in words],
            7: [sum(round(2 * en.polarity(sentence)) for sentence in own) for own in sentences],
            8: sizes / [*map(len, sentences)],
            9: [sum(kind.startswith("W") or word in _JAPANESE_WH for word, kind in pairs) for pairs in self._tagged],
            10: np.array(overlaps) / sizes[:, None],
            11: [[text.count(mark) for mark in "?.,"] for text in texts],
            12: [text.count("?") for text in texts] / sizes,
            13: [place for meeting in meetings for place in _places(meeting)],
            15: [
                np.arcsinh(_gap(node, nodes[n]) if (n := self.near(i)[2]) >= 0 else 0) for i, node in enumerate(nodes)
            ],
            16: one_hot([node.speaker for node in nodes]),
        }
        self.fixed = {number: np.array(rows, np.float32).reshape(len(nodes), -1) for number, rows in values.items()}

    def near(self, index: int) -> list[int]:
        """The two utterances before and the two after, or -1 where the meeting has none."""
        places = (index - 2, index - 1, index + 1, index + 2)
        return [n if 0 <= n < len(self.meeting) and self.meeting[n] == self.meeting[index] else -1 for n in places]

    def fitted(self, train: np.ndarray, labels: np.ndarray) -> dict[int, np.ndarray]:
        """Features 2, 3 and 4, from the training rows alone."""
        content = [
            [w for w, kind in own if kind.startswith(_CONTENT) and w not in ENGLISH_STOP_WORDS] for own in self._tagged
        ]
        bag = _counts(content)
        having = np.asarray((bag[train] > 0).sum(axis=0))[0]
        kinds = [[kind for _, kind in pairs] for pairs in self._tagged]
        return {
            2: bag[:, (having > 5) & (having < 0.1 * len(train))].toarray(),
            3: np.hstack([_label_scores(self.words, size, train, labels) for size in (2, 3)]),
            4: np.hstack([_label_scores(kinds, size, train, labels) for size in (2, 3)]),
        }


def _counts(documents: Sequence[Sequence[object]]) -> Any:  # noqa: ANN401
    """The one added word keeps the vocabulary from being empty."""
    counts: Any = CountVectorizer(analyzer=lambda terms: [*map(str, terms)]).fit_transform([*documents, [""]])  # pyright: ignore[reportArgumentType]
    return counts[:-1].astype(np.float32)


def _label_scores(documents: list[list[str]], size: int, train: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """For each role, the sum of its shares in an utterance's n-grams. A training row does not count itself."""
    grams = _counts([[*zip(*(own[n:] for n in range(size)), strict=False)] for own in documents]).tocoo()
    roles = np.zeros((len(documents), len(ROLES)), np.float32)
    roles[train, labels[train]] = 1
    others = (grams.T @ roles)[grams.col] - grams.data[:, None] * roles[grams.row]
    shares = others / np.maximum(1, others.sum(axis=1, keepdims=True))
    return sparse.csr_matrix((grams.data, (grams.row, np.arange(grams.nnz))), (len(documents), grams.nnz)) @ shares


def _places(meeting: Meeting) -> list[float]:
    """From 0 to 1 within each discussion: a given segment, or else a run of utterances with no long gap."""
    nodes = meeting.utterances
    gaps = [index for index in range(1, len(nodes)) if _gap(nodes[index - 1], nodes[index]) > DISCUSSION_GAP]
    starts = sorted({0, len(nodes), *([segment.first for segment in meeting.segments] or gaps)})
    return [step / max(1, size - 1) for size in np.diff(starts) for step in range(size)]


def _gap(node: Utterance, following: Utterance) -> float:
    return 0 if node.end is None or following.start is None else following.start - node.end
