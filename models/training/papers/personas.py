"""Sawasaki and Endo's experiments on a plain classification set such as livedoor."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...text import TextEncoder
from ..augment import checks
from ..augment.checks import SHARES, sort_of
from ..augment.texts import Text
from ..course import Track
from ..predictions import Prediction
from ..tables import markdown
from .experiment import Experiment, Item, Rows

TFIDF, VECTORS = "TF-IDF", "Encoder vectors"
# In percent: BERT's and TF-IDF's accuracy; then labels kept by sources, and by rewrites with and without personas
PUBLISHED = {
    "dokujo-tsushin": (82, 86, 80, 62, 13),
    "it-life-hack": (87, 88, 88, 67, 23),
    "kaden-channel": (79, 88, 80, 53, 14),
    "livedoor-homme": (81, 82, 80, 60, 10),
    "movie-enter": (90, 91, 92, 79, 6),
    "peachy": (80, 81, 79, 55, 11),
    "smax": (92, 100, 94, 73, 11),
    "sports-watch": (94, 89, 93, 80, 4),
    "topic-news": (88, 93, 94, 86, 7),
}


def vectors_experiment(texts: Sequence[Text], encoder: TextEncoder) -> Experiment:
    classes = sorted({text.label for text in texts})
    vectors, labels = checks.vectors(texts, encoder), np.array([text.label for text in texts])

    def systems(rows: Rows) -> Iterator[tuple[str, np.ndarray]]:
        learn = np.r_[rows.train, rows.validation]
        found = checks.classify([texts[n] for n in learn], [texts[n] for n in rows.test.tolist()])
        yield TFIDF, np.searchsorted(classes, found)
        found = checks.perceptron(vectors[learn], list(labels[learn]), vectors[rows.test])
        yield VECTORS, np.searchsorted(classes, found)

    return Experiment("Categories", classes, [Item(text.group, text.name, text.label) for text in texts], 2, systems)


def accuracies(predictions: Sequence[Prediction]) -> str:
    def share(system: str, label: str) -> float:
        return float(
            np.mean([p.gold == p.found for p in predictions if p.system == system and label in (p.gold, "all")])
        )

    rows = [
        (label, share(TFIDF, label), share(VECTORS, label), *_published(label, (1, 0)))
        for label in [*sorted({p.gold for p in predictions}), "all"]
    ]
    return markdown(("Accuracy on", TFIDF, VECTORS, "Paper, TF-IDF", "Paper, BERT"), rows)


def rewrite_checks(made: Sequence[Text], real: Sequence[Text], encoder: TextEncoder, seeds: int, track: Track) -> str:
    alike, kept = np.array(checks.likeness(made, real, encoder)), checks.kept_labels(made, real)
    sorts, papers = np.array(list(map(sort_of, made))), {"real": 2, "personas": 3, "no persona": 4}
    rows = []
    for sort, column in papers.items():
        if own := [text.label == found for text, found in kept if sort_of(text) == sort]:
            means = alike[sorts == sort].mean(axis=0).tolist() if sort != "real" else ["", ""]
            paper = np.mean([row[column] for row in PUBLISHED.values()]) / 100 if real[0].label in PUBLISHED else ""
            rows.append((sort, len(own), *means, float(np.mean(own)), paper))
    curve = [(sort, *values.mean(axis=1)) for sort, values in checks.curve(made, real, seeds, track).items()]
    return "\n".join(
        [
            markdown(("Texts", "Number", "Cosine with the source", "BLEU", "Label kept", "Paper"), rows),
            markdown(("Accuracy with real texts replaced by", *(f"{share:.1%}" for share in SHARES)), curve),
        ]
    )


def _published(label: str, columns: Sequence[int]) -> list[object]:
    return [f"{PUBLISHED[label][column] / 100:.2f}" if label in PUBLISHED else "" for column in columns]
