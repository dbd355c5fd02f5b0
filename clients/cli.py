"""The `giron` command. Each command imports what it needs when it runs, so that `--help` answers at once."""

import io
import logging
import os
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from ..models.errors import GironError
from . import augment, offline

app = typer.Typer(
    help="Live feedback on group discussions in Japanese and English.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

Language = Annotated[
    Literal["en", "ja"] | None, typer.Option(case_sensitive=False, help="Detected from the talk if not given.")
]
Topics = Annotated[
    Literal["fine", "coarse"], typer.Option(case_sensitive=False, help="Every turn of the talk, or its agenda items.")
]
Models = Annotated[Path | None, typer.Option(help="A model folder from giron train, instead of the shipped one.")]
Whisper = Annotated[
    str | None, typer.Option(envvar="GIRON_WHISPER", help="Another Whisper model: a hub name or a folder.")
]
Engine = Annotated[
    Literal["onnx", "ctranslate2", "transformers"] | None,
    typer.Option(
        envvar="GIRON_ENGINE", case_sensitive=False, help="What runs Whisper, if not the best for this machine."
    ),
]
Segmentation = Annotated[
    str | None,
    typer.Option(envvar="GIRON_SEGMENTATION", help="Who is active: a pyannote hub name or folder, or built-in."),
]
Embedding = Annotated[
    str | None, typer.Option(envvar="GIRON_EMBEDDING", help="Whose voice: a pyannote hub name or folder, or built-in.")
]
Speakers = Annotated[int | None, typer.Option(help="How many people speak. Counted if not given.")]
Terms = Annotated[list[str] | None, typer.Option(help="Names and terms to expect, with commas between them.")]
Server = Annotated[str | None, typer.Option(envvar="GIRON_SERVER", help="The address that giron serve printed.")]
Speed = Annotated[float, typer.Option(min=0, help="1 is real time, and 0 as fast as possible.")]


@app.command()
def demo(
    language: Annotated[Literal["en", "ja"], typer.Option(case_sensitive=False, help="Which sample.")] = "en",
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="8765, or a free one if that is taken.")] = None,
    speed: Speed = 1,
    browser: Annotated[bool, typer.Option(help="Open the page.")] = True,
    whisper: Whisper = None,
    engine: Engine = None,
    segmentation: Segmentation = None,
    embedding: Embedding = None,
) -> None:
    """Start the server, replay a sample into it and open the page."""
    from ..models.bundle import Choice
    from . import hosting

    hosting.demo(language, port, speed, browser=browser, choice=Choice(None, whisper, engine, segmentation, embedding))


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The default is reachable from this machine alone.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8765,
    models: Models = None,
    whisper: Whisper = None,
    engine: Engine = None,
    segmentation: Segmentation = None,
    embedding: Embedding = None,
) -> None:
    """Run the server and its page."""
    from ..models.bundle import Choice
    from . import hosting

    hosting.host(hosting.bind(host, port), Choice(models, whisper, engine, segmentation, embedding))


@app.command()
def replay(
    file: Annotated[Path, typer.Argument(help="A recording or a video.")],
    speed: Speed = 1,
    language: Language = None,
    topics: Topics = "fine",
    speakers: Speakers = None,
    terms: Terms = None,
    server: Server = None,
) -> None:
    """Stream a recording to a server and show the feedback."""
    from ..models.audio import RATE, Recording
    from .client import Client
    from .sources import paced
    from .terminal import show_meeting, stop_on_interrupt

    with Recording(file) as recording, stop_on_interrupt() as stop:
        name = os.fsencode(file.name).decode(errors="replace")
        events = Client(server).stream(
            paced(recording, speed, stop), RATE, language, topics, name, speakers, terms or ()
        )
        show_meeting(events, recording.seconds)


@app.command()
def listen(
    language: Language = None,
    topics: Topics = "fine",
    speakers: Speakers = None,
    terms: Terms = None,
    device: Annotated[str | None, typer.Option(help="An input device's number, or a part of its name.")] = None,
    server: Server = None,
) -> None:
    """Stream the microphone to a server and show the feedback, until Ctrl-C."""
    from .client import Client
    from .sources import microphone
    from .terminal import show_meeting, stop_on_interrupt

    with stop_on_interrupt() as stop, microphone(device, stop) as (audio, rate):
        show_meeting(Client(server).stream(audio, rate, language, topics, "", speakers, terms or ()))


@app.command()
def analyze(
    files: Annotated[list[Path], typer.Argument(help="Recordings, videos or meeting JSON.")],
    out: Annotated[Path, typer.Option(help="The folder for the results, one <stem>.json for each file.")],
    language: Language = None,
    topics: Topics = "fine",
    speakers: Speakers = None,
    terms: Terms = None,
    models: Models = None,
    whisper: Whisper = None,
    engine: Engine = None,
    segmentation: Segmentation = None,
    embedding: Embedding = None,
) -> None:
    """Analyse recordings or transcripts, without a server."""
    from ..agent.settings import Settings
    from ..models.bundle import Choice
    from .analyze import Analyser, plan_outputs, write_meeting
    from .terminal import progress

    settings = Settings.checked(language=language, topics=topics, speakers=speakers, terms=terms)
    analyser, failed = Analyser(Choice(models, whisper, engine, segmentation, embedding)), False
    for file, output in zip(files, plan_outputs(files, out), strict=True):
        try:
            with progress(file.name) as report:
                meeting = analyser.analyse(file, settings, report)
            write_meeting(meeting, output)
            typer.echo(output)
            if "poor_audio" in (s.unscored for s in meeting.segments) or getattr(meeting, "warnings", None):
                typer.echo(f"{file}: some of the audio is too poor to trust, and its scores are withheld.", err=True)
        except (GironError, OSError) as error:
            _complain(error)
            failed = True
    raise typer.Exit(failed)


@app.command()
def doctor(
    download: Annotated[bool, typer.Option(help="Ask the hub again for models that could not be had.")] = False,
    models: Models = None,
    whisper: Whisper = None,
    engine: Engine = None,
    segmentation: Segmentation = None,
    embedding: Embedding = None,
) -> None:
    """Say what this machine has and which models will run on it, and try them."""
    from ..models.bundle import Choice
    from .doctor import examine

    for subject, finding in examine(Choice(models, whisper, engine, segmentation, embedding), download=download):
        typer.echo(f"{subject:<13} {finding}")


app.add_typer(offline.app)
app.add_typer(augment.app, name="augment")


def _complain(error: GironError | OSError) -> None:
    sentence = f"{error.filename}: {error.strerror}." if isinstance(error, OSError) and error.filename else str(error)
    typer.echo(sentence, err=True)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # On Windows a pipe can't take Japanese otherwise.
    logger = logging.getLogger("giron")
    logger.addHandler(logging.StreamHandler())
    logger.setLevel(logging.DEBUG if os.environ.get("GIRON_DEBUG") else logging.INFO)
    try:
        app()
    except (GironError, OSError) as error:
        _complain(error)
        sys.exit(1)
