"""Trains the model that links answers to questions."""

from itertools import product

from ..answers import REACH, answer_features
from ..folder import Weights
from ..records import QUESTIONS
from .copies import other_timing
from .corpora import ALL_TALK
from .course import Course, Sources
from .fitting import Examples, Recipe, yes_or_no

RECIPE = Recipe(yes_or_no, 3, units=12, network_penalty=3, steps=120)
LINKS = 1.7  # the weight of a pair that is linked, against one that is not


def train_answers(course: Course, sources: Sources) -> Weights:
    examples = Examples()
    for source, meeting in course.meetings(sources, "Answers"):
        utterances = meeting.utterances
        read = course.encoder.read(utterances)
        questions = [index for index, utterance in enumerate(utterances) if utterance.role in QUESTIONS]
        copies = [read] if source == ALL_TALK else [read, other_timing(read, course.random)]
        for lines, question in product(map(course.labelled, copies), questions):
            for index in range(question + 1, min(question + REACH + 1, len(lines))):
                if utterances[index].role not in QUESTIONS:
                    linked = utterances[index].answers == utterances[question].id
                    examples.add(answer_features(lines[question : index + 1]), [linked], 0.5 * (LINKS if linked else 1))
    return Weights(examples.fit(RECIPE, course.start("answers")), {})
