"""Runs a paper's experiment on the corpora, or on a user's labelled meetings."""

from dataclasses import replace
from pathlib import Path

from ..models.errors import GironError
from ..models.language import language_of
from ..models.records import Meeting
from ..models.training.ami import name_of
from ..models.training.augment import prepared
from ..models.training.augment.checks import some_of
from ..models.training.augment.texts import Kind, Text, texts_of
from ..models.training.corpora import REAL, Corpora
from ..models.training.course import OWN, RememberingEncoder
from ..models.training.papers.augmentation import augmentation_experiment
from ..models.training.papers.effectiveness import effectiveness_experiment
from ..models.training.papers.experiment import first_series, run
from ..models.training.papers.gains import gains
from ..models.training.papers.personas import accuracies, rewrite_checks, vectors_experiment
from ..models.training.papers.report import differences, report
from ..models.training.papers.roles import roles_experiment
from ..models.training.papers.setup import Setup
from ..models.training.predictions import Fold, Prediction, make_folds, prepare_run, save_run
from ..models.training.run import Task, labelled_for
from .evaluate import open_course
from .terminal import track

_FEWEST_ACTS = 250  # that a meeting of AMI has


def reproduce(
    task: Task, own: list[Meeting], corpora: Corpora, setup: Setup, cola: Path | None, out: Path | None
) -> str:
    """Of the corpora it takes `train` and `dev`, and never `test`."""
    source, meetings = _studied(task, own, corpora, setup)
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
    return _saved(out, predictions, folds, f"{report(experiment, predictions)}\n{notes}")


def reproduce_augmentation(
    task: Task, own: list[Meeting], generated: list[Meeting], corpora: Corpora, setup: Setup, out: Path | None
) -> str:
    """Without generated items it takes the project's own, which for roles are rewrites of AMI alone."""
    kind: Kind = "utterances" if task == "roles" else "segments"
    source, meetings = _studied(task, own, corpora, setup)
    real = list(texts_of(meetings, kind))
    language = language_of(text.text for text in real)
    generated = generated or (prepared.rewrites(meetings) if task == "roles" else prepared.discussions(language))
    if not (made := list(texts_of(generated, kind))):
        raise GironError(f"There are no generated {kind} for these meetings; give the --out of giron augment too.")
    make_folds(map(name_of, meetings), setup.folds, validate=True)
    if out:
        prepare_run(out)
    experiment = augmentation_experiment(real, made, open_course(None), setup, scarce=not own and task != "roles")
    predictions, folds = run(experiment, source, setup, track)
    rare = sorted({text.label for text in made}) if task == "roles" else ["low"]
    models = ", ".join(sorted({text.origin.model for text in made if text.origin}))
    notes = [
        f"{len(real):,} real {kind} in {len(folds) // setup.repeats} folds by dialogue, with {setup.repeats} seeds.",
        *["Each fold learns from 9 low, 97 middle and 72 high ones. They are model-labelled."]
        * (not own and task != "roles"),
        f"{len(made):,} generated ones, written by {models}, are used for training alone.",
        "A gain is over the same model with class weights. Brackets hold 95% intervals.",
    ]
    table = gains(predictions, experiment.classes, rare)
    return _saved(out, predictions, folds, f"{table}\n" + "".join(f"- {note}\n" for note in notes))


def reproduce_personas(texts: list[Text], setup: Setup, out: Path | None) -> str:
    made, real = [text for text in texts if text.origin], [text for text in texts if not text.origin]
    if len(labels := {text.label for text in real}) < 2:
        raise GironError("The experiment needs real texts of at least two labels.")
    if out:
        prepare_run(out)
    encoder = RememberingEncoder(setup.backbone)
    experiment = vectors_experiment(
        some_of(real, max(1, (setup.items or len(labels) * len(real)) // len(labels))), encoder
    )
    predictions, folds = run(experiment, "texts", replace(setup, repeats=1), track)
    more = (
        rewrite_checks(made, real, encoder, setup.repeats, track)
        if made
        else "For the experiments on rewrites, give the --out of `giron augment personas --each 80 --control` too.\n"
    )
    note = f"{len(experiment.items):,} texts in {setup.folds} folds. `{setup.backbone}` reads 128 tokens of each."
    return _saved(out, predictions, folds, f"{accuracies(predictions)}\n{note}\n\n{more}")


def _studied(task: Task, own: list[Meeting], corpora: Corpora, setup: Setup) -> tuple[str, list[Meeting]]:
    """The user's meetings or else the corpora's, with the name of their source."""
    meetings = labelled_for(task, own or corpora.studied(task))
    if own:
        return OWN, meetings
    chosen = first_series(meetings, lambda m: len(m.utterances if task == "roles" else m.segments), setup.items)
    return "AMI" if task == "roles" else REAL, chosen


def _saved(out: Path | None, predictions: list[Prediction], folds: list[Fold], text: str) -> str:
    if out:
        save_run(out, predictions, folds, text)
    return text
