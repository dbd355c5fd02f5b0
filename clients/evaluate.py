"""Scores a model folder on the corpora, or on a user's labelled meetings."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import get_args

from ..models.bundle import TextModels
from ..models.errors import GironError
from ..models.folder import SHIPPED, load_text_weights
from ..models.records import Granularity, Meeting
from ..models.training.ami import Split, name_of, series
from ..models.training.augment.origin import admitted
from ..models.training.corpora import REAL, Corpora
from ..models.training.course import OWN, Course, RememberingEncoder
from ..models.training.effectiveness import train_effectiveness, train_preliminaries
from ..models.training.predictions import Fold, Prediction, make_folds
from ..models.training.run import Task, labelled_for, train_onward
from .judging import Judge
from .terminal import track

MOST_FOLDS = 10


def open_course(folder: Path | None) -> Course:
    parts = load_text_weights(folder or SHIPPED)
    return Course(RememberingEncoder(parts["roles"].settings["encoder"]), parts, track)


def on_corpora(course: Course, corpora: Corpora, split: Split, tasks: Collection[Task]) -> Iterator[Prediction]:
    if "roles" in tasks:
        for source, meeting in course.meetings(corpora.roles(split) | corpora.translated(), "Scoring roles"):
            yield from _judge(course, source).roles(meeting)
            if source == "AMI":
                yield from _judge(course, source).live_roles(meeting, corpora.ami.words(name_of(meeting)))
    if "answers" in tasks:
        linked = {name: labelled_for("answers", source) for name, source in corpora.roles(split).items()}
        for source, meeting in course.meetings(linked, "Scoring answers"):
            yield from _judge(course, source).answers(meeting)
    for level in get_args(Granularity) if "topics" in tasks else ():
        for source, meeting in course.meetings(corpora.topics(split, level), f"Scoring topics, {level}"):
            yield from _judge(course, source).topics(meeting, level)
    if "effectiveness" in tasks:
        for source, meeting in course.meetings(corpora.effectiveness(split), "Scoring effectiveness"):
            for prediction in _judge(course, source).effectiveness(meeting):
                yield prediction
                if source == REAL and _source(meeting) and prediction.task == "Effectiveness":
                    yield prediction.model_copy(update={"source": f"{REAL}, {_source(meeting)}"})


def on_unseen_sources(course: Course, corpora: Corpora, split: Split) -> tuple[list[Prediction], list[Fold]]:
    """Effectiveness on each source of real meetings, from a model that is trained anew without that source."""
    train, scored = corpora.effectiveness("train"), corpora.effectiveness(split)[REAL]
    sources = sorted(set(map(_source, train[REAL])))
    predictions, folds = [], []
    for number, source in enumerate(sources):
        rest = train | {REAL: [meeting for meeting in train[REAL] if _source(meeting) != source]}
        parts = {
            "effectiveness": train_effectiveness(course, rest),
            "preliminaries": train_preliminaries(course, rest | corpora.preliminaries()),
        }
        judge = _judge(replace(course, parts=course.parts | parts), f"{source}, left out")
        found = [p for meeting in scored if _source(meeting) == source for p in judge.effectiveness(meeting)]
        predictions += [p.model_copy(update={"fold": number}) for p in found if p.task == "Effectiveness"]
        folds.append(Fold([*(other for other in sources if other != source), "written"], [], [source], number=number))
    return [*(p.model_copy(update={"source": "each source, left out"}) for p in predictions), *predictions], folds


def on_meetings(
    course: Course, meetings: list[Meeting], tasks: Collection[Task], topics: Granularity
) -> list[Prediction]:
    judge = _judge(course, OWN)
    methods = {
        "roles": judge.roles,
        "answers": judge.answers,
        "topics": lambda meeting: judge.topics(meeting, topics),
        "effectiveness": judge.effectiveness,
    }
    work = [(task, meeting) for task in tasks for meeting in labelled_for(task, meetings)]
    return [prediction for task, meeting in course.track(work, "Scoring") for prediction in methods[task](meeting)]


def cross_validate(
    course: Course, meetings: list[Meeting], generated: list[Meeting], tasks: Collection[Task], topics: Granularity
) -> tuple[list[Prediction], list[Fold]]:
    """Scores each dialogue with models that went on learning from the others, and from what was generated."""
    predictions, folds = [], make_folds(map(name_of, meetings), MOST_FOLDS)
    for fold in course.track(folds, "Cross-validating"):
        learn, held = ([m for m in meetings if series(name_of(m)) in groups] for groups in (fold.train, fold.test))
        taught = replace(course, parts=dict(course.parts), track=lambda items, _: items)
        train_onward(taught, learn + admitted(generated, learn, held), tasks, topics)
        predictions += [p.model_copy(update={"fold": fold.number}) for p in on_meetings(taught, held, tasks, topics)]
    return predictions, folds


def require_labels(meetings: list[Meeting], tasks: Collection[Task]) -> None:
    if not any(labelled_for(task, meetings) for task in tasks):
        raise GironError(
            f"The files have no labels for {', '.join(tasks)}. "
            "A table's are named with --column, and generated items are never scored."
        )


def _judge(course: Course, source: str) -> Judge:
    return Judge(TextModels.of(course.parts, course.encoder), source)


def _source(meeting: Meeting) -> str:
    return getattr(meeting, "source", "")
