"""The project's own generated items: model-written replies to the prompts, read as any other replies are."""

from collections.abc import Sequence
from pathlib import Path

from ...records import LEVELS, Language, Meeting
from . import prompts
from .discussions import discussion_jobs, subtopic_jobs, subtopics_in
from .jobs import Job, Work
from .rewrites import personas_named, rewrite_jobs
from .texts import texts_of
from .writers import Prepared

REPLIES = Path(__file__).with_name("replies")
RARE_ROLES = ("ab_issue", "weak_statement")
DISCUSSIONS = 100  # of each level


def discussions(language: Language) -> list[Meeting]:
    first, jobs = Work(None, None), subtopic_jobs(prompts.THEMES[language], language)
    first.run(jobs, Prepared([REPLIES / f"subtopics-{language}.jsonl"]))
    return _made(
        list(discussion_jobs(subtopics_in(first, jobs), LEVELS, DISCUSSIONS, language)), f"discussions-{language}"
    )


def rewrites(meetings: Sequence[Meeting]) -> list[Meeting]:
    """Of the rare roles in AMI's meetings, for each persona and for the control."""
    texts = [text for text in texts_of(meetings, "utterances") if text.label in RARE_ROLES]
    return _made(list(rewrite_jobs(texts, personas_named((), control=True), each=len(texts))), "rare-roles")


def _made(jobs: Sequence[Job], replies: str) -> list[Meeting]:
    (work := Work(None, None)).run(jobs, Prepared([REPLIES / f"{replies}.jsonl"]))
    return [Meeting.model_validate(item).but(name=job.id) for job in jobs if (item := work.item(job))]
