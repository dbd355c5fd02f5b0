"""Tells `Name: what was said` from a sentence that has a colon."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..language import has_words, is_japanese, morphemes, normalise

UNKNOWN = "Unknown"
_BULLET = r"[-*>・•●○◯■\s]*+"
_COLON = re.compile(rf"{_BULLET}([^:：\n「」]{{1,60}}?)(?:\*\*)?(?:\s*+[:：](?!//)(?:\*\*)?|[^\S\t]*+\t)\s*+(.*)", re.S)
_LENTICULAR = re.compile(rf"{_BULLET}【([^】\n]{{1,30}})】[:：\s]*+(.+)", re.S)
_ENCLOSED = re.compile(
    rf"{_BULLET}(?:[\[(（［]([^\])）］\n]{{1,60}})[\])）］]\s*+(?![:：])(.+)|([^「」\s、。:：]{{1,12}})\s*+「(.*)」\s*)",
    re.S,
)
_SLIP = re.compile(r"\s*+([^;；　\n]{1,30})[;；　]\s*+(.+)", re.S)
_SIGNPOST = re.compile(
    r"(?:first|second|third)(?:ly)?|finally|(?:for)?example|reason|conclusion|note|p\.?s|理由|根拠|例|例えば|結論|注"
)
_WITHIN = re.compile(r"(?:[。？！]|(?<!\b(?:Dr|Mr|Ms))(?<!\bMrs)[.?!]\s)\s*+(?=[^:：。？！?!,、]{1,60}[:：])")
_PARTICLES = {"de", "van", "von", "der", "den", "da", "di", "la", "le", "bin", "al", "of"}


class _Lead(NamedTuple):
    name: str
    rest: str
    form: re.Pattern[str]


def leads(texts: Sequence[str], *, cues: bool = False) -> list[tuple[str | None, str]]:
    """Each text's speaker, if it names one, and the rest.

    What leads more than once, or where most of a program's cues have a lead, need not look like a name. `[Aki] …` and
    `田中「…」` count where they are the usual form; elsewhere they, and slips like `Aki; …`, need a known name.
    """
    found = [_lead(text) for text in texts]
    forms = Counter(lead.form for lead in found if lead)
    enclosed = forms[_ENCLOSED] > max(1, forms[_COLON], len(texts) / 3)
    sure = [lead for lead in found if lead and lead.form is not _SLIP and (enclosed or lead.form is not _ENCLOSED)]
    throughout = cues and len(sure) > max(1, 0.75 * len(texts))
    counts, spellings = Counter(name_key(lead.name) for lead in sure), {}
    for name in dict.fromkeys(lead.name for lead in sure):
        trusted = (throughout or counts[name_key(name)] > 1) and len(name.split()) <= 6
        if (trusted or is_name(name)) and not _SIGNPOST.fullmatch(name_key(name)):
            spellings.setdefault(name_key(name), name)
    return [
        (name, lead.rest) if lead and (name := spellings.get(name_key(lead.name))) else (None, text.strip())
        for text, lead in zip(texts, found, strict=True)
    ]


def turns_within(name: str, text: str, known: Mapping[str, str]) -> list[tuple[str, str]]:
    """Parts a text in which, after a sentence, one of the speakers is named. `known` has their spellings by key."""
    edges = [0, *(found.end() for found in _WITHIN.finditer(text)), len(text)]
    first, *rest = (text[start:end] for start, end in pairwise(edges))
    named = leads(rest)
    if not any(other and name_key(other) in known for other, _ in named):
        return [(name, text)]
    turns = [(name, [first])]
    for piece, (other, _) in zip(rest, named, strict=True):
        if other and (len(known) == 1 or name_key(other) in known):  # With one known, all may be on one line.
            turns.append((known.get(name_key(other), other), [re.split("[:：]", piece, maxsplit=1)[-1]]))
        else:
            turns[-1][1].append(piece)
    return [(speaker, "".join(pieces).strip()) for speaker, pieces in turns]


def name_key(name: str) -> str:
    """A name is the same in another case or width, and with or without its spaces."""
    return normalise(name).casefold().replace(" ", "").rstrip(".")


def _lead(text: str) -> _Lead | None:
    for form in (_LENTICULAR, _COLON, _ENCLOSED, _SLIP):
        if found := form.fullmatch(text):
            name, rest = (part.strip() for part in found.groups() if part is not None)
            name = name[1:-1] if name[:1] + name[-1:] in ("[]", "［］") else name
            clock = form is _COLON and re.match(r"\d[:：]\d\d", text[found.end(1) - 1 :])  # 10:30, or S1:10 people
            inside = form is _COLON and _ENCLOSED.fullmatch(text) and not is_name(name)  # [Aki] My point: …
            if has_words(name) and not inside:
                return _Lead(name, rest, _SLIP if clock else form)
    return None


def is_name(name: str) -> bool:
    bare = re.sub(r"\s*[(（].*[)）]$", "", name)
    if is_japanese(bare):
        words = morphemes(bare)
        grammar = len(bare) > 6 and any(word.kind in ("助詞", "助動詞") for word in words[1:])
        return (
            len(bare) <= 20 and not re.search("[、。！？]", bare) and not (grammar and words[-1].subkind != "固有名詞")
        )
    words = bare.split()
    plain = all(not word[0].islower() or word in _PARTICLES for word in words[1:])
    return len(words) <= 5 and not re.search(r"[?!;]", bare) and (plain or (len(words) == 2 and bare.islower()))
