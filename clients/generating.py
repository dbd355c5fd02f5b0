"""Runs the jobs of `giron augment` into a folder, or shows them."""

import json
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import typer
from filelock import FileLock, Timeout

from ..models.errors import GironError
from ..models.records import Language, Level
from ..models.training.augment.discussions import discussion_jobs, subtopic_jobs, subtopics_in
from ..models.training.augment.jobs import Job, Tally, Work
from ..models.training.augment.prompts import SUBTOPICS
from ..models.training.augment.rewrites import LONGEST, outdated
from ..models.training.augment.texts import Kind, Text, read_texts, texts_of
from ..models.training.augment.writers import Local, Prepared, from_environment
from ..models.training.corpora import Corpora
from .terminal import progress

SHOWN = 3  # prompts of each stage


def real_texts(
    files: Sequence[Path] | None,
    data: Path | None,
    ami: Path | None,
    kind: Kind | None,
    columns: Sequence[str],
    encoding: str | None,
) -> list[Text]:
    """Of the corpora it takes `train` and `dev`, and never `test`."""
    if files and (data or ami):
        raise GironError("Give either your own files or the corpora (--data, --ami), not both.")
    if files:
        texts = [text for text in read_texts(files, kind, columns, encoding) if not text.origin]
        if not texts:
            raise GironError("The files hold generated items alone; give the real ones.")
        return texts
    if not data and not ami:
        raise GironError("Give your labelled files, or the corpora with --data.")
    corpora = Corpora(data, ami)
    if kind == "texts":
        return read_texts([corpora.livedoor()], kind, (), "utf-8")
    return list(texts_of(corpora.studied("effectiveness" if kind == "segments" else "roles"), kind or "utterances"))


class Generation(ExitStack):
    """Replies and subtopics are kept in a subfolder, so that `giron train` can be given the folder."""

    def __init__(
        self,
        out: Path,
        dry_run: bool,
        prompts: Path | None,
        replies: Sequence[Path] | None,
        concurrency: int,
        timeout: float,
    ) -> None:
        super().__init__()
        self._out, self._log, self._prompts, self._dry = out, out / "requests", prompts, dry_run or bool(prompts)
        self._writer = Prepared(replies) if replies else from_environment(concurrency, timeout)
        if prompts and prompts.exists():
            raise GironError(f"{prompts} exists; remove it, or choose another name for --prompts.")
        if not self._dry:
            self._log.mkdir(parents=True, exist_ok=True)
            try:
                self.enter_context(FileLock(self._log / "lock", timeout=0))
            except Timeout:
                raise GironError(f"Another giron augment is writing to {out}.") from None

    def discussions(self, themes: Sequence[str], levels: Sequence[Level], count: int, language: Language) -> None:
        first, jobs = self._work(self._log / "subtopics.jsonl"), subtopic_jobs(themes[:count], language)
        self._run("Subtopics", first, jobs)
        subtopics = subtopics_in(first, jobs)
        if self._dry and len(subtopics) < len(jobs):
            self._prompts = None  # The prompts of the second stage are not yet known.
            subtopics = {t: subtopics.get(t) or [f"<subtopic {n + 1}>" for n in range(SUBTOPICS)] for t in themes}
        file = self._out / "discussions.jsonl"
        self._run("Discussions", self._work(file), list(discussion_jobs(subtopics, levels, count, language)), file)

    def rewrites(self, jobs: Sequence[Job], texts: Sequence[Text]) -> None:
        if long := sum(len(text.text) > LONGEST for text in texts):
            typer.echo(f"Texts of over {LONGEST:,} characters are not rewritten: {long:,}.", err=True)
        work = self._work(file := self._out / "rewrites.jsonl")
        if not self._dry and (gone := work.forget(outdated(texts))):
            typer.echo(
                f"Rewrites whose source's label or meeting has changed are removed, or made anew: {gone:,}.", err=True
            )
        if not jobs:
            raise GironError("No class needs filling; ask for more with --size or --each.")
        self._run("Rewrites", work, jobs, file)

    def _work(self, items: Path) -> Work:
        return Work(items, self._log / f"{items.stem}.replies.jsonl")

    def _run(self, stage: str, work: Work, jobs: Sequence[Job], file: Path | None = None) -> None:
        if self._dry:
            self._show(stage, list({job.id: job for job in jobs if not work.item(job)}.values()))
            return
        with progress(stage) as report:

            def show(tally: Tally) -> None:
                note = f"{tally.tokens_in + tally.tokens_out:,} tokens"
                report(tally.earlier + tally.kept + tally.given_up, tally.wanted, note)

            report(0, len(jobs))
            tally = work.run(jobs, self._writer, show)
        if not tally.kept + tally.earlier:
            raise GironError(f"{stage}: {self._writer.model} yielded nothing. {tally}")
        typer.echo(f"{stage}: {tally}", err=True)
        if file and tally.others:
            typer.echo(
                f"The file also holds {tally.others:,} from other options or texts. "
                "To be rid of them at no cost, delete it and run this again.",
                err=True,
            )
        if file:
            typer.echo(file)

    def _show(self, stage: str, jobs: Sequence[Job]) -> None:
        for job in jobs[:SHOWN]:
            typer.echo(f"--- {stage}, {job.id}\n{job.prompt}\n")
        where = "on this machine" if isinstance(self._writer, Local | Prepared) else "at GIRON_LLM_URL"
        typer.echo(
            f"{stage}: {len(jobs):,} requests to {self._writer.model} {where}, with "
            f"{sum(len(job.prompt) for job in jobs):,} characters in and up to {sum(job.tokens for job in jobs):,} "
            "tokens out. A reply that is of no use is asked for twice more.\n"
        )
        if self._prompts and jobs:
            lines = (json.dumps({"id": job.id, "prompt": job.prompt}, ensure_ascii=False) + "\n" for job in jobs)
            self._prompts.write_text("".join(lines), "utf-8")
