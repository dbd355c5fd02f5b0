"""Trains a model folder and writes its card. Nothing is written until all of it is ready."""

import os
from collections.abc import Collection
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from ..models.errors import GironError
from ..models.folder import SHIPPED, TEXT_PARTS, Weights, load_weights, save_weights
from ..models.records import Granularity, Meeting
from ..models.training.ami import name_of, series
from ..models.training.card import CARD, model_card
from ..models.training.corpora import Corpora
from ..models.training.course import Course, RememberingEncoder
from ..models.training.run import TASKS, Task, train_from_corpora, train_onward
from ..models.training.tables import report
from ..models.training.voices import train_voices
from ..server.home import data_folder
from ..server.log import Log
from ..server.schema import events
from ..server.store import Store
from .evaluate import MOST_FOLDS, cross_validate, on_corpora, on_meetings, open_course, require_labels
from .terminal import track


def rebuild(corpora: Corpora, out: Path, tasks: Collection[Task], encoder: str | None, *, voices: bool) -> None:
    """The parts that are not trained are those that `out` holds, or else the shipped ones."""
    if encoder and set(tasks) != set(TASKS):
        raise GironError("Another --encoder needs all the text models trained, so leave out --only or make it text.")
    recordings = corpora.voices() if voices else []
    parts = _present(out)
    course = Course(RememberingEncoder(encoder or parts["roles"].settings["encoder"]), parts, track)
    out.mkdir(parents=True, exist_ok=True)
    trained = train_from_corpora(course, corpora, tasks)
    scores = report(list(on_corpora(course, corpora, "dev", tasks)), details=False) if tasks else ""
    if voices:
        weights = train_voices(track(recordings, "Voices"))
        parts["voices"] = replace(weights, settings=weights.settings | {"data": {"recordings": len(recordings)}})
        trained.append("voices")
    method = "On `dev`, on which settings were chosen. `giron evaluate` reports on `test`." if tasks else "None made."
    _write(out, parts, model_card(parts, trained, method, scores))


def go_on(
    meetings: list[Meeting], generated: list[Meeting], out: Path, tasks: Collection[Task], topics: Granularity
) -> None:
    """Always from the shipped text models, so that a second run does not count the same meetings twice."""
    require_labels(meetings + generated, tasks)
    out.mkdir(parents=True, exist_ok=True)
    course, parts = open_course(None), _present(out)
    if parts["roles"].settings["encoder"] != course.encoder.name:
        raise GironError(f"{out} holds models for another encoder; choose another --out.")
    method, scores = "None: generated items are never scored.", ""
    if before := on_meetings(course, meetings, tasks, topics):
        scores = f"The shipped models on these meetings:\n\n{report(before, details=False)}"
        method = "One dialogue is too few to score the new models on talk that they have not seen."
    if before and (dialogues := len({series(name_of(meeting)) for meeting in meetings})) > 1:
        method = f"Over {min(dialogues, MOST_FOLDS)} folds, each dialogue scored by models that have not seen it:"
        scores = f"{report(cross_validate(course, meetings, generated, tasks, topics)[0], details=False)}\n{scores}"
    trained = train_onward(course, meetings + generated, tasks, topics)
    parts |= {part: course.parts[part] for part in trained}
    _write(out, parts, model_card(parts, trained, method, scores))


def stored_meetings() -> list[Meeting]:
    """Those of the data folder, or of `GIRON_DATABASE`, that have a correction."""
    with closing(Store(data_folder(), os.environ.get("GIRON_DATABASE"))) as store:
        logs = [Log(store, e.id) for e in store.entries() if store.rows(e.id, events.c.type == "corrected", most=1)]
        return [log.meeting().but(name=log.id) for log in logs if log.catch_up()]


def corrected_only(meetings: list[Meeting]) -> list[Meeting]:
    """Without the labels that the models gave. One corrected boundary vouches for all of a meeting's."""
    kept = []
    for meeting in meetings:
        marks = {name for record in [*meeting.utterances, *meeting.segments] for name in record.corrected}
        utterances = [
            u.but(**{name: None for name in ("role", "answers") if name not in u.corrected}) for u in meeting.utterances
        ]
        segments = [
            s if "effectiveness" in s.corrected else s.but(effectiveness=None, unscored=None) for s in meeting.segments
        ]
        if marks & {"role", "answers", "boundary", "effectiveness"}:
            kept.append(
                meeting.but(utterances=utterances, segments=segments, boundaries_unchecked="boundary" not in marks)
            )
    if not kept:
        raise GironError("No meeting has a corrected role, boundary or level; correct some on the page first.")
    return kept


def _present(out: Path) -> dict[str, Weights]:
    held = {part: (out / f"{part}.safetensors").exists() for part in (*TEXT_PARTS, "voices")}
    return {part: load_weights(out if exists else SHIPPED, part) for part, exists in held.items()}


def _write(out: Path, parts: dict[str, Weights], card: str) -> None:
    for part, weights in parts.items():
        save_weights(out, part, weights)
    (out / CARD).write_text(card, "utf-8")
