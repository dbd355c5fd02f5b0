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
Theme = Annotated[str, typer.Option(help="What is to be discussed, for the cue on drifting from it.")]
Minutes = Annotated[float | None, typer.Option(help="The time limit, for the cue on concluding.")]
Ray = Annotated[str | None, typer.Option(envvar="GIRON_RAY", help="Run the models on Ray: its address, or local.")]
Replicas = Annotated[str | None, typer.Option(help="Of each model on Ray: a number, or a range such as 1-8.")]
GpuShare = Annotated[float | None, typer.Option(min=0, max=1, help="Of a GPU, for each replica of Whisper on Ray.")]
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
    host: Annotated[str | None, typer.Option(help="By default 127.0.0.1, or with --https every address.")] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8765,
    https: Annotated[bool, typer.Option("--https", help="Let phones join, by HTTPS on the next port.")] = False,
    certificate: Annotated[Path | None, typer.Option(help="Your own for --https, as PEM, instead of Giron's.")] = None,
    key: Annotated[Path | None, typer.Option(help="That certificate's key, if it is in another file.")] = None,
    allow_host: Annotated[
        list[str] | None, typer.Option(envvar="GIRON_ALLOW_HOST", help="A name under which it is reached. Repeatable.")
    ] = None,
    keep_audio: Annotated[
        bool,
        typer.Option(envvar="GIRON_KEEP_AUDIO", help="Otherwise a meeting's audio is deleted once it is analysed."),
    ] = True,
    keep_days: Annotated[
        float | None, typer.Option(envvar="GIRON_KEEP_DAYS", min=0, help="Delete meetings and classes after this.")
    ] = None,
    wait: Annotated[float, typer.Option(min=0, help="Seconds that a meeting waits for a lost client.")] = 600,
    live: Annotated[int | None, typer.Option(min=1, help="Meetings analysed at a time; two for each core.")] = None,
    database: Annotated[str | None, typer.Option(envvar="GIRON_DATABASE", help="A PostgreSQL URL.")] = None,
    ray: Ray = None,
    replicas: Replicas = None,
    gpu_share: GpuShare = None,
    json_logs: Annotated[bool, typer.Option("--json-logs", help="Log a JSON object on each line.")] = False,
    models: Models = None,
    whisper: Whisper = None,
    engine: Engine = None,
    segmentation: Segmentation = None,
    embedding: Embedding = None,
) -> None:
    """Run the server and its page."""
    from ..models.bundle import Choice
    from ..server.options import Options
    from . import hosting
    from .loading import models_for

    if json_logs:
        hosting.log_as_json()
    hosts, https = tuple(name.lower() for name in allow_host or ()), https or bool(certificate)
    listener = hosting.bind(host or ("0.0.0.0" if https else "127.0.0.1"), port)
    secure = hosting.secured(listener, port and port + 1, hosts, certificate, key) if https else (None, None)
    options = Options(keep_audio, keep_days, wait, live, hosts, database, bool(ray))
    chosen = models_for(Choice(models, whisper, engine, segmentation, embedding), ray, replicas, gpu_share)
    hosting.host(listener, chosen, options, *secure)


@app.command()
def replay(
    file: Annotated[Path, typer.Argument(help="A recording or a video.")],
    speed: Speed = 1,
    language: Language = None,
    topics: Topics = "fine",
    speakers: Speakers = None,
    terms: Terms = None,
    theme: Theme = "",
    minutes: Minutes = None,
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
            paced(recording, speed, stop),
            RATE,
            language,
            topics,
            name,
            speakers,
            terms or (),
            theme=theme,
            minutes=minutes,
        )
        show_meeting(events, recording.seconds)


@app.command()
def listen(
    language: Language = None,
    topics: Topics = "fine",
    speakers: Speakers = None,
    terms: Terms = None,
    theme: Theme = "",
    minutes: Minutes = None,
    device: Annotated[str | None, typer.Option(help="An input device's number, or a part of its name.")] = None,
    server: Server = None,
    accept_notice: Annotated[
        bool, typer.Option("--accept-notice", help="The group has accepted the recording notice: don't ask.")
    ] = False,
) -> None:
    """Stream the microphone to a server and show the feedback, until Ctrl-C."""
    from .client import Client
    from .sources import microphone
    from .terminal import show_meeting, stop_on_interrupt

    typer.echo(notice := (client := Client(server)).notice(language), err=True)
    accepted = accept_notice or (sys.stdin.isatty() and typer.confirm("Does everyone agree?", abort=True, err=True))
    with stop_on_interrupt() as stop, microphone(device, stop) as (audio, rate):
        given = language, topics, "", speakers, terms or ()
        events = client.stream(audio, rate, *given, theme=theme, minutes=minutes, accepted=notice if accepted else None)
        show_meeting(events)


@app.command()
def analyze(
    files: Annotated[list[Path], typer.Argument(help="Recordings, videos, transcripts, or folders of them.")],
    out: Annotated[Path, typer.Option(help="The folder for the results, one <stem>.json for each file.")],
    formats: Annotated[
        list[str] | None, typer.Option("--format", help="Also write html, md, csv, vtt, srt or rttm. Repeatable.")
    ] = None,
    pseudonyms: Annotated[bool, typer.Option("--pseudonyms", help="Replace the speakers' names.")] = False,
    tracks: Annotated[
        bool, typer.Option("--tracks", help="The files, or those of each folder, are one person's track each.")
    ] = False,
    language: Language = None,
    topics: Topics = "fine",
    speakers: Speakers = None,
    terms: Terms = None,
    theme: Theme = "",
    minutes: Minutes = None,
    column: offline.Column = None,
    encoding: offline.Encoding = None,
    ray: Ray = None,
    replicas: Replicas = None,
    gpu_share: GpuShare = None,
    models: Models = None,
    whisper: Whisper = None,
    engine: Engine = None,
    segmentation: Segmentation = None,
    embedding: Embedding = None,
) -> None:
    """Analyse recordings or transcripts, without a server. Of a folder, what is done already is skipped."""
    from ..agent.settings import Settings
    from ..models.bundle import Choice
    from .batch import Batch, sources_in
    from .loading import models_for

    given = {"language": language, "topics": topics, "speakers": speakers, "terms": terms, "minutes": minutes}
    suffixes = [part.strip(" .").lower() for one in formats or () for part in one.split(",")]
    choice = Choice(models, whisper, engine, segmentation, embedding)
    batch = Batch(Settings.checked(**given, theme=theme), choice, suffixes, pseudonyms, column or [], encoding)
    failed = False
    for error in batch.run(sources_in(files, tracks), out, models_for(choice, ray, replicas, gpu_share), bool(ray)):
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
    for name in ("giron", "uvicorn"):
        logging.getLogger(name).addHandler(logging.StreamHandler())
        logging.getLogger(name).propagate = False
    logging.getLogger("giron").setLevel(logging.DEBUG if os.environ.get("GIRON_DEBUG") else logging.INFO)
    try:
        app()
    except (GironError, OSError) as error:
        _complain(error)
        sys.exit(1)
