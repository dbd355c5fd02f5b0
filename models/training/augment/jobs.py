"""Gets a usable reply for each wanted item, and keeps every reply and item on disk the moment that it comes."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from rapidfuzz import fuzz, process

from ...errors import GironError
from ...language import normalise
from .origin import Origin, fingerprint
from .parsing import Unusable
from .prompts import VERSION
from .writers import Reply, Request, Writer

ATTEMPTS = 3
NEAR_COPY = 90  # in percent of the characters, which both have in the same order

Item = dict[str, Any]


class Job(NamedTuple):
    prompt: str
    copy: int  # tells the jobs with one prompt apart
    tokens: int
    origin: Origin
    read: Callable[[str], Item]  # raises Unusable
    source: str = ""  # the text that it must not copy

    @property
    def id(self) -> str:
        return fingerprint(self.prompt, str(self.copy))


@dataclass
class Tally:
    wanted: int = 0
    earlier: int = 0
    kept: int = 0
    given_up: int = 0
    spent: int = 0  # of those, the ones whose attempts are used up
    others: int = 0  # items in the file that are not among the wanted ones
    tokens_in: int = 0
    tokens_out: int = 0
    faults: Counter[str] = field(default_factory=Counter)

    def __str__(self) -> str:
        earlier = f", {self.earlier:,} of them from an earlier run" if self.earlier else ""
        faults = "; ".join(f"{reason}: {count:,}" for reason, count in self.faults.most_common())
        return (
            f"Kept {self.earlier + self.kept:,} of {self.wanted:,}{earlier}. "
            f"Tokens: {self.tokens_in:,} in, {self.tokens_out:,} out."
            + (f" Not usable: {faults}." if faults else "")
            + (
                f" {self.spent:,} failed {ATTEMPTS} times; another model or --out asks for them again."
                if self.spent
                else ""
            )
        )


class Lines:
    """A JSON Lines file that a kill can't spoil. Without a path it is kept in memory."""

    def __init__(self, path: Path | None, needed: str, check: Callable[[Item], object]) -> None:
        self._path, self.records = path, []
        content = path.read_bytes() if path and path.exists() else b""
        whole, _, torn = content.rpartition(b"\n")
        try:
            self.records: list[Item] = [json.loads(line) for line in whole.splitlines() if line.strip()]
            ours = all(record[needed] and check(record) is not None for record in self.records)
            start = f'{{"{needed}"'.encode()
            ours = ours and (torn.startswith(start) or start.startswith(torn))
        except ValueError, LookupError, TypeError, AttributeError:
            ours = False
        if not ours:
            raise GironError(f"{path} holds something that giron augment did not write; choose another --out.")
        self._sound = len(content) - len(torn)  # bytes. A killed run may have left half a line.

    def add(self, record: Item) -> None:
        self.records.append(record)
        if self._path:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("ab") as file:
                file.truncate(self._sound)
                self._sound += file.write(_line(record))

    def keep(self, records: list[Item]) -> None:
        if self._path and len(records) < len(self.records):
            self._sound = (new := self._path.with_suffix(".new")).write_bytes(b"".join(map(_line, records)))
            new.replace(self._path)
        self.records = records


class Work:
    """The items of one file, and the journal of the replies that were paid for."""

    def __init__(self, items: Path | None, journal: Path | None) -> None:
        self._items = Lines(items, "generated", lambda item: (_origin(item).id or None) and plain(text_of(item)))
        self._journal = Lines(journal, "id", Reply.model_validate)
        self._index()

    def forget(self, outdated: Callable[[Origin], bool]) -> int:
        """How many items it removed. Their replies stay, so that they are made anew at no cost."""
        before = len(self._items.records)
        self._items.keep([item for item in self._items.records if not outdated(_origin(item))])
        self._index()
        return before - len(self._items.records)

    def _index(self) -> None:
        self._done: dict[str, Item] = {}
        self._wordings: dict[str | None, list[str]] = {}  # by source; discussions have none
        for item in self._items.records:
            self._note(item)

    def item(self, job: Job) -> Item | None:
        return self._done.get(job.id)

    def run(self, jobs: Sequence[Job], writer: Writer, report: Callable[[Tally], None] = lambda _: None) -> Tally:
        """A job is asked up to `ATTEMPTS` times of each model, in all runs together. Only a reply counts as a time."""
        left = {job.id: job for job in jobs if job.id not in self._done}
        wanted, asked = {job.id for job in jobs}, Counter[str]()
        tally = Tally(len(wanted), earlier=len(wanted) - len(left), others=len(self._done.keys() - wanted))
        seen: set[tuple[str, str]] = set()

        def take(reply: Reply, *, ends: bool) -> None:
            try:
                self._keep(left[reply.id], reply)
                tally.kept += 1
                del left[reply.id]
            except Unusable as reason:
                tally.faults[str(reason)] += 1
                if ends:
                    tally.given_up += 1
                    tally.spent += reply.came and asked[reply.id] >= ATTEMPTS
                    del left[reply.id]
            report(tally)

        for reply in map(Reply.model_validate, list(self._journal.records)):
            if reply.id in left:
                asked[reply.id] += reply.model == writer.model
                seen.add((reply.id, reply.reply))
                take(reply, ends=asked[reply.id] >= ATTEMPTS)
        while left:
            for reply in writer.answer(list(_requests(left, asked))):
                asked[reply.id] += 1
                again = (reply.id, reply.reply) in seen and reply.model != writer.model  # as from a file
                if reply.came and not again:
                    self._journal.add(reply.model_dump(exclude_defaults=True))
                tally.tokens_in += reply.tokens[0]
                tally.tokens_out += reply.tokens[1]
                take(reply, ends=not reply.came or reply.model != writer.model or asked[reply.id] >= ATTEMPTS)
        return tally

    def _keep(self, job: Job, reply: Reply) -> None:
        if reply.fault:
            raise Unusable(reply.fault)
        item = job.read(reply.reply)
        others = [plain(job.source), *self._wordings.get(job.origin.source_text, [])]
        if process.extractOne(plain(text_of(item)), others, scorer=fuzz.ratio, score_cutoff=NEAR_COPY):
            raise Unusable("a near-copy")
        origin = job.origin.model_copy(update={"id": job.id, "model": reply.model, "prompt_version": VERSION})
        self._items.add(item := {"generated": origin.model_dump(exclude_none=True), **item})
        self._note(item)

    def _note(self, item: Item) -> None:
        self._done[item["generated"]["id"]] = item
        self._wordings.setdefault(item["generated"].get("source_text"), []).append(plain(text_of(item)))


def text_of(item: Item) -> str:
    """What was generated of it. A rewritten utterance comes last, after real ones that are its context."""
    if "utterances" not in item:
        return item["text"]
    return "\n".join(u["text"] for u in item["utterances"][0 if item.get("segments") else -1 :])


def plain(text: str) -> str:
    return "".join(filter(str.isalnum, normalise(text).lower()))


def _origin(item: Item) -> Origin:
    return Origin.model_validate(item["generated"])


def _line(record: Item) -> bytes:
    return json.dumps(record, ensure_ascii=False).encode(errors="replace") + b"\n"


def _requests(jobs: dict[str, Job], asked: Counter[str]) -> Iterator[Request]:
    """A later attempt gets more room, in case the reply was cut off."""
    return (Request(key, job.prompt, job.tokens * (1 + asked[key])) for key, job in jobs.items())
