"""Minutes: each topic's claims and questions, and the speakers' figures."""

import re
from collections.abc import Iterator

from ...agent.figures import COUNTS, shares
from ...agent.wording import WORDING
from ...models.records import Language, Meeting, Utterance
from .parts import clock, heading, one_line, topics, verdict

SUFFIX, MEDIA_TYPE = "md", "text/markdown"


def write(meeting: Meeting, language: Language) -> str:
    return "\n".join(_lines(meeting, language))


def _lines(meeting: Meeting, language: Language) -> Iterator[str]:
    words, names, share = WORDING[language], meeting.names, shares(meeting)

    def said(u: Utterance) -> str:
        return f"**{_text(names[u.speaker])}**{'' if u.start is None else f' ({clock(u.start)})'}: {_text(u.text)}"

    yield f"# {_text(heading(meeting, language))}\n"
    if theme := getattr(meeting, "theme", ""):
        yield f"{words['theme']}: {_text(theme)}\n"
    for number, topic in enumerate(topics(meeting), 1):
        yield f"## {number}. {_text(topic.segment.title or '')}\n\n{verdict(topic.segment, language)}\n"
        if topic.claims:
            yield from (f"### {words['claims']}\n", *(f"- {said(claim)}" for claim in topic.claims), "")
        if topic.pairs:
            yield f"### {words['pairs']}\n"
            for question, answers in topic.pairs:
                yield f"- {said(question)}"
                yield from [f"  - {said(answer)}" for answer in answers] or [f"  - ({words['no_answer']})"]
            yield ""
    yield f"## {words['speakers']}\n"
    yield f"| {' | '.join(words[name] for name in ('speaker', 'share', *COUNTS))} |\n{'|---' * (2 + len(COUNTS))}|"
    for row in getattr(meeting, "figures", []):
        counts = " | ".join("" if row[name] is None else str(row[name]) for name in COUNTS)
        yield f"| {_text(names[row['speaker']])} | {share[row['speaker']]:.0%} | {counts} |"
    yield f"\n{words['caveat']}\n\n## {words['transcript']}\n"
    yield from (*(f"- {said(utterance)}" for utterance in meeting.utterances), "")


def _text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]|#~$]", r"\\\g<0>", one_line(text)).replace("&", "&amp;").replace("<", "&lt;")
