"""The lines of a segment that add something to it. Scores rest on these alone, so that padding earns nothing."""

from collections.abc import Iterable
from itertools import pairwise

from .phrases import names_something
from .text import Line


def distinct(lines: Iterable[Line]) -> list[Line]:
    """Each wording, where it first occurs."""
    first: dict[tuple[str, ...], Line] = {}
    for line in lines:
        first.setdefault(tuple(line.words), line)
    return list(first.values())


def telling(lines: Iterable[Line]) -> list[Line]:
    """Leaves out backchannels, lines of empty words, and lines that say again what was said, in much the same words."""
    kept: list[Line] = []
    named: set[str] = set()
    said: set[tuple[str, str]] = set()
    for line in lines:
        subjects, pairs = set(filter(names_something, line.words)), set(pairwise(line.words))
        repeats = subjects <= named and 2 * len(pairs & said) >= len(pairs)
        if subjects and len(set(line.words)) > 2 and not repeats:
            kept.append(line)
            named |= subjects
            said |= pairs
    return kept
