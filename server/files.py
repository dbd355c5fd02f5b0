"""Analyses a recording, a transcript, or one track for each participant. `giron analyze` and uploads share this."""

import re
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack
from itertools import zip_longest
from pathlib import Path

import numpy as np

from ..agent.agent import Agent
from ..agent.fold import Fold
from ..agent.settings import Settings
from ..agent.transcript import analysing
from ..agent.words import Supply
from ..models.audio import RATE, Floats, Recording
from ..models.bundle import Models
from ..models.errors import GironError
from ..models.reading.files import is_transcript, read_transcript
from ..models.records import Meeting
from .protocol import MOST_FILES

# Zoom's names: audio<name><a count><ten digits>, and earlier audio_only_<digits>_<name>
_ZOOM = re.compile(r"audio(?:_only_\d+_(.+)|(.+?)\d{11})")


def check(paths: Sequence[Path]) -> None:
    """Refuses, at once, what is plainly not one meeting."""
    if len(paths) > MOST_FILES:
        raise GironError(f"A meeting may have {MOST_FILES} tracks, and these are {len(paths)}.")
    if len(paths) > 1 and (text := next(filter(is_transcript, paths), None)):
        raise GironError(f"{text} is no recording. Several files make one meeting only as a track for each person.")
    for path in paths:
        if is_transcript(path):
            read_transcript(path)
        else:
            with Recording(path):
                pass


def analysing_files(
    paths: Sequence[Path],
    models: Models,
    settings: Settings,
    block: float,
    read: Callable[[Path], Meeting] = read_transcript,
) -> Iterator[float | Meeting]:
    """Yields the share that is done after each `block` of seconds, and at last the result."""
    if len(paths) > 1:
        yield from _tracks(paths, models, settings, block)
    elif is_transcript(paths[0]):
        yield from analysing(read(paths[0]), models.text, settings)
    else:
        yield (yield from _recording(paths[0], models, settings, block))


def mixed(paths: Sequence[Path], block: float) -> Iterator[Floats]:
    """The sound of all the tracks."""
    with ExitStack() as opened:
        for blocks in zip_longest(*(opened.enter_context(Recording(path)).blocks(block) for path in paths)):
            present = [samples for samples in blocks if samples is not None]
            size = max(map(len, present))
            yield np.sum([np.pad(samples, (0, size - len(samples))) for samples in present], axis=0)


def speaker_of(track: Path) -> str:
    found = _ZOOM.fullmatch(track.stem)
    return (found[1] or found[2]) if found else track.stem


def _recording(
    path: Path, models: Models, settings: Settings, block: float, part: tuple[int, int] = (0, 1)
) -> Generator[float, None, Meeting]:
    with Recording(path) as recording:
        agent, fold, done = Agent(models.speech, models.text, settings), Fold(), 0.0
        for samples in recording.blocks(block):
            for event in agent.hear(samples, Supply.WAITING):
                fold.apply(event)
            done += len(samples) / RATE
            yield (part[0] + min(1, done / (recording.seconds or done + 600))) / part[1]
    for event in agent.finish():
        fold.apply(event)
    return fold.meeting()


def _tracks(paths: Sequence[Path], models: Models, settings: Settings, block: float) -> Iterator[float | Meeting]:
    """Each is recognised alone, so that words spoken at once are all kept. Two with one name are one person."""
    check(paths)
    alone, utterances, turns, ran = settings.model_copy(update={"speakers": 1}), [], [], {}
    for number, path in enumerate(paths):
        track = yield from _recording(path, models, alone, block, (number, len(paths)))
        own = {"id": "", "speaker": speaker_of(path)}
        utterances += [utterance.but(**own, answers=None) for utterance in track.utterances]
        turns += [turn.but(**own) for turn in track.turns]
        ran = getattr(track, "models", ran)
    together = Meeting(utterances=sorted(utterances, key=lambda u: u.start), turns=sorted(turns, key=lambda t: t.start))
    for step in analysing(together.but(models=ran), models.text, settings):
        yield step if isinstance(step, Meeting) else 1.0
