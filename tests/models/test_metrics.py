import numpy as np
import pytest
from giron.models.training.metrics import boundary_errors, confusion, mean_f1
from giron.models.training.predictions import Prediction, compare, make_folds
from giron.models.training.scores import scores
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score


def test_boundary_errors_on_a_worked_example():
    # Eight utterances in two segments: a window of 2, in 6 places, of which 2 span the boundary.
    assert boundary_errors([0, 4], [0, 4], 8) == (0, 0)
    assert boundary_errors([0, 4], [0], 8) == pytest.approx((2 / 6, 2 / 6))
    assert boundary_errors([0, 4], [0, 4, 5], 8) == pytest.approx((1 / 6, 2 / 6))


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4)), min_size=1))
def test_f1_is_scikit_learns(pairs):
    gold, found = np.array(pairs).T
    for average in ("weighted", "macro"):
        expected = f1_score(gold, found, labels=np.unique(gold), average=average)
        assert mean_f1(confusion(gold, found, 5), weighted=average == "weighted") == pytest.approx(expected)


@given(st.integers(3, 30), st.integers(3, 12))
def test_folds_test_each_dialogue_once_and_never_learn_from_it(dialogues, most):
    names = [f"d{number}" for number in range(dialogues)]
    folds = make_folds(names, most, repeats=2, validate=True)
    assert sorted(name for fold in folds for name in fold.test) == sorted(names * 2)
    assert all(sorted(f.train + f.validation + f.test) == sorted(names) and f.train and f.validation for f in folds)
    assert dialogues > most or {len(fold.test) for fold in folds} == {1}


def test_a_series_stays_in_one_fold():
    assert sorted(fold.test for fold in make_folds(["ES2005a", "ES2005b", "IS1000a"], 9)) == [["ES2005"], ["IS1000"]]


def run(system, wrong):
    about = {"task": "Roles", "source": "s", "kind": "label", "meeting": "m", "gold": "other", "system": system}
    return [Prediction(item=str(n), found="statement" if n in wrong else "other", **about) for n in range(20)]


def test_mcnemar_counts_the_items_that_only_one_run_has_right():
    (found,) = compare(run("one", range(10)), run("other", [9, 10]))
    assert (found.items, found.errors, found.p) == (20, (0.5, 0.1), pytest.approx(2 * 11 / 1024))


def test_an_interval_holds_the_figure_and_the_baseline_is_the_commonest_label():
    score = next(scores(run("one", range(5))))
    assert score.interval[0] < score.value == pytest.approx(6 / 7) and score.value < score.interval[1]
    assert (score.trivial, score.baseline) == (1, "commonest label")
