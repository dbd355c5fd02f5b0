"""Scores as Markdown tables."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence

from .predictions import Comparison, Prediction
from .scores import Score, by_table, label_matrix, scores


def markdown(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [_row(headings), "|---" * len(headings) + "|", *map(_row, rows)]
    return "\n".join(lines) + "\n"


def span(score: Score) -> str:
    return "" if math.isnan(score.interval[0]) else "{:.2f} to {:.2f}".format(*score.interval)


def report(predictions: Sequence[Prediction], *, details: bool = True) -> str:
    """The main figures; then each class's figures with the confusion matrix."""
    scored = [(table, list(scores(table))) for table in by_table(predictions)]
    rows = [
        (
            table[0].task,
            table[0].source,
            len(table),
            score.measure,
            score.value,
            score.trivial,
            span(score),
            score.baseline,
        )
        for table, found in scored
        for score in found
        if not score.measure.startswith("F1 on") or score.measure == "F1 on low"
    ]
    headings = ("Task", "Data", "Items", "Measure", "Giron", "Trivial baseline", "95% interval", "The baseline")
    classes = [_classes(table, found) for table, found in scored if details and table[0].kind == "label"]
    return "\n".join([markdown(headings, rows), *classes])


def comparisons(found: Iterable[Comparison]) -> str:
    headings = ("Task", "Data", "One", "Other", "Items", "Error of one", "Error of other", "Test", "p")
    return markdown(headings, [(c.task, c.source, *c.systems, c.items, *c.errors, c.test, c.p) for c in found])


def _classes(table: Sequence[Prediction], found: Sequence[Score]) -> str:
    labels, matrix = label_matrix(table)
    f1 = {score.measure.removeprefix("F1 on "): score for score in found}

    def rows() -> Iterator[Sequence[object]]:
        for label, row, taken, right in zip(labels, matrix, matrix.sum(axis=0), matrix.diagonal(), strict=True):
            if row.any():
                yield label, row.sum(), right / max(1, taken), right / row.sum(), f1[label].value, span(f1[label]), *row

    headings = ["Label", "Items", "Precision", "Recall", "F1", "95% interval", *(f"as {label}" for label in labels)]
    return f"### {table[0].task}: {table[0].source}\n\n{markdown(headings, rows())}"


def _row(cells: Sequence[object]) -> str:
    return "| " + " | ".join(map(_cell, cells)) + " |"


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.3f}"
    return re.sub(r"[|<\[\\`]", r"\\\g<0>", " ".join(str(value).split()))
