"""Changed copies of labelled talk, so that the models meet in training what they will meet live."""

import re
from dataclasses import replace

import numpy as np

from ..records import Utterance
from ..text import Line

LOST_QUESTION_MARKS = 0.4
LOST_WORDS = 0.05
_FILLERS = re.compile(r"\b(?:u[mh]|er|[mh]m+(?:-hmm)?)\b,? *|\b(\w+),? (?=\1\b)|(?:えー+っ?と?|あのー|えっと)、?", re.I)


def strip(utterance: Utterance) -> Utterance:
    return utterance.but(text=re.sub(r"[.,?!。、？！]", "", utterance.text).lower())


def as_heard(utterance: Utterance, random: np.random.Generator) -> Utterance:
    """The recogniser leaves out fillers and stutters, loses some words, and often ends a question with a full stop."""
    text = " ".join(word for word in _FILLERS.sub("", utterance.text).split() if random.random() > LOST_WORDS)
    if random.random() < LOST_QUESTION_MARKS:
        text = text.replace("?", ".").replace("？", "。")
    return utterance.but(text=text[0].upper() + text[1:]) if any(map(str.isalnum, text)) else utterance


def other_timing(lines: list[Line], random: np.random.Generator) -> list[Line]:
    """Takes the times away from lines that have them, and makes some up for those that don't.

    The real meetings have times and the written ones have none. Without such copies a model would take the presence
    of times for the kind of talk, and treat all live audio as a design meeting.
    """
    if any(line.start is not None for line in lines):
        return [replace(line, start=None, end=None) for line in lines]
    timed, clock = [], 0.0
    usual_pause = random.uniform(0.3, 1.0)
    for line in lines:
        start = clock + (0 if random.random() < 0.2 else usual_pause * random.lognormal(0, 0.9))
        clock = start + 0.3 * len(line.words)
        timed.append(replace(line, start=start, end=clock))
    return timed
