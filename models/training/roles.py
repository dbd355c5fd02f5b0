"""Trains the role model."""

import re
from collections import Counter
from itertools import product

import numpy as np
from sklearn.linear_model import LogisticRegression

from ..folder import Weights
from ..records import ROLES, Meeting, Utterance
from ..roles import role_features
from ..text import TextEncoder
from .corpora import Track
from .fitting import Examples
from .timing import other_timing

STRENGTH = 1.0
BALANCE = 0.4  # 0 takes the roles as frequent as they come, 1 makes them all equal
LOST_QUESTION_MARKS = 0.4


def strip(utterance: Utterance) -> Utterance:
    return utterance.but(text=re.sub(r"[.,?!。、？！]", "", utterance.text).lower())


def _misheard(utterance: Utterance, random: np.random.Generator) -> Utterance:
    """The recogniser often ends a question with a full stop."""
    lost = random.random() < LOST_QUESTION_MARKS
    return utterance.but(text=utterance.text.replace("?", ".").replace("？", "。")) if lost else utterance


def train_roles(meetings: list[Meeting], encoder: TextEncoder, track: Track) -> Weights:
    counts = Counter(utterance.role for meeting in meetings for utterance in meeting.utterances)
    examples, random = Examples(), np.random.default_rng(0)
    for meeting in track(meetings, "Roles"):
        utterances = meeting.utterances
        copies = [
            (encoder.read(utterances), 0.6),
            (other_timing(encoder.read([_misheard(utterance, random) for utterance in utterances]), random), 0.5),
            (encoder.read(list(map(strip, utterances))), 0.3),
        ]
        for (lines, weight), (index, utterance) in product(copies, enumerate(utterances)):
            if utterance.role:
                rarity = (counts.total() / len(ROLES) / counts[utterance.role]) ** BALANCE
                examples.add(role_features(lines, index), ROLES.index(utterance.role), weight * rarity)
    return Weights(examples.fit(LogisticRegression(C=STRENGTH, max_iter=1000)), {"encoder": encoder.name})
