"""Trains the parts in order, since topics and effectiveness build on the roles."""

import shutil
from pathlib import Path
from typing import Literal, get_args

from ..folder import SHIPPED, save_weights
from ..records import Granularity, Meeting
from ..roles import RoleModel
from ..text import Line, TextEncoder
from .corpora import Corpora, Labelled, Sources, Track
from .effectiveness import train_effectiveness
from .roles import train_roles
from .topics import train_topics
from .voices import train_voices


def train_models(data: Path, out: Path, only: Literal["voices", "text"] | None, track: Track) -> None:
    corpora = Corpora(data)
    recordings = corpora.voices() if only != "text" else []
    out.mkdir(parents=True, exist_ok=True)
    if only != "voices":
        _train_text(corpora, out, track)
    if only != "text":
        save_weights(out, "voices", train_voices(track(recordings, "Voices")))
    for shipped in SHIPPED.glob("*.safetensors"):
        if not (out / shipped.name).exists():
            shutil.copyfile(shipped, out / shipped.name)


def _train_text(corpora: Corpora, out: Path, track: Track) -> None:
    nodes, rated = corpora.roles("train"), (corpora.effectiveness("train"), corpora.effectiveness("dev"))
    encoder = TextEncoder()
    weights = train_roles([meeting for source in nodes.values() for meeting in source], encoder, track)
    save_weights(out, "roles", weights)
    roles = RoleModel(weights)
    lines_of: dict[str, list[Line]] = {}  # Both kinds of topic are marked on the same utterances.

    def lines(meeting: Meeting) -> list[Line]:
        key = meeting.model_dump_json(include={"utterances"})
        if key not in lines_of:
            lines_of[key] = encoder.read(meeting.utterances)
            for line, chances in zip(lines_of[key], roles.chances(lines_of[key]), strict=True):
                line.roles = chances
        return lines_of[key]

    def read(sources: Sources, task: str) -> list[list[Labelled]]:
        return [[Labelled(m, lines(m)) for m in track(source, f"{task}, {name}")] for name, source in sources.items()]

    save_weights(out, "effectiveness", train_effectiveness(*(read(split, "Effectiveness") for split in rated)))
    for level in get_args(Granularity):
        train, dev = (read(corpora.topics(split, level), f"Topics, {level}") for split in ("train", "dev"))
        save_weights(out, f"topics-{level}", train_topics(train, dev, level))
