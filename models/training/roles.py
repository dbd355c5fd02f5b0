"""Trains the role model, and the dialogue acts that it builds on."""

from collections import Counter

import numpy as np

from ..folder import Weights
from ..records import ROLES
from ..roles import role_examples, role_features
from ..text import ACTS
from .copies import as_heard, other_timing, strip
from .corpora import ALL_TALK
from .course import Course, Sources
from .fitting import Examples, Recipe, one_of

ACT_RECIPE = Recipe(one_of, 3, steps=60)
RECIPE = Recipe(one_of, 2.5, units=24, network_penalty=5, steps=100)
BALANCE = 0.4  # 0 takes the roles as frequent as they come, 1 makes them all equal


def train_acts(course: Course, sources: Sources) -> Weights:
    examples = Examples()
    for number, (_, meeting) in enumerate(course.meetings(sources, "Dialogue acts")):
        lines = course.encoder.read(meeting.utterances)
        lines = lines if number % 4 else other_timing(lines, course.random)
        for index, utterance in enumerate(meeting.utterances):
            if any(target := [getattr(utterance, "act", 0) in numbers for numbers in ACTS.values()]):
                examples.add(role_features(lines, index), target)
    return Weights(examples.fit(ACT_RECIPE), {})


def train_roles(course: Course, sources: Sources) -> Weights:
    counts = Counter(u.role for source in sources.values() for meeting in source for u in meeting.utterances if u.role)
    examples, read = Examples(), course.encoder.read
    for source, meeting in course.meetings(sources, "Roles"):
        utterances = meeting.utterances
        copies = [(read(utterances), 0.3 if source == ALL_TALK else 0.6)]
        if source != ALL_TALK:
            copies += [(other_timing(read([as_heard(u, course.random) for u in utterances]), course.random), 0.5)]
            copies += [(read(list(map(strip, utterances))), 0.3)]
        for lines, weight in copies:
            for utterance, example in zip(utterances, role_examples(course.parts["acts"], lines), strict=True):
                if utterance.role:
                    rarity = (counts.total() / len(ROLES) / counts[utterance.role]) ** BALANCE
                    examples.add(example, np.equal(ROLES, utterance.role).tolist(), weight * rarity)
    return Weights(examples.fit(RECIPE, course.start("roles")), {"encoder": course.encoder.name})
