"""Trains the text models in order, since answers and topics build on the roles."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from typing import Literal, get_args

import numpy as np

from ..folder import Weights
from ..records import QUESTIONS, Granularity, Meeting
from ..substance import telling
from .answers import train_answers
from .augment.origin import apart
from .corpora import Corpora
from .course import OWN, Course, Sources
from .effectiveness import train_effectiveness, train_preliminaries
from .rated import score_of
from .roles import train_acts, train_roles
from .topics import train_topics, tune_topics

Task = Literal["roles", "answers", "topics", "effectiveness"]
TASKS: tuple[Task, ...] = get_args(Task)

Trainer = Callable[[Course, Sources], Weights]


def train_from_corpora(course: Course, corpora: Corpora, tasks: Collection[Task]) -> list[str]:
    """Changes the course's parts, and returns the names of those. All data is found before any is learned from."""
    plan: dict[str, tuple[Trainer, Sources]] = {}
    if "roles" in tasks:
        plan |= {"acts": (train_acts, corpora.acts("train")), "roles": (train_roles, corpora.roles("train"))}
    if "answers" in tasks:
        plan["answers"] = train_answers, corpora.roles("train")
    for level in get_args(Granularity) if "topics" in tasks else ():
        trainer = partial(_train_and_tune, dev=corpora.topics("dev", level), granularity=level)
        plan[f"topics-{level}"] = trainer, corpora.topics("train", level)
    if "effectiveness" in tasks:
        rated = corpora.effectiveness("train")
        plan["effectiveness"] = train_effectiveness, rated
        plan["preliminaries"] = train_preliminaries, rated | corpora.preliminaries()
    return _follow(course, plan)


def train_onward(course: Course, meetings: list[Meeting], tasks: Collection[Task], topics: Granularity) -> list[str]:
    """Likewise, but goes on from the course's parts, for each task that the meetings have labels for."""
    chosen = {task: labelled_for(task, meetings) if task in tasks else [] for task in TASKS}
    opening = [m for m in meetings if any(segment.unscored == "preliminaries" for segment in m.segments)]
    rated = [m for m in chosen["effectiveness"] if _has_rated_talk(course, m)]
    plan: dict[str, tuple[Trainer, list[Meeting]]] = {
        "roles": (train_roles, chosen["roles"]),
        "answers": (train_answers, chosen["answers"]),
        f"topics-{topics}": (partial(train_topics, granularity=topics), chosen["topics"]),
        "effectiveness": (train_effectiveness, rated),
        "preliminaries": (train_preliminaries, meetings if opening and "effectiveness" in tasks else []),
    }
    onward = replace(course, onward=True)
    return _follow(onward, {part: (trainer, _by_origin(data)) for part, (trainer, data) in plan.items() if data})


def labelled_for(task: Task, meetings: list[Meeting]) -> list[Meeting]:
    return [meeting for meeting in meetings if _has_labels(task, meeting)]


def _by_origin(meetings: list[Meeting]) -> Sources:
    return {name: own for name, own in zip((OWN, "your generated items"), apart(meetings), strict=True) if own}


def _has_labels(task: Task, meeting: Meeting) -> bool:
    utterances = meeting.utterances
    match task:
        case "roles":
            return any(u.role for u in utterances)
        case "answers":
            questions = {u.id for u in utterances if u.role in QUESTIONS}
            return any(u.answers in questions for u in utterances)
        case "topics":
            return len(meeting.segments) > 1 and len(utterances) > 2 and not getattr(meeting, "boundaries_unchecked", 0)
        case "effectiveness":
            return any(score_of(segment.effectiveness) for segment in meeting.segments)


def _has_rated_talk(course: Course, meeting: Meeting) -> bool:
    rated = (meeting.utterances[s.first : s.last + 1] for s in meeting.segments if s.effectiveness)
    return any(telling(course.encoder.read(utterances)) for utterances in rated)


def _train_and_tune(course: Course, sources: Sources, dev: Sources, granularity: Granularity) -> Weights:
    return tune_topics(course, train_topics(course, sources, granularity), dev, granularity)


def _follow(course: Course, plan: dict[str, tuple[Trainer, Sources]]) -> list[str]:
    """Each part is seeded by itself, so that it comes out the same when trained alone."""
    for part, (trainer, sources) in plan.items():
        weights = trainer(replace(course, random=np.random.default_rng(0)), sources)
        before = course.parts[part].settings.get("data", {}) if course.onward else {}
        sizes = {name: _size(part, meetings) for name, meetings in sources.items()}
        course.parts[part] = Weights(weights.arrays, weights.settings | {"data": before | sizes})
    return list(plan)


def _size(part: str, meetings: list[Meeting]) -> str:
    if part in ("acts", "roles", "answers"):
        return f"{sum(bool(part == 'acts' or u.role) for m in meetings for u in m.utterances):,} utterances"
    return f"{sum(len(meeting.segments) for meeting in meetings):,} segments"
