"""What a system made of each labelled item. A run is a folder of these, and any two runs can be compared."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, ValidationError
from scipy.stats import wilcoxon

from ..errors import GironError, first_problem
from .ami import series
from .metrics import boundary_errors, mcnemar

PREDICTIONS, FOLDS, REPORT = "predictions.jsonl", "folds.json", "report.md"


class Prediction(BaseModel):
    """`boundaries` are the segments' first indexes, and then the number of utterances. A `chance` is for 0 or 1."""

    task: str
    source: str
    kind: Literal["label", "number", "link", "boundaries", "chance"]
    meeting: str
    item: str
    gold: Any
    found: Any
    baselines: dict[str, Any] = {}  # what trivial systems would say
    system: str = "Giron"
    fold: int = 0
    repeat: int = 0

    @property
    def loss(self) -> float:
        if self.kind == "boundaries":
            return boundary_errors(self.gold[:-1], self.found[:-1], self.gold[-1])[0]
        return abs(self.gold - self.found) if self.kind in ("number", "chance") else float(self.gold != self.found)


class Fold(NamedTuple):
    """Names of groups: dialogues, or series of AMI."""

    train: list[str]
    validation: list[str]
    test: list[str]
    repeat: int = 0
    number: int = 0


class Comparison(NamedTuple):
    task: str
    source: str
    systems: tuple[str, str]
    items: int
    errors: tuple[float, float]
    test: str
    p: float


def make_folds(meetings: Iterable[str], most: int, repeats: int = 1, *, validate: bool = False) -> list[Fold]:
    """Leaves one group out at a time, or where there are more than `most`, a share of them."""
    groups = sorted(set(map(series, meetings)))
    if len(groups) < (fewest := 3 if validate else 2):
        raise GironError(
            f"Cross-validation needs {fewest} dialogues; a table names them with --column dialogue=HEADING."
        )
    folds = []
    for repeat in range(repeats):
        order = np.random.default_rng(repeat).permutation(groups).tolist()
        for number in range(count := min(most, len(groups))):
            rest = [group for group in order[number:] + order[:number] if group not in order[number::count]]
            held = max(1, len(rest) // 10) if validate else 0
            folds.append(Fold(sorted(rest[held:]), sorted(rest[:held]), sorted(order[number::count]), repeat, number))
    return folds


def prepare_run(folder: Path) -> None:
    """Refuses, before any work is done, to replace a file that is not a run's."""
    if (folder / PREDICTIONS).exists():
        read_run(folder)
    elif taken := [name for name in (FOLDS, REPORT) if (folder / name).exists()]:
        raise GironError(f"{folder / taken[0]} exists and is not a result of Giron; move it, or choose another --out.")
    folder.mkdir(parents=True, exist_ok=True)


def save_run(folder: Path, predictions: Sequence[Prediction], folds: Sequence[Fold], report: str) -> None:
    (folder / PREDICTIONS).write_bytes(b"".join(p.model_dump_json().encode() + b"\n" for p in predictions))
    (folder / FOLDS).write_text(json.dumps([fold._asdict() for fold in folds], ensure_ascii=False, indent=1), "utf-8")
    (folder / REPORT).write_text(report, "utf-8")


def read_run(folder: Path) -> list[Prediction]:
    path = folder / PREDICTIONS if folder.is_dir() else folder
    try:
        return [Prediction.model_validate_json(line) for line in path.read_bytes().splitlines() if line.strip()]
    except ValidationError as error:
        raise GironError(f"{path} does not hold Giron's predictions ({first_problem(error)}).") from None


def compare(one: Sequence[Prediction], other: Sequence[Prediction]) -> Iterator[Comparison]:
    """On the items that both have. Systems of the same name are paired; if there are none, each with each."""
    left, right = _losses(one), _losses(other)
    same_names = bool({p.system for p in one} & {p.system for p in other})
    for ((*table, a), these), ((*other_table, b), those) in product(left.items(), right.items()):
        if table == other_table and (a == b or not same_names) and (shared := sorted(these.keys() & those.keys())):
            x, y = (np.array([np.mean(losses[item]) for item in shared]) for losses in (these, those))
            if table[2] in ("label", "link"):  # Over repeats, an item counts for the one that has it right more often.
                test, p = "McNemar", mcnemar(int((x < y).sum()), int((x > y).sum()))
            else:
                test, p = "Wilcoxon", float(np.asarray(wilcoxon(x, y))[1]) if (x != y).any() else 1.0
            yield Comparison(table[0], table[1], (a, b), len(shared), (x.mean(), y.mean()), test, p)


def _losses(predictions: Iterable[Prediction]) -> dict[tuple[str, ...], dict[tuple[str, ...], list[float]]]:
    found: dict[tuple[str, ...], dict[tuple[str, ...], list[float]]] = {}
    for p in predictions:
        items = found.setdefault((p.task, p.source, p.kind, p.system), {})
        items.setdefault((p.meeting, p.item, str(p.gold)), []).append(p.loss)
    return found
