"""Shows feedback and progress in a terminal. Users' text is printed as text, never as markup."""

import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.live import Live
from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bars
from rich.text import Text

from ..agent.events import (
    CueEvent,
    Error,
    Event,
    Progress,
    Provisional,
    SegmentEvent,
    State,
    UtteranceEvent,
    WarningEvent,
)
from ..models.errors import GironError
from ..models.language import join_words, language_of
from ..models.records import Segment
from ..server.protocol import Ready

out = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)


NOTICEABLE_LAG = 3  # seconds
_DEFERRED = "The server is at its capacity. The meeting is being recorded, and will be analysed later."
_LEVEL_STYLES = {"low": "red", "middle": "yellow", "high": "green"}


@contextmanager
def progress(label: str) -> Iterator[Callable[..., None]]:
    """Gives a function that takes the work done, its total and a note. A log gets a line now and then, and no bar."""
    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    bars = Bars(*columns, console=console, transient=True, redirect_stdout=False)
    task, logged = bars.add_task(label, total=None), time.monotonic()

    def report(done: float, total: float | None, note: str = "") -> None:
        nonlocal logged
        text = f"{label}, {note}" if note else label
        bars.update(task, completed=done, total=total, description=text)
        if console.is_terminal:
            bars.start()
        elif time.monotonic() - logged > 10:
            console.out(f"{text}: {min(1, done / total):.0%}" if total else f"{text}: {done:.0f}")
            logged = time.monotonic()

    try:
        yield report
    finally:
        if console.is_terminal:
            bars.stop()


def track[T](items: Sequence[T], label: str) -> Iterator[T]:
    with progress(label) as report:
        for done, item in enumerate(items):
            report(done, len(items))
            yield item


@contextmanager
def stop_on_interrupt() -> Iterator[threading.Event]:
    """The first Ctrl-C only sets the event, so that the meeting ends properly. The second one quits."""
    stop = threading.Event()

    def interrupted(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        stop.set()

    signal.signal(signal.SIGINT, interrupted)
    try:
        yield stop
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def show_meeting(events: Iterable[Ready | Event], seconds: float | None = None) -> None:
    """Prints each utterance and closed segment, above a line with the state of the open one."""
    speakers: dict[str, str] = {}
    place, topic, pending, failure, deferred = "", Text(), "", None, False
    with Live(console=out, transient=True, auto_refresh=False) as status:
        for event in events:
            match event:
                case Ready():
                    out.print(f"Meeting {event.meeting}")
                case UtteranceEvent(utterance=utterance):
                    if utterance.id not in speakers:
                        head = f"{clock(utterance.start)} {utterance.speaker:<3}"
                        out.print(Text.assemble((head, "bold"), (f" {utterance.role:<14} ", "cyan"), utterance.text))
                    speakers[utterance.id] = utterance.speaker
                case SegmentEvent(segment=segment):
                    topic = Text() if segment.final else _describe(segment)
                    if segment.final:
                        out.print(Text(f"== {clock(segment.start)}-{clock(segment.end)} ") + _describe(segment))
                case Provisional():
                    words = [word.text for word in event.words]
                    pending = join_words(words, language_of(words))
                case Progress():
                    place = clock(event.analysed) + (f" of {clock(seconds)}" if seconds else "")
                    if (lag := event.received - event.analysed) >= NOTICEABLE_LAG:
                        place += f", {lag:.0f} s behind"
                case WarningEvent(warning=warning):
                    out.print(Text(warning.message if warning.end is None else "The audio is clear again.", "yellow"))
                case CueEvent(cue=cue):
                    out.print(Text(f">> {cue.message}", "magenta"))
                case State(deferred=now) if now != deferred:
                    deferred = now
                    out.print(Text(_DEFERRED if deferred else "The analysis has begun.", "yellow"))
                case Error():
                    failure = event.message
                    out.print(Text(failure, "red"))
            status.update(Text.assemble(place, "  ", topic, "  ", (pending, "dim")), refresh=True)
    if failure:
        raise GironError(failure)
    out.print(f"Ended. Utterances: {len(speakers)}. Speakers: {len(set(speakers.values()))}.")


def clock(seconds: float | None) -> str:
    return "{:02}:{:02}".format(*divmod(int(seconds or 0), 60))


def _describe(segment: Segment) -> Text:
    rating = segment.effectiveness
    if segment.unscored == "poor_audio":
        return Text(f"{segment.title}: audio too poor to score")
    if segment.unscored == "preliminaries":
        return Text(f"{segment.title}: preliminaries, not scored")
    if rating is None or rating.level is None:
        return Text(f"{segment.title}: too little said{'' if segment.final else ' yet'}")
    return Text.assemble(f"{segment.title}: ", (f"{rating.score:.1f} {rating.level}", _LEVEL_STYLES[rating.level]))
