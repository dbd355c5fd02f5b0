"""Trains the role model."""

import re
from collections import Counter

from sklearn.linear_model import LogisticRegression

from ..folder import Weights
from ..records import ROLES, Meeting, Utterance
from ..roles import role_features
from ..text import TextEncoder
from .corpora import Track
from .fitting import Examples

STRENGTH = 1.0
BALANCE = 0.4  # 0 takes the roles as frequent as they come, 1 makes them all equal
UNPUNCTUATED = 0.3  # weight of a copy without punctuation or case, as the recogniser sometimes delivers text


def strip(utterance: Utterance) -> Utterance:
    return utterance.but(text=re.sub(r"[.,?!。、？！]", "", utterance.text).lower())


def train_roles(meetings: list[Meeting], encoder: TextEncoder, track: Track) -> Weights:
    counts = Counter(utterance.role for meeting in meetings for utterance in meeting.utterances)
    examples = Examples()
    for meeting in track(meetings, "Roles"):
        for utterances, weight in ((meeting.utterances, 1.0), (list(map(strip, meeting.utterances)), UNPUNCTUATED)):
            lines = encoder.read(utterances)
            for index, utterance in enumerate(utterances):
                if utterance.role:
                    rarity = (counts.total() / len(ROLES) / counts[utterance.role]) ** BALANCE
                    examples.add(role_features(lines, index), ROLES.index(utterance.role), weight * rarity)
    return Weights(examples.fit(LogisticRegression(C=STRENGTH, max_iter=1000)), {"encoder": encoder.name})
