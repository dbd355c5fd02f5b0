"""Themes to subtopics to discussions at a wanted level, after Hashiguchi and Shimada."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, zip_longest

from ...records import Language, Level, Utterance
from . import prompts
from .jobs import Item, Job, Work
from .origin import Origin
from .parsing import Unusable, as_list, as_talk, require_language

SPEAKERS = "ABCD"
FEWEST_LINES, FEWEST_SPEAKERS, FEWEST_SUBTOPICS = 6, 3, 3
LONGEST_SUBTOPIC = 300  # characters


def subtopic_jobs(themes: Sequence[str], language: Language) -> list[Job]:
    def read(reply: str) -> Item:
        found = [item for item in as_list(reply) if len(item) <= LONGEST_SUBTOPIC][: prompts.SUBTOPICS]
        if len(found) < FEWEST_SUBTOPICS:
            raise Unusable("no list")
        require_language(" and ".join(found) if language == "en" else "の".join(found), language)
        return {"text": "\n".join(found)}

    # Themes may be much alike, so each has a source of its own, and their lists are no copies of each other.
    return [
        Job(prompts.subtopics(theme, language), 0, 800, Origin(theme=theme, source_text=theme), read)
        for theme in dict.fromkeys(themes)
    ]


def subtopics_in(work: Work, jobs: Sequence[Job]) -> dict[str, list[str]]:
    return {job.origin.theme or "": item["text"].splitlines() for job in jobs if (item := work.item(job))}


def discussion_jobs(
    subtopics: Mapping[str, Sequence[str]], levels: Sequence[Level], count: int, language: Language
) -> Iterator[Job]:
    """`count` for each level. The themes take turns, and the subtopics are used again once all have been."""
    columns = ([(theme, subtopic) for subtopic in own] for theme, own in subtopics.items())
    points = list(filter(None, chain.from_iterable(zip_longest(*columns))))
    for number in range(count if points else 0):
        copy, place = divmod(number, len(points))
        theme, subtopic = points[place]
        for level in levels:
            read = partial(_read, level=level, title=subtopic, language=language)
            prompt = prompts.discussion(theme, subtopic, level, language)
            yield Job(prompt, copy, 1000, Origin(theme=theme, subtopic=subtopic), read)


def rated_talk(utterances: Sequence[Utterance], segment: Item, language: Language) -> Item:
    """Meeting JSON with one segment."""
    return {
        "language": language,
        "utterances": [{"speaker": utterance.speaker, "text": utterance.text} for utterance in utterances],
        "segments": [{"first": 0, "last": len(utterances) - 1, **segment}],
    }


def _read(reply: str, level: Level, title: str, language: Language) -> Item:
    utterances = as_talk(reply, SPEAKERS)
    if len({u.text for u in utterances}) < FEWEST_LINES or len({u.speaker for u in utterances}) < FEWEST_SPEAKERS:
        raise Unusable("no discussion")
    require_language(" ".join(utterance.text for utterance in utterances), language)
    return rated_talk(utterances, {"title": title, "effectiveness": {"level": level}}, language)
