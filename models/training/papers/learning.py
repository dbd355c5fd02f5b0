"""Fine-tunes a network with AdamW, and keeps the epoch that does best on the validation items."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ...devices import torch_device
from ..metrics import confusion, mean_f1
from .setup import Setup

Loss = Callable[[np.ndarray], Tensor]  # of the items with those indexes


def learn(
    model: nn.Module, loss: Loss, rows: np.ndarray, setup: Setup, merit: Callable[[], float] | None = None
) -> None:
    """The order of the batches follows torch's seed."""
    model.to(torch_device())
    head, rest = ([p for n, p in model.named_parameters() if n.startswith("head") == own] for own in (True, False))
    optimiser = torch.optim.AdamW([{"params": rest}, {"params": head, "lr": setup.head_rate}], setup.rate, fused=True)
    best: tuple[float, dict[str, Tensor]] | None = None
    for _ in range(setup.epochs):
        model.train()
        for batch in torch.randperm(len(rows)).split(setup.batch):
            optimiser.zero_grad()
            loss(rows[batch.numpy()]).backward()
            optimiser.step()
        model.eval()
        if merit and (value := merit()) >= (best[0] if best else 0):
            best = value, deepcopy(model.state_dict())
    if best:
        model.load_state_dict(best[1])


def outputs(function: Callable[[Sequence[Any]], Tensor], items: Sequence[Any], rows: np.ndarray) -> Tensor:
    with torch.no_grad():
        return torch.cat(
            [function([items[row] for row in rows[first : first + 32]]) for first in range(0, len(rows), 32)]
        )


def classify(
    model: nn.Module,
    items: Sequence[Any],
    labels: np.ndarray,
    rows: tuple[np.ndarray, np.ndarray],
    setup: Setup,
    loss: Callable[[Tensor, np.ndarray], Tensor] | None = None,
) -> None:
    """Takes the rows for training and for validation. `loss` gets a batch's logits and rows."""
    train, validation = rows
    loss = loss or (lambda logits, batch: cross_entropy(logits, labels[batch]))

    def merit() -> float:
        logits = outputs(model, items, validation)
        return mean_f1(
            confusion(labels[validation], logits.argmax(dim=1).numpy(force=True), logits.shape[1]), weighted=True
        )

    learn(
        model,
        lambda batch: loss(model([items[row] for row in batch]), batch),
        train,
        setup,
        merit if len(validation) else None,
    )


def cross_entropy(logits: Tensor, labels: np.ndarray) -> Tensor:
    return nn.functional.cross_entropy(logits, torch.tensor(labels, device=logits.device))


def joint_loss(own: Tensor, other: Tensor, labels: np.ndarray, share: float, *, soft: bool) -> Tensor:
    """`share` weighs the other model's term. As published that is its own loss, which has no gradient here.

    With `soft` it is the divergence from its predictions, as in Knowledge Inheritance.
    """
    if soft:
        inherited = nn.functional.kl_div(own.log_softmax(dim=1), other.softmax(dim=1), reduction="batchmean")
    else:
        inherited = cross_entropy(other, labels)
    return share * inherited + (1 - share) * cross_entropy(own, labels)
