"""Answers: which of the recent questions an utterance answers, if any."""

import math
from collections.abc import Sequence

import numpy as np

from .folder import Weights
from .linear import Features, apply, openings
from .phrases import names_something
from .records import QUESTIONS, ROLES
from .roles import sketch, word_classes
from .text import Line, likeness

REACH = 12  # utterances


def is_question(line: Line) -> bool:
    return ROLES[line.roles.argmax()] in QUESTIONS


def answer_features(lines: Sequence[Line]) -> Features:
    """For the first line as the question, and the last as its answer."""
    question, *between, line = lines
    kind, same = word_classes(question), line.speaker == question.speaker
    others = [earlier for earlier in between if earlier.speaker != question.speaker]
    asked, named = (set(filter(names_something, side.words)) for side in (question, line))
    gap = line.gap_after(question)
    features = Features()
    features.terms("first", openings(line.words))
    features.terms(f"first after {kind}", openings(line.words, 2), 0.7)
    features.terms("word", line.words, 0.7)
    features.terms("question", [*openings(question.words, 2), *openings(question.words[::-1], 2)], 0.5)
    counts = [
        len(between),
        len(others),
        sum(len(earlier.words) > 3 for earlier in others),
        sum(earlier.speaker == line.speaker for earlier in between),
        sum(map(is_question, between)),
        sum(is_question(earlier) for earlier in others),
        sum(earlier.speaker == question.speaker for earlier in between),
        sum(len(earlier.words) for earlier in between) / 10,
        len(asked & named),
    ]
    rival = max((likeness(line, earlier) for earlier in between), default=0)
    values = [*map(math.log1p, counts), *(count == 0 for count in counts), 2 * same, same and not others]
    values += [2 * likeness(question, line), 2 * rival, gap is not None, math.asinh(gap or 0) / 2, (gap or 0) < -0.5]
    features.context = np.array([*values, *question.roles, *line.roles, *sketch(question), *sketch(line)], np.float32)
    return features


def find_question(weights: Weights, lines: Sequence[Line]) -> int | None:
    """How many lines back the question lies that the last line answers."""
    places = [back for back in range(1, min(REACH + 1, len(lines))) if is_question(lines[-1 - back])]
    if not places or is_question(lines[-1]) or not lines[-1].words:
        return None
    odds = apply(weights, [answer_features(lines[-1 - back :]) for back in places])[:, 0]
    return places[odds.argmax()] if odds.max() > 0 else None
