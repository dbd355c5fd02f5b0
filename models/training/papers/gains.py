"""The table of an experiment on augmentation: each system's F1, and its gain over class weights."""

from collections.abc import Sequence

import numpy as np

from ..metrics import RESAMPLES, class_f1, mean_f1
from ..predictions import Prediction
from ..scores import by_table
from ..tables import markdown
from .augmentation import BERT, WEIGHTS
from .experiment import MAJORITY

# Hashiguchi and Shimada's weighted F1, and F1 on low
PUBLISHED = {
    BERT: "0.534; 0.000",
    f"{BERT}, mix all": "low 0.138",
    f"{BERT}, mix low-and-high": "0.547; 0.110",
    f"{BERT}, mix low": "0.560; 0.156",
}


def gains(predictions: Sequence[Prediction], classes: Sequence[str], rare: Sequence[str]) -> str:
    """The 95% intervals are by bootstrap over both meetings and seeds, with the same draws for every system."""
    meetings = {name: number for number, name in enumerate(sorted({p.meeting for p in predictions}))}
    seeds, random = 1 + max(p.repeat for p in predictions), np.random.default_rng(0)
    draws = [
        np.r_[np.ones((1, size)), random.multinomial(size, np.full(size, 1 / size), RESAMPLES)]
        for size in (seeds, len(meetings))
    ]
    figures = {}
    for table in by_table(predictions):
        counts = np.zeros((seeds, len(meetings), len(classes), len(classes)))
        for p in table:
            counts[p.repeat, meetings[p.meeting], classes.index(p.gold), classes.index(p.found)] += 1
        matrices = np.einsum("ds,dm,smgf->dgf", *draws, counts, optimize=True)
        places = [classes.index(label) for label in rare]
        figures[table[0].system] = np.array([[mean_f1(m, weighted=True), *class_f1(m)[places]] for m in matrices])
    rows = []
    for system, values in figures.items():
        rival = f"{system.partition(',')[0]}, {WEIGHTS}"
        gain = [] if system in (rival, MAJORITY) else (values - figures[rival]).T[1:]
        cells = [*(_cell(column, "") for column in values.T), *(_cell(column, "+") for column in gain)]
        rows.append([system, *cells, *[""] * (len(rare) - len(gain)), *[PUBLISHED.get(system, "")] * (BERT in figures)])
    headings = ["System", "Weighted F1", *(f"F1 on {name}" for name in rare), *(f"Gain on {name}" for name in rare)]
    return markdown(headings + ["Paper"] * (BERT in figures), rows)


def _cell(values: np.ndarray, sign: str) -> str:
    low, high = np.quantile(values[1:], [0.025, 0.975])
    return f"{values[0]:{sign}.3f} ({low:{sign}.2f} to {high:{sign}.2f})"
