"""Ogino, Himeno and Shimada's systems for an utterance's role: SVM, BERT and BERT-CRF, with resampling and ablation."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pycrfsuite
from imblearn.over_sampling import ADASYN, SMOTE, BorderlineSMOTE
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from ...errors import GironError
from ...linear import openings, with_pairs
from ...reading.files import read_source
from ...records import ROLES, Meeting
from ..ami import name_of
from .backbone import Backbone
from .bert import Bert
from .experiment import Experiment, Item, Rows
from .features import DIALOGUE, NodeFeatures, one_hot
from .learning import classify, outputs
from .setup import Setup

GAMMA, COST = 0.001, 100
CRF = {"c1": 1.0, "c2": 0.001, "max_iterations": 60}
RESAMPLERS = {"SMOTE": SMOTE, "ADASYN": ADASYN, "Borderline-SMOTE": BorderlineSMOTE}
GOLD, PLAIN = ", gold inputs", ", no dialogue features"
_NEIGHBOURS = 5  # that a resampler draws from
_LARGEST_KERNEL = 14_000  # rows, up to which it is computed at once: ten times quicker, in at most 2.4 GB

Features = dict[int, np.ndarray]


def roles_experiment(meetings: list[Meeting], cola: Path | None, setup: Setup) -> Experiment:
    nodes = [utterance for meeting in meetings for utterance in meeting.utterances]
    marked = np.flatnonzero([node.role is not None for node in nodes])  # The others serve as neighbours.
    items = [Item(name_of(meeting), u.id, u.role) for meeting in meetings for u in meeting.utterances if u.role]
    labels, texts = np.array([ROLES.index(node.role or "other") for node in nodes]), [node.text for node in nodes]
    given = {14: [str(getattr(node, "act", "")) for node in nodes], 17: [getattr(node, "topic", "") for node in nodes]}
    has_gold = any(map(any, given.values()))
    backbone = Backbone(setup.backbone, setup.layers)
    facts = NodeFeatures(meetings, backbone.word_vector)
    own_words = [
        [*with_pairs(w), *(f"^{o}" for o in openings(w)), t[-1:]] for w, t in zip(facts.words, texts, strict=True)
    ]
    recent = [[w for n in (*facts.near(i)[:2], i) if n >= 0 for w in facts.words[n]] + [""] for i in range(len(nodes))]
    prepared = _after_cola(backbone, cola, setup)

    def systems(chosen: Rows) -> Iterator[tuple[str, np.ndarray]]:
        train, validation, test = (marked[rows] for rows in chosen)

        def guess(documents: list[list[str]], gold: Sequence[object]) -> list[str]:
            return _guess(documents, np.array([*map(str, gold)]), train, facts.meeting)

        def svm(features: Features, resampler: type | None = None) -> np.ndarray:
            table = np.hstack([*features.values()], dtype=np.float32)
            return _svm(*_resample(table[train], labels[train], resampler), table[test])

        shared = facts.fixed | facts.fitted(train, labels)
        live = shared | {14: one_hot(guess(own_words, given[14])), 17: one_hot(guess(recent, given[17]))}
        gold = shared | {number: one_hot(values) for number, values in given.items()}
        plain = {number: values for number, values in shared.items() if number not in DIALOGUE}
        yield "SVM", svm(live)
        yield f"SVM{PLAIN}", svm(plain)
        for name, resampler in RESAMPLERS.items():
            yield f"SVM, {name}", svm(live, resampler)
        bert = Bert(backbone, len(ROLES), setup.tokens)
        bert.layers.load_state_dict(prepared)
        classify(bert, texts, labels, (train, validation), setup)
        yield "BERT", outputs(bert, texts, test).argmax(dim=1).numpy(force=True)
        vectors = outputs(bert.vectors, texts, np.arange(len(texts))).numpy(force=True)
        guessed = one_hot(guess(own_words, labels.tolist()))
        yield "BERT-CRF", _crf(_with_neighbours(facts, vectors, live, guessed), labels, facts.meeting, train, test)
        yield (
            f"BERT-CRF{PLAIN}",
            _crf(_with_neighbours(facts, vectors, plain, guessed), labels, facts.meeting, train, test),
        )
        if has_gold:
            yield f"SVM{GOLD}", svm(gold)
        yield (
            f"BERT-CRF{GOLD}",
            _crf(_with_neighbours(facts, vectors, gold, one_hot(labels.tolist())), labels, facts.meeting, train, test),
        )

    return Experiment("Roles", ROLES, items, 6 + len(RESAMPLERS) + has_gold, systems)


def _after_cola(backbone: Backbone, path: Path | None, setup: Setup) -> dict[str, Any]:
    """The layers, tuned on CoLA where it is given. Its rows are source, label, original mark and sentence."""
    model = Bert(backbone, 2, setup.tokens)
    if path:
        rows = [line.split("\t") for line in read_source(path).decode(errors="replace").splitlines() if line.strip()]
        if any(len(row) != 4 or row[1] not in ("0", "1") for row in rows):
            raise GironError(f"{path} is not CoLA's in_domain_train.tsv.")
        labels, indexes = np.array([int(row[1]) for row in rows]), np.arange(len(rows))
        classify(
            model,
            [row[3] for row in rows],
            labels,
            (indexes, indexes[:0]),
            replace(setup, epochs=1 if setup.layers else 3),
        )
    return model.layers.state_dict()


def _guess(documents: list[list[str]], gold: np.ndarray, train: np.ndarray, meetings: np.ndarray) -> list[str]:
    """A label that is not known live, predicted for every row by a model that has not seen that row's meeting."""
    vectoriser: Any = TfidfVectorizer(analyzer=list, sublinear_tf=True)  # pyright: ignore[reportArgumentType]
    terms = vectoriser.fit([documents[row] for row in train]).transform(documents)
    found = np.empty_like(gold)
    found[:] = gold[train[0]]
    parts = np.where(np.isin(meetings, meetings[train]), meetings % 4, -1)
    for part in np.unique(parts):
        if len(set(gold[learn := train[parts[train] != part]])) > 1:
            found[parts == part] = RidgeClassifier().fit(terms[learn], gold[learn]).predict(terms[parts == part])
    return found.tolist()


