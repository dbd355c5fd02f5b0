"""`giron augment`. Like the other commands, each imports what it needs when it runs."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from .offline import Ami, Column, Encoding, Mix

app = typer.Typer(
    help="Have a language model write training data. It runs on this machine unless GIRON_LLM_URL names an endpoint.",
    no_args_is_help=True,
)

Out = Annotated[Path, typer.Option(help="The folder for the items. Give it again to resume.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the prompts and the size of the job, and ask nothing.")]
Prompts = Annotated[Path | None, typer.Option(help="A dry run that also saves every prompt to this JSON Lines file.")]
Replies = Annotated[list[Path] | None, typer.Option(help="Take the replies from this file, and ask no model.")]
Concurrency = Annotated[int, typer.Option(min=1, max=256, help="Requests to an endpoint at a time.")]
Timeout = Annotated[float, typer.Option(min=0.1, help="Seconds to wait for a reply.")]
Kind = Annotated[
    Literal["utterances", "segments", "texts"] | None,
    typer.Option(case_sensitive=False, help="By default plain texts, else utterances with roles, else segments."),
]
MOST_ITEMS = 100_000


@app.command()
def discussions(
    out: Out,
    theme: Annotated[list[str] | None, typer.Option(help="Instead of the paper's five. Repeatable.")] = None,
    language: Annotated[
        Literal["en", "ja"] | None, typer.Option(case_sensitive=False, help="That of your themes, or else ja.")
    ] = None,
    count: Annotated[int, typer.Option(min=1, max=MOST_ITEMS // 10, help="Discussions for each level.")] = 100,
    mix: Mix = "all",
    level: Annotated[
        Literal["low", "middle", "high"] | None, typer.Option(case_sensitive=False, help="This one, instead of a mix.")
    ] = None,
    dry_run: DryRun = False,
    prompts: Prompts = None,
    replies: Replies = None,
    concurrency: Concurrency = 8,
    timeout: Timeout = 180,
) -> None:
    """Write four-person discussions of low, middle or high effectiveness."""
    from ..models.language import language_of
    from ..models.training.augment.origin import MIXES
    from ..models.training.augment.prompts import THEMES
    from .generating import Generation

    themes = [" ".join(one.split()) for one in theme or () if one.strip()]
    language = language or (language_of(themes) if themes else "ja")
    with Generation(out, dry_run, prompts, replies, concurrency, timeout) as generation:
        generation.discussions(themes or THEMES[language], [level] if level else MIXES[mix], count, language)


@app.command()
def personas(
    out: Out,
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            help="Labelled meetings; or a table of text and label, or a folder or .tar.gz of label folders."
        ),
    ] = None,
    data: Annotated[Path | None, typer.Option(help="Without files: the corpora, of which AMI is rewritten.")] = None,
    ami: Ami = None,
    kind: Kind = None,
    persona: Annotated[
        list[str] | None, typer.Option(help="One of the seven, none, or NAME=DESCRIPTION. Repeatable.")
    ] = None,
    control: Annotated[bool, typer.Option("--control", help="Also rewrite each source with no persona.")] = False,
    label: Annotated[list[str] | None, typer.Option(help="Rewrite only this class. Repeatable.")] = None,
    size: Annotated[
        int | None, typer.Option(min=1, max=MOST_ITEMS, help="Fill each class to this, not to the largest one's size.")
    ] = None,
    each: Annotated[
        int | None, typer.Option(min=1, help="Instead of filling, rewrite so many of each class for every persona.")
    ] = None,
    column: Column = None,
    encoding: Encoding = None,
    dry_run: DryRun = False,
    prompts: Prompts = None,
    replies: Replies = None,
    concurrency: Concurrency = 8,
    timeout: Timeout = 180,
) -> None:
    """Rewrite labelled texts for personas, until the classes are balanced."""
    from ..models.errors import GironError
    from ..models.training.augment.rewrites import personas_named, rewrite_jobs
    from .generating import Generation, real_texts

    if size and each:
        raise GironError("Give either --size, which fills each class, or --each, not both.")
    chosen = personas_named(persona or (), control=control)
    texts = real_texts(files, data, ami, kind, column or (), encoding)
    with Generation(out, dry_run, prompts, replies, concurrency, timeout) as generation:
        generation.rewrites(list(rewrite_jobs(texts, chosen, label or (), each, size)), texts)


@app.command()
def report(
    generated: Annotated[Path, typer.Argument(help="The --out of giron augment, or a file in it.")],
    out: Annotated[Path, typer.Option(help="The HTML file to write.")],
    files: Annotated[
        list[Path] | None, typer.Argument(help="The real labelled data that it was made from, or for.")
    ] = None,
    data: Annotated[Path | None, typer.Option(help="Without files: the corpora.")] = None,
    ami: Ami = None,
    kind: Kind = None,
    column: Column = None,
    encoding: Encoding = None,
) -> None:
    """Show on one page whether generated items are varied, keep their labels, and can stand in for real ones."""
    from ..models.errors import GironError
    from ..models.text import TextEncoder
    from ..models.training.augment.page import page
    from ..models.training.augment.texts import read_texts
    from .generating import real_texts
    from .terminal import track

    if out.suffix.lower() not in (".html", ".htm"):
        raise GironError("--out takes the name of an HTML file, such as report.html.")
    if not (made := [text for text in read_texts([generated], kind, (), "utf-8") if text.origin]):
        raise GironError(f"{generated} holds nothing that giron augment wrote; name the generated items first.")
    real = real_texts(files, data, ami, made[0].kind, column or (), encoding)
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text(page(real, made, TextEncoder(), track), "utf-8")
    typer.echo(out)
