"""Fits the linear form of the text models with scikit-learn."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression, Ridge

from ..linear import BUCKETS, Features


@dataclass
class Examples:
    features: list[Features] = field(default_factory=list)
    targets: list[float] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)

    def add(self, features: Features, target: float, weight: float = 1.0) -> None:
        self.features.append(features)
        self.targets.append(target)
        self.weights.append(weight)

    def fit(self, estimator: LogisticRegression | Ridge) -> dict[str, np.ndarray]:
        """The arrays that `linear.apply` takes."""
        dense = np.stack([example.dense for example in self.features])
        centre = dense.mean(axis=0)  # Centred values converge sooner.
        matrix = sparse.hstack([_term_matrix(self.features), sparse.csr_matrix(dense - centre)], format="csr")
        estimator.fit(matrix, self.targets, sample_weight=self.weights)
        terms, rest = np.split(np.atleast_2d(estimator.coef_).T, [BUCKETS])
        return {"terms": terms, "dense": rest, "bias": estimator.intercept_ - centre @ rest}


def _term_matrix(examples: Sequence[Features]) -> sparse.csr_matrix:
    rows = np.repeat(np.arange(len(examples)), [len(example.buckets) for example in examples])
    columns = [bucket for example in examples for bucket in example.buckets]
    values = [value for example in examples for value in example.values]
    return sparse.csr_matrix((values, (rows, columns)), shape=(len(examples), BUCKETS))
