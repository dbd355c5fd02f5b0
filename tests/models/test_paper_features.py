import numpy as np
import pytest
from giron.models.records import Meeting, Utterance
from giron.models.training.papers.features import NodeFeatures

TEXTS = ["Which colour, blue or yellow?", "Maybe blue, because it's great. Isn't it?", "Yellow.", "Blue or yellow?"]


def features():
    times = [(0, 2), (3, 5), (5, 6), (100, 101)]
    nodes = [Utterance(speaker=s, text=t, start=a, end=b) for s, t, (a, b) in zip("ABAB", TEXTS, times, strict=True)]
    return NodeFeatures([Meeting(utterances=nodes)], lambda text: [len(text)])


def test_the_fixed_features_count_what_the_paper_names():
    found = {number: values.squeeze().tolist() for number, values in features().fixed.items()}
    assert found[5] == found[6] == [0, 1, 0, 0]
    assert found[7][1] > 0 == found[7][0]
    assert found[8] == [5, 4.5, 1, 3]
    assert found[9] == [1, 0, 0, 0]
    assert found[10][2] == [1, 0, 1, 0]
    assert found[11][1] == [1, 1, 1]
    assert found[12][0] == pytest.approx(0.2)
    assert found[13] == [0, 0.5, 1, 0]
    assert np.sinh(found[15]) == pytest.approx([1, 0, 94, 0], rel=1e-4)
    assert found[16] == [[1, 0], [0, 1]] * 2


def test_ngram_scores_come_from_other_training_rows_alone():
    scores = features().fitted(np.array([0, 1, 2]), np.array([3, 1, 0, 4]))[3]
    assert not scores[0].any()
    assert scores[3].tolist() == [0, 0, 0, 2, 0, 0, 0, 0, 0, 1, 0, 0]
