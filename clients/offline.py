"""The commands of the offline mode. Like the others, each imports what it needs when it runs."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ..models.errors import GironError

app = typer.Typer()

Files = Annotated[
    list[Path] | None,
    typer.Argument(help="Your own labelled meetings: meeting JSON, JSON Lines, CSV, or folders of them."),
]
Data = Annotated[
    Path | None, typer.Option(help="The folder of corpora that docs/training.md describes. Downloaded if not given.")
]
Ami = Annotated[Path | None, typer.Option(help="AMI's annotations: the official zip, or its folder.")]
Column = Annotated[list[str] | None, typer.Option(help="FIELD=HEADING, for a table with other headings. Repeatable.")]
Encoding = Annotated[str | None, typer.Option(help="Of text files that are not UTF-8 or UTF-16: cp932 is Shift-JIS.")]
Run = Annotated[Path | None, typer.Option(help="A folder for the report, the folds and each prediction.")]
Mix = Annotated[
    Literal["all", "low-and-high", "low"],
    typer.Option(case_sensitive=False, help="Which levels of generated discussions."),
]
Topics = Annotated[
    Literal["fine", "coarse"], typer.Option(case_sensitive=False, help="The kind of segments that your meetings have.")
]


@app.command()
def train(
    out: Annotated[Path, typer.Option(help="The model folder to write.")],
    files: Files = None,
    data: Data = None,
    ami: Ami = None,
    only: Annotated[
        Literal["voices", "text", "roles", "answers", "topics", "effectiveness"] | None,
        typer.Option(help="Train these alone, and take over the rest."),
    ] = None,
    encoder: Annotated[str | None, typer.Option(help="Another text encoder: a hub name or a folder.")] = None,
    topics: Topics = "fine",
    mix: Mix = "all",
    corrected: Annotated[
        bool,
        typer.Option("--corrected", help="Learn only what a person corrected; without files, on the server's page."),
    ] = False,
    column: Column = None,
    encoding: Encoding = None,
) -> None:
    """Rebuild the models from the corpora, or go on from the shipped ones with your own labelled meetings."""
    from ..models.training.augment.origin import apart
    from ..models.training.corpora import Corpora
    from ..models.training.labelled import read_labelled
    from ..models.training.run import TASKS, Task
    from .train import corrected_only, go_on, rebuild, stored_meetings

    others = {"--data": data, "--ami": ami, "--encoder": encoder, "--only voices": only == "voices"}
    _refuse_both(bool(files) or corrected, others)
    tasks: list[Task] = [task for task in TASKS if only in (None, "text", task)]
    if files or corrected:
        own, generated = apart(read_labelled(files or (), column or (), encoding), mix)
        own = corrected_only(own if files else stored_meetings()) if corrected else own
        go_on(own, generated, out, tasks, topics)
    else:
        rebuild(Corpora(data, ami), out, tasks, encoder, voices=only in (None, "voices"))
    typer.echo(out)


@app.command()
def evaluate(
    files: Files = None,
    data: Data = None,
    ami: Ami = None,
    split: Annotated[Literal["dev", "test"], typer.Option(help="Tune on dev; test only reports.")] = "test",
    models: Annotated[Path | None, typer.Option(help="A model folder, instead of the shipped one.")] = None,
    only: Annotated[
        Literal["roles", "answers", "topics", "effectiveness"] | None, typer.Option(help="Score this alone.")
    ] = None,
    cross_validate: Annotated[
        bool,
        typer.Option(
            "--cross-validate", help="Train without each of your dialogues, or each corpus of ratings, and score on it."
        ),
    ] = False,
    out: Run = None,
    topics: Topics = "fine",
    mix: Mix = "all",
    column: Column = None,
    encoding: Encoding = None,
) -> None:
    """Score roles, answers, topics and effectiveness on the corpora, or on your own labelled meetings."""
    from ..models.training.augment.origin import apart
    from ..models.training.corpora import Corpora
    from ..models.training.labelled import read_labelled
    from ..models.training.predictions import prepare_run, save_run
    from ..models.training.run import TASKS, Task
    from ..models.training.tables import report
    from . import evaluate as scoring

    _refuse_both(bool(files), {"--data": data, "--ami": ami})
    tasks: list[Task] = [task for task in TASKS if only in (None, task)]
    meetings, generated = apart(read_labelled(files or (), column or (), encoding), mix)
    corpora = Corpora(data, ami)
    if files:
        scoring.require_labels(meetings, tasks)
    elif cross_validate and "effectiveness" not in tasks:
        raise GironError("On the corpora, --cross-validate scores effectiveness alone.")
    if out:
        prepare_run(out)
    course, folds = scoring.open_course(models), []
    if cross_validate and files:
        predictions, folds = scoring.cross_validate(course, meetings, generated, tasks, topics)
    elif cross_validate:
        predictions, folds = scoring.on_unseen_sources(course, corpora, split)
    elif files:
        predictions = scoring.on_meetings(course, meetings, tasks, topics)
    else:
        predictions = list(scoring.on_corpora(course, corpora, split, tasks))
    typer.echo(text := report(predictions), nl=False)
    if out:
        save_run(out, predictions, folds, text)


@app.command()
def reproduce(
    paper: Annotated[
        Literal["roles", "effectiveness", "augmentation", "personas", "rare-roles"],
        typer.Argument(help="Which experiment."),
    ],
    files: Files = None,
    data: Data = None,
    ami: Ami = None,
    out: Run = None,
    full: Annotated[bool, typer.Option("--full", help="The paper's backbones and settings. It needs a GPU.")] = False,
    backbone: Annotated[str | None, typer.Option(help="BERT's, as a hub name or a folder.")] = None,
    dialogue_backbone: Annotated[str | None, typer.Option(help="DialogXL's, if another.")] = None,
    translator: Annotated[str | None, typer.Option(help="Translates Japanese for DialogXL; or none.")] = None,
    cola: Annotated[Path | None, typer.Option(help="CoLA's in_domain_train.tsv, to tune BERT on first.")] = None,
    first_acts: Annotated[
        int | None, typer.Option(min=0, help="How many of AMI's dialogue acts DialogXL learns first.")
    ] = None,
    layers: Annotated[int | None, typer.Option(min=1, help="How many of the last layers are trained.")] = None,
    epochs: Annotated[int | None, typer.Option(min=1)] = None,
    folds: Annotated[int | None, typer.Option(min=3, help="With no more dialogues, one is left out at a time.")] = None,
    repeats: Annotated[int | None, typer.Option(min=1)] = None,
    items: Annotated[int | None, typer.Option(min=1, help="About how many to take from the corpora.")] = None,
    column: Column = None,
    encoding: Encoding = None,
) -> None:
    """Train and score a paper's systems by cross-validation, and print its figures beside ours."""
    from dataclasses import replace

    from ..models.training.augment.origin import apart
    from ..models.training.augment.texts import read_texts
    from ..models.training.corpora import Corpora
    from ..models.training.labelled import read_labelled
    from ..models.training.papers.setup import FULL, QUICK
    from . import reproduce as running
    from .evaluate import require_labels

    corpora, task = Corpora(data, ami), "roles" if "roles" in paper else "effectiveness"
    own, generated = apart(read_labelled(files if files and paper != "personas" else (), column or (), encoding))
    setup = (FULL if full else QUICK)[paper]
    if own or (generated and paper == task):
        require_labels(own, [task])
        setup = replace(setup, folds=max(setup.folds, FULL["effectiveness"].folds))
    given = {"backbone": backbone, "dialogue_backbone": dialogue_backbone, "translator": translator, "layers": layers}
    given |= {"first_acts": first_acts, "epochs": epochs, "folds": folds, "repeats": repeats, "items": items}
    setup = replace(setup, **{name: None if v == "none" else v for name, v in given.items() if v is not None})
    if paper == "personas":
        texts = read_texts(files, "texts", column or (), encoding) if files else []
        texts += read_texts([corpora.livedoor()], "texts", (), "utf-8") if all(text.origin for text in texts) else []
        typer.echo(running.reproduce_personas(texts, setup, out), nl=False)
    elif paper == task:
        typer.echo(running.reproduce(task, own, corpora, setup, cola, out), nl=False)
    else:
        typer.echo(running.reproduce_augmentation(task, own, generated, corpora, setup, out), nl=False)


@app.command()
def compare(
    one: Annotated[Path, typer.Argument(help="The --out folder of giron evaluate or giron reproduce.")],
    other: Annotated[Path, typer.Argument(help="Another one.")],
) -> None:
    """Test whether two runs differ on the items that both have scored."""
    from ..models.training import predictions
    from ..models.training.tables import comparisons

    if not (found := list(predictions.compare(predictions.read_run(one), predictions.read_run(other)))):
        raise GironError(f"{one} and {other} have no labelled item in common.")
    typer.echo(comparisons(found), nl=False)


def _refuse_both(files: bool, options: dict[str, object]) -> None:
    if files and (given := [name for name, value in options.items() if value]):
        raise GironError(f"{given[0]} is for the corpora, and can't be used with your own files.")
