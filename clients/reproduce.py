"""Runs a paper's experiment on the corpora, or on a user's labelled meetings."""

from pathlib import Path

from ..models.records import Meeting
from ..models.training.ami import name_of
from ..models.training.corpora import REAL, Corpora
from ..models.training.course import OWN
from ..models.training.papers.effectiveness import effectiveness_experiment
from ..models.training.papers.experiment import first_series, run
from ..models.training.papers.report import differences, report
from ..models.training.papers.roles import roles_experiment
from ..models.training.papers.setup import Setup
from ..models.training.predictions import make_folds, prepare_run, save_run
from ..models.training.run import Task, labelled_for
from .terminal import track

_FEWEST_ACTS = 250  # that a meeting of AMI has


def reproduce(
    task: Task, own: list[Meeting], corpora: Corpora, setup: Setup, cola: Path | None, out: Path | None
) -> str:
    """Of the corpora it takes `train` and `dev`, and never `test`."""
    source = OWN if own else "AMI" if task == "roles" else REAL
    read = corpora.roles if task == "roles" else corpora.effectiveness
    meetings = labelled_for(task, own or [*read("train")[source], *read("dev")[source]])
    if not own:
        meetings = first_series(meetings, lambda m: len(m.utterances if task == "roles" else m.segments), setup.items)
    make_folds(map(name_of, meetings), setup.folds, validate=True)  # Too few dialogues are refused before any work.
    if out:
        prepare_run(out)
    if task == "roles":
        experiment = roles_experiment(meetings, cola, setup)
    else:
        names = corpora.ami.names("dialogueActs", "train") if setup.first_acts != 0 else []
        acts = [corpora.ami.acts(name) for name in names[: setup.first_acts and setup.first_acts // _FEWEST_ACTS + 1]]
        experiment = effectiveness_experiment(meetings, acts, setup, track)
    predictions, folds = run(experiment, source, setup, track)
    notes = "".join(f"- {note}\n" for note in differences(experiment, source, folds, setup, cola=cola is not None))
    text = f"{report(experiment, predictions)}\n{notes}"
    if out:
        save_run(out, predictions, folds, text)
    return text
