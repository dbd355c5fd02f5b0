"""Whether generated items help a rare class more than class weights or SMOTE do."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import product

import numpy as np
import torch
from imblearn.over_sampling import SMOTE
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.utils.class_weight import compute_sample_weight

from ...linear import Features
from ...records import LEVELS, ROLES
from ...roles import role_examples
from ...segment_features import digest, segment_features
from ...substance import telling
from ..ami import name_of
from ..augment.checks import sort_of
from ..augment.origin import MIXES, may_teach
from ..augment.texts import Text
from ..course import Course
from ..fitting import term_matrix
from .backbone import Backbone
from .bert import Bert
from .experiment import Experiment, Item, Rows
from .learning import classify, outputs
from .setup import Setup

PAPER_SIZES = {"low": 9, "middle": 97, "high": 72}
WEIGHTS = "class weights"
LINEAR, BERT = "Giron's features", "BERT"

Extras = Mapping[str, Callable[[Text], bool]]  # which generated texts each system adds
BY_MIX: Extras = {f"mix {mix}": lambda text, own=levels: text.label in own for mix, levels in MIXES.items()}
BY_PERSONA: Extras = {sort: lambda text, own=sort: sort_of(text) == own for sort in ("personas", "no persona")}


def augmentation_experiment(
    real: Sequence[Text], made: Sequence[Text], course: Course, setup: Setup, *, scarce: bool
) -> Experiment:
    """With `scarce`, each fold learns from only as many real segments as the paper's corpus has.

    Only real texts are items, so no generated one can be in a fold's validation or test.
    """
    roles, texts = real[0].kind == "utterances", [*real, *made]
    classes: Sequence[str] = ROLES if roles else LEVELS
    labels = np.array([classes.index(text.label) for text in texts])
    ways = BY_PERSONA if any(text.origin and text.origin.persona for text in made) else BY_MIX
    extras = {name: chosen for name, adds in ways.items() if (chosen := np.array(list(map(adds, made)))).any()}
    matrix = _matrix(_features(texts, course))
    backbone = None if roles else Backbone(setup.backbone, setup.layers)

    def systems(rows: Rows) -> Iterator[tuple[str, np.ndarray]]:
        seed = torch.initial_seed()
        learn = _few(rows.train, labels, np.random.default_rng(seed)) if scarce else rows.train
        wholes = ([texts[row].whole for row in side] for side in (learn, [*rows.validation, *rows.test]))
        may = np.array(may_teach((text.origin for text in made), *wholes))
        added = {name: np.r_[learn, len(real) + np.flatnonzero(chosen & may)] for name, chosen in extras.items()}
        weights = np.ones(len(texts))  # Generated items have no say in them, or the real rare ones would lose theirs.
        weights[learn] = compute_sample_weight("balanced", labels[learn])
        linear = partial(_linear, scored=matrix[rows.test])
        yield LINEAR, linear(matrix[learn], labels[learn])
        yield f"{LINEAR}, {WEIGHTS}", linear(matrix[learn], labels[learn], weights=weights[learn])
        # A few items are fitted exactly whatever their weight, unless the penalty is high.
        yield (
            f"{LINEAR}, {WEIGHTS} and a high penalty",
            linear(matrix[learn], labels[learn], weights=weights[learn], penalty=100),
        )
        yield f"{LINEAR}, SMOTE", linear(*_smote(matrix[learn], labels[learn], seed))
        for name, more in added.items():
            yield f"{LINEAR}, {name}", linear(matrix[more], labels[more])
            yield f"{LINEAR}, {name} and {WEIGHTS}", linear(matrix[more], labels[more], weights=weights[more])
        for (name, more), weighted in product(({"": learn} | added).items(), (False, True)) if backbone else ():
            assert backbone
            torch.manual_seed(seed)
            inputs, model = [" ".join(text.text.split()) for text in texts], Bert(backbone, len(classes), setup.tokens)
            loss = partial(_weighted_loss, labels=labels, weights=weights) if weighted else None
            classify(model, inputs, labels, (more, rows.validation), setup, loss)
            system = ", ".join(filter(None, [BERT, " and ".join(filter(None, [name, WEIGHTS * weighted]))]))
            yield system, outputs(model, inputs, rows.test).argmax(dim=1).numpy(force=True)

    items = [Item(name_of(text.meeting) if text.meeting else text.group, text.name, text.label) for text in real]
    size = 4 + 2 * len(extras) + (0 if roles else 2 + 2 * len(extras))
    return Experiment("Roles" if roles else "Effectiveness", classes, items, size, systems)


def _features(texts: Sequence[Text], course: Course) -> Iterator[Features]:
    """As the shipped models have them. The dialogue acts and the terms' rarity in them owe nothing to these labels."""
    last, lines, examples = None, [], []
    for text in course.track(texts, "Reading"):
        if text.meeting is not last:
            last, lines = text.meeting, course.encoder.read(text.meeting.utterances)
            examples = role_examples(course.parts["acts"], lines) if text.kind == "utterances" else []
        if examples:
            yield examples[text.span[0]]
        else:
            own, arrays = [lines[n] for n in text.span if lines[n].words], course.parts["effectiveness"].arrays
            yield segment_features([digest(line, arrays) for line in telling(own) or own], arrays)


def _matrix(features: Iterator[Features]) -> sparse.csr_matrix:
    examples = list(features)
    dense = np.stack([np.r_[example.dense, example.context] for example in examples])
    return sparse.csr_matrix(sparse.hstack([term_matrix(examples)[1], sparse.csr_matrix(dense - dense.mean(axis=0))]))


def _few(rows: np.ndarray, labels: np.ndarray, random: np.random.Generator) -> np.ndarray:
    own = (random.permutation(rows[labels[rows] == LEVELS.index(level)]) for level in LEVELS)
    return np.concatenate([some[: PAPER_SIZES[level]] for level, some in zip(LEVELS, own, strict=True)])


def _linear(
    learn: sparse.csr_matrix,
    labels: np.ndarray,
    scored: sparse.csr_matrix,
    weights: np.ndarray | None = None,
    penalty: float = 3,
) -> np.ndarray:
    if len(set(labels)) == 1:
        return np.full(scored.shape[0], labels[0])  # pyright: ignore[reportOptionalSubscript]
    return LogisticRegression(C=1 / penalty, tol=1e-3, max_iter=500).fit(learn, labels, weights).predict(scored)


def _smote(learn: sparse.csr_matrix, labels: np.ndarray, seed: int) -> tuple[sparse.csr_matrix, np.ndarray]:
    """A class with a single item has no neighbour, and stays as it is."""
    counts = np.bincount(labels)
    if len(wanted := {label: counts.max() for label in np.flatnonzero(counts > 1)}) < 2:
        return learn, labels
    smote = SMOTE(sampling_strategy=wanted, k_neighbors=min(5, counts[counts > 1].min() - 1), random_state=seed)  # pyright: ignore[reportArgumentType]
    return smote.fit_resample(learn, labels)  # pyright: ignore[reportReturnType]


def _weighted_loss(logits: torch.Tensor, batch: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> torch.Tensor:
    gold = torch.tensor(labels[batch], device=logits.device)
    return (
        torch.nn.functional.cross_entropy(logits, gold, reduction="none") * logits.new_tensor(weights[batch])
    ).mean()
