import numpy as np
from giron.agent.clustering import Voices, cluster
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score


@given(st.integers(1, 8), st.sampled_from([32, 192]), st.sampled_from([0.3, 0.8]), st.integers(0, 99))
def test_the_number_of_speakers_is_found_for_any_embedder(count, dimensions, noise, seed):
    random = np.random.default_rng(seed)
    truth = np.repeat(random.permutation(np.tile(np.arange(count), 4)), 10)
    vectors = random.normal(size=(count, dimensions))[truth] + random.normal(0, noise, (len(truth), dimensions))
    starts = np.arange(len(truth)) * 0.5
    voices = Voices(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.stack([starts, starts + 1.5], axis=1))
    labels = cluster(voices)
    assert len(set(labels)) == count
    assert adjusted_rand_score(truth, labels) > 0.95


def test_identical_vectors_are_one_speaker():
    starts = np.arange(50) * 0.5
    assert set(cluster(Voices(np.full((50, 4), 0.5), np.stack([starts, starts + 1.5], axis=1)))) == {0}