def _resample(table: np.ndarray, labels: np.ndarray, resampler: type | None) -> tuple[np.ndarray, np.ndarray]:
    """Fills up each class that has enough rows to draw from."""
    counts = np.bincount(labels)
    for label in np.flatnonzero((counts > _NEIGHBOURS) & (counts < counts.max())) if resampler else ():
        with suppress(ValueError, RuntimeError):  # ADASYN refuses a class that it finds nothing to add to.
            sampler = resampler(sampling_strategy={label: counts.max()}, random_state=0)  # pyright: ignore[reportOptionalCall]
            more, _ = sampler.fit_resample(table[: counts.sum()], labels[: counts.sum()])
            more = more[counts.sum() :]
            table, labels = np.concatenate([table, more]), np.concatenate([labels, np.full(len(more), label)])
    return table, labels


def _svm(table: np.ndarray, labels: np.ndarray, test: np.ndarray) -> np.ndarray:
    if len(set(labels)) == 1:
        return np.full(len(test), labels[0])
    if len(table) > _LARGEST_KERNEL:
        return SVC(C=COST, gamma=GAMMA).fit(table, labels).predict(test)  # pyright: ignore[reportArgumentType]
    model = SVC(C=COST, kernel="precomputed").fit(rbf_kernel(table, gamma=GAMMA), labels)
    return model.predict(rbf_kernel(test, table, gamma=GAMMA))


def _with_neighbours(facts: NodeFeatures, vectors: np.ndarray, features: Features, roles: np.ndarray) -> np.ndarray:
    """Each neighbour adds its features 7 and 13 to 16, and those before also their roles."""
    about = np.hstack([features[number] for number in (7, 13, 14, 15, 16) if number in features])
    near = np.array([facts.near(index) for index in range(len(vectors))]).T
    sides = [np.hstack([about, roles])] * 2 + [about] * 2
    neighbours = [side[rows] * (rows >= 0)[:, None] for side, rows in zip(sides, near, strict=True)]
    return np.hstack([vectors, *features.values(), *neighbours], dtype=np.float32)


def _crf(
    table: np.ndarray, labels: np.ndarray, meetings: np.ndarray, train: np.ndarray, test: np.ndarray
) -> np.ndarray:
    def sequences(rows: np.ndarray) -> Iterator[tuple[list[dict[str, float]], list[str]]]:
        for own in (list(run) for _, run in groupby(rows, meetings.__getitem__)):
            values = [{str(n): value for n, value in enumerate(table[row].tolist()) if value} for row in own]
            yield values, [*map(str, labels[own])]

    library: Any = pycrfsuite
    trainer, tagger = library.Trainer(params=CRF, verbose=False), library.Tagger()
    for sequence in sequences(train):
        trainer.append(*sequence)
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(path := str(Path(folder, "crf")))
        with tagger.open(path):
            return np.array([int(label) for values, _ in sequences(test) for label in tagger.tag(values)])
