"""Fits the form that the text models share, from nothing or from earlier weights."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from scipy import sparse

from ..devices import torch_device
from ..errors import GironError
from ..linear import BUCKETS, Features

Arrays = dict[str, np.ndarray]
Loss = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]  # outputs and targets to each example's loss


@dataclass(frozen=True)
class Recipe:
    loss: Loss
    penalty: float  # on the squares of the linear weights, against the sum of the examples' losses
    units: int = 0  # of the network
    network_penalty: float = 1.0
    steps: int = 150


def one_of(outputs: torch.Tensor, allowed: torch.Tensor) -> torch.Tensor:
    """For classes. A target marks the right one, or all that may be right."""
    return outputs.logsumexp(dim=1) - (outputs - 1e4 * (1 - allowed)).logsumexp(dim=1)


def yes_or_no(outputs: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    return torch.nn.functional.binary_cross_entropy_with_logits(outputs, targets, reduction="none").sum(dim=1)


def squared(outputs: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """A target that is not a number is left out."""
    return ((outputs - targets.nan_to_num()) ** 2 * targets.isfinite()).sum(dim=1) / 2


@dataclass
class Examples:
    features: list[Features] = field(default_factory=list)
    targets: list[Sequence[float]] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)

    def add(self, features: Features, target: Sequence[float], weight: float = 1.0) -> None:
        self.features.append(features)
        self.targets.append(target)
        self.weights.append(weight)

    def subset(self, indexes: Iterable[int]) -> Examples:
        chosen = Examples()
        for index in indexes:
            chosen.add(self.features[index], self.targets[index], self.weights[index])
        return chosen

    def fit(self, recipe: Recipe, start: Arrays | None = None) -> Arrays:
        """The arrays that `linear.apply` takes. The penalty draws them to `start` where given, and else to zero."""
        if not self.features:
            if start is None:
                raise GironError("The data has no examples for one of the models.")
            return start
        device = "cuda" if torch_device() == "cuda" else "cpu"  # Apple's GPU lacks sparse products.

        def tensor(values: object) -> torch.Tensor:
            return torch.tensor(np.asarray(values, np.float32), device=device)

        used, terms = term_matrix(self.features)
        dense, context = (np.stack([getattr(e, part) for e in self.features]) for part in ("dense", "context"))
        centres = dense.mean(axis=0), context.mean(axis=0)  # Centred values converge sooner.
        first = _centred(start, centres, 1) if start else _fresh(recipe, centres, len(self.targets[0]))
        origin = {name: tensor(array[used] if name == "terms" else array) for name, array in first.items()}
        own = {name: value.clone().requires_grad_() for name, value in origin.items()}
        penalties = {name: recipe.network_penalty if "hidden" in name else recipe.penalty for name in own}
        penalties["bias"] = recipe.penalty if start else 0
        inputs = _sparse(terms, device), _sparse(terms.T.tocsr(), device)
        dense, context = tensor(dense - centres[0]), tensor(context - centres[1])
        targets, weights = tensor(self.targets), tensor(self.weights)
        optimiser = torch.optim.LBFGS(
            own.values(), max_iter=recipe.steps, history_size=10, line_search_fn="strong_wolfe"
        )

        def objective() -> torch.Tensor:
            optimiser.zero_grad()
            outputs = _Product.apply(*inputs, own["terms"]) + dense @ own["dense"] + context @ own["context"]
            if "hidden" in own:
                outputs = outputs + torch.tanh(context @ own["hidden"] + own["hidden_bias"]) @ own["from_hidden"]
            cost = sum(penalties[n] * (v - origin[n] if start else v).square().sum() / 2 for n, v in own.items())
            total = (recipe.loss(outputs + own["bias"], targets) @ weights + cost) / weights.sum()
            total.backward()
            return total

        optimiser.step(objective)
        fitted = {name: value.numpy(force=True) for name, value in own.items()}
        fitted["terms"], found = first["terms"].astype(np.float32), fitted["terms"]
        fitted["terms"][used] = found
        return _centred(fitted, centres, -1)


def _fresh(recipe: Recipe, centres: tuple[np.ndarray, np.ndarray], outputs: int) -> Arrays:
    random, (dense, context) = np.random.default_rng(0), map(len, centres)
    sizes = {"terms": BUCKETS, "dense": dense, "context": context}
    arrays = {name: np.zeros((size, outputs)) for name, size in sizes.items()} | {"bias": np.zeros(outputs)}
    if recipe.units:
        arrays["hidden"] = random.normal(0, context**-0.5, (context, recipe.units))
        arrays["hidden_bias"] = random.normal(0, 0.5, recipe.units)
        arrays["from_hidden"] = random.normal(0, 0.05, (recipe.units, outputs))
    return arrays


def _centred(arrays: Arrays, centres: tuple[np.ndarray, np.ndarray], sign: int) -> Arrays:
    """The same function for inputs less their centres, or with `sign` -1 the other way."""
    dense, context = centres
    moved = arrays | {"bias": arrays["bias"] + sign * (dense @ arrays["dense"] + context @ arrays["context"])}
    if "hidden" in arrays:
        moved["hidden_bias"] = arrays["hidden_bias"] + sign * context @ arrays["hidden"]
    return moved


def term_matrix(examples: Sequence[Features]) -> tuple[np.ndarray, sparse.csr_matrix]:
    """The buckets that occur, and (examples, those buckets)."""
    rows = np.repeat(np.arange(len(examples)), [len(example.buckets) for example in examples])
    used, columns = np.unique(np.fromiter((b for e in examples for b in e.buckets), int), return_inverse=True)
    values = np.fromiter((value for example in examples for value in example.values), np.float32)
    return used, sparse.csr_matrix((values, (rows, columns)), shape=(len(examples), len(used)))


def _sparse(matrix: sparse.csr_matrix, device: str) -> torch.Tensor:
    parts = (torch.from_numpy(part) for part in (matrix.indptr, matrix.indices, matrix.data))
    with warnings.catch_warnings(action="ignore"):  # that sparse tensors are in beta
        return torch.sparse_csr_tensor(*parts, size=matrix.shape, device=device)


class _Product(torch.autograd.Function):
    """A fixed sparse matrix times weights. Left to itself, torch would transpose the matrix at every step."""

    @staticmethod
    def forward(ctx, matrix: torch.Tensor, transposed: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:  # noqa: ANN001
        ctx.transposed = transposed
        return matrix @ weights

    @staticmethod
    def backward(ctx, *gradients: torch.Tensor) -> tuple[None, None, torch.Tensor]:  # noqa: ANN001
        return None, None, ctx.transposed @ gradients[0].contiguous()
