"""Takes `giron analyze` through its files: one at a time, or on a cluster several."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import typer

from ..agent.settings import Settings
from ..models.bundle import Choice, Models
from ..models.errors import GironError
from .analyze import analyse, files_of, is_done, mark_of, plan_outputs, write_results
from .terminal import progress

AT_ONCE = 16  # on a cluster


class Source(NamedTuple):
    """One meeting."""

    name: Path
    files: list[Path]
    from_folder: bool = False


def sources_in(paths: Sequence[Path], tracks: bool) -> list[Source]:
    """Tracks that are given one by one make a meeting that is named after their folder."""
    folders, files = [path for path in paths if path.is_dir()], [path for path in paths if not path.is_dir()]
    if tracks:
        given = [Source(files[0].resolve().parent, files)] if files else []
        return [*given, *(Source(folder, files_of(folder, transcripts=False)) for folder in folders)]
    return [
        Source(file, [file], file != path)
        for path in paths
        for file in (files_of(path, transcripts=True) if path.is_dir() else [path])
    ]


@dataclass(frozen=True)
class Batch:
    settings: Settings
    choice: Choice
    formats: list[str]
    pseudonyms: bool
    columns: list[str]
    encoding: str | None

    def run(
        self, sources: Sequence[Source], out: Path, loading: AbstractContextManager[Models], on_cluster: bool
    ) -> Iterator[GironError | OSError]:
        """Goes on after a bad file, and yields what was wrong with it."""
        listed = [source for source in sources if source.from_folder]
        fingerprint = listed and self.choice.fingerprint()
        marks = {source.name: mark_of(source.files, self, fingerprint) for source in listed}
        done = {name for name, mark in marks.items() if is_done(out / f"{name.stem}.json", mark, self.formats)}
        if done:
            typer.echo(f"Done already, and skipped: {len(done)} of {len(sources)}.", err=True)
        outputs = plan_outputs([source.name for source in sources], out, self.formats, done)
        if not (work := [(s, output) for s, output in zip(sources, outputs, strict=True) if s.name not in done]):
            return
        with loading as models, ThreadPoolExecutor(AT_ONCE) as pool:

            def one(source: Source, output: Path) -> GironError | OSError | None:
                try:
                    with nullcontext(lambda *_: None) if on_cluster else progress(source.name.name) as report:
                        meeting = analyse(source.files, models, self.settings, report, self.columns, self.encoding)
                    mark = marks.get(source.name)
                    for path in write_results(meeting, output, self.formats, pseudonyms=self.pseudonyms, mark=mark):
                        typer.echo(path)
                except (GironError, OSError) as error:
                    return error
                if "poor_audio" in (s.unscored for s in meeting.segments) or getattr(meeting, "warnings", None):
                    typer.echo(
                        f"{source.name}: some of the audio is too poor to trust, and its scores are withheld.", err=True
                    )

            yield from filter(None, (pool.map if on_cluster else map)(one, *zip(*work, strict=True)))
