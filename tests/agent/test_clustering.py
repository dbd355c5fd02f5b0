import numpy as np
from giron.agent.clustering import Voices, cluster
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score


def voices(vectors):
    return Voices(
        vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.ones(len(vectors)), np.full(len(vectors), 0.7)
    )


def meeting(count, dimensions, noise, seed, shared=0):
    """`shared` is a part that all voices have in common, which makes all cosines high."""
    random = np.random.default_rng(seed)
    truth = np.repeat(random.permutation(np.tile(np.arange(count), 4)), 10)
    vectors = random.normal(size=(count, dimensions))[truth] + random.normal(0, noise, (len(truth), dimensions))
    return voices(vectors + shared), truth


@given(
    st.integers(1, 8),
    st.sampled_from([32, 192]),
    st.sampled_from([0.3, 0.8]),
    st.integers(0, 99),
    st.sampled_from([0, 4]),
)
def test_the_number_of_speakers_is_found_for_any_embedder(count, dimensions, noise, seed, shared):
    heard, truth = meeting(count, dimensions, noise, seed, shared)
    labels = cluster(heard)
    assert len(set(labels)) == count
    assert adjusted_rand_score(truth, labels) > 0.95


@given(st.integers(2, 6), st.integers(1, 6), st.integers(0, 99))
def test_a_stated_number_is_a_ceiling_while_some_may_not_have_spoken(count, stated, seed):
    assert len(set(cluster(meeting(count, 64, 0.5, seed)[0], stated))) == min(count, stated)


@given(st.integers(0, 99))
def test_a_stated_number_parts_voices_that_are_too_alike(seed):
    heard, truth = meeting(3, 256, 2.2, seed)
    assert len(set(cluster(heard))) < 3
    assert adjusted_rand_score(truth, cluster(heard, 3, complete=True)) > 0.9


def test_identical_vectors_are_one_speaker():
    assert set(cluster(voices(np.full((50, 4), 0.5)))) == {0}
