"""The checks of generated texts as one HTML page that loads nothing."""

import base64
import io
import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from jinja2 import Template
from matplotlib import colormaps, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.manifold import TSNE

from ...errors import GironError
from ...text import TextEncoder
from ..course import Track
from . import checks
from .checks import SHARES, sort_of
from .texts import Text

MOST_CHECKED = 600  # generated texts of each label
MOST_PLOTTED = 1500
MOST_LISTED = 30
SEEDS = 3
_MARKERS = {"real": ".", "personas": "^", "no persona": "x", "discussions": "+"}


def page(real: Sequence[Text], generated: Sequence[Text], encoder: TextEncoder, track: Track) -> str:
    labels = sorted({text.label for text in real})
    if unknown := {text.label for text in generated} - set(labels):
        raise GironError(f"No real text has the label {min(unknown)}; give the data that the items were made for.")
    made = checks.some_of(generated, MOST_CHECKED)
    sorts = np.array(list(map(sort_of, made)))
    alike, kept = np.array(checks.likeness(made, real, encoder)), checks.kept_labels(made, real)
    curve, duplicates = checks.curve(made, real, SEEDS, track), list(checks.near_duplicates(made, real))
    matrices = {
        sort: Counter((text.label, found) for text, found in kept if sort_of(text) == sort)
        for sort in sorted({sort_of(text) for text, _ in kept})
    }
    return Template(Path(__file__).with_name("page.html").read_text("utf-8"), autoescape=True).render(
        real=len(real),
        generated=len(generated),
        checked=len(made),
        orphans=sum(
            bool(text.origin and text.origin.source_text) and not source
            for text, source in zip(made, checks.sources_of(made, real), strict=True)
        ),
        kind=real[0].kind,
        models=Counter((text.origin.model, text.origin.prompt_version) for text in generated if text.origin),
        labels=labels,
        means={sort: alike[sorts == sort].mean(axis=0) for sort in sorted(set(sorts.tolist()))},
        likeness=_likeness(alike, sorts),
        map=_map(real, made, labels, encoder),
        matrices=matrices,
        preserved={
            s: sum(n for (a, b), n in matrix.items() if a == b) / matrix.total() for s, matrix in matrices.items()
        },
        duplicates=duplicates,
        most_listed=MOST_LISTED,
        shares=SHARES,
        seeds=SEEDS,
        curve={} if np.isnan(curve[checks.REAL_ONLY]).all() else {sort: v.mean(axis=1) for sort, v in curve.items()},
        curve_plot=_curve(curve),
    )


def _likeness(alike: np.ndarray, sorts: np.ndarray) -> str:
    axes = _axes(xlabel="Cosine (meaning)", ylabel="BLEU (wording)", ylim=(-0.03, 1.03))
    for sort in sorted(set(sorts.tolist()), reverse=True):
        axes.scatter(*alike[sorts == sort].T, s=14, alpha=0.6, marker=_MARKERS[sort], label=sort)
    return _image(axes)


def _map(real: Sequence[Text], made: Sequence[Text], labels: list[str], encoder: TextEncoder) -> str:
    texts = [text for side in (real, made) for text in checks.some_of(side, 1 + MOST_PLOTTED // 2 // len(labels))]
    tsne = TSNE(perplexity=min(30, len(texts) / 3), init="random", random_state=0)
    points, axes = tsne.fit_transform(checks.vectors(texts, encoder)), _axes(xticks=[], yticks=[])
    colours = {label: colormaps["tab10"](number % 10) for number, label in enumerate(labels)}
    for sort, marker in _MARKERS.items():
        if rows := [row for row, text in enumerate(texts) if sort_of(text) == sort]:
            axes.scatter(*points[rows].T, c=[colours[texts[row].label] for row in rows], s=16, marker=marker, alpha=0.7)
            axes.scatter([], [], color="black", marker=marker, label=sort)
    for label, colour in colours.items():
        shown = "".join(letter if letter.isprintable() else " " for letter in label[:30])  # SVG allows no controls.
        axes.scatter([], [], color=colour, marker="s", label=f" {shown}")  # A leading _ would hide it.
    return _image(axes)


def _curve(curve: dict[str, np.ndarray]) -> str:
    axes = _axes(xlabel="Share of real texts replaced", ylabel="Mean accuracy over classes")
    for sort, values in curve.items():
        axes.plot(SHARES, values.mean(axis=1), marker=_MARKERS.get(sort, "o"), label=sort)
        axes.fill_between(SHARES, values.min(axis=1), values.max(axis=1), alpha=0.15)
    return _image(axes)


def _axes(**settings: object) -> Axes:
    return Figure(figsize=(8, 4.5), layout="constrained").add_subplot(**settings)


def _image(axes: Axes) -> str:
    """Text stays text, which the browser draws in its own fonts, Japanese too."""
    with rc_context({"svg.fonttype": "none", "text.parse_math": False}), warnings.catch_warnings(action="ignore"):
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
        axes.get_figure(root=True).savefig(svg := io.BytesIO(), format="svg")  # pyright: ignore[reportOptionalMemberAccess]
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"
