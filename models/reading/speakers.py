"""Tells `Name: what was said` from a sentence that has a colon."""

import re
from collections import Counter
from collections.abc import Sequence

from ..language import has_words, is_japanese, morphemes, normalise

UNKNOWN = "Unknown"
_LEAD = re.compile(r"[-*>\s]*(?:\*\*)?([^:：\n「」]{1,60}?)(?:\*\*)?\s*(?:[:：](?!//)(?:\*\*)?|\t)\s*(.*)", re.S)
_BRACKETED = re.compile(r"\s*(?:【([^】\n]{1,30})】\s*(.+)|([^「」\s、。]{1,12})\s*「(.*)」\s*)", re.S)
_PARTICLES = {"de", "van", "von", "der", "den", "da", "di", "la", "le", "bin", "al", "of"}


def leads(texts: Sequence[str]) -> list[tuple[str | None, str]]:
    """Each text's speaker, if it names one, and the rest. What leads more than once need not look like a name."""
    found = [_lead(text) for text in texts]
    counts, spellings = Counter(_key(name) for name, _ in found if name), {}
    return [
        (spellings.setdefault(_key(name), name), rest)
        if name and (_is_name(name) or (counts[_key(name)] > 1 and len(name.split()) <= 6))
        else (None, text.strip())
        for text, (name, rest) in zip(texts, found, strict=True)
    ]


def _key(name: str) -> str:
    return normalise(name).casefold()


def _lead(text: str) -> tuple[str | None, str]:
    if found := _BRACKETED.fullmatch(text):
        return (found[1] or found[3]).strip(":： "), (found[2] or found[4] or "").strip()
    found = _LEAD.fullmatch(text)
    if not found or not has_words(found[1]) or re.match(r"\d[:：]\d\d", text[found.end(1) - 1 :]):  # as in 10:30
        return None, text
    return found[1].strip(), found[2].strip()


def _is_name(name: str) -> bool:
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
