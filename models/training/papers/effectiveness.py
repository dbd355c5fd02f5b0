"""Hashiguchi and Shimada's systems for a segment's level: BERT, DialogXL, and each with a joint loss."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import torch
from torch import Tensor, nn

from ...records import LEVELS, Meeting, Utterance
from ...text import ACTS
from ..ami import name_of
from ..course import Track
from ..rated import segment_item
from .backbone import Backbone
from .bert import Bert
from .dialogxl import Dialogue, DialogXL
from .experiment import Experiment, Item, Rows
from .learning import classify, cross_entropy, joint_loss, learn, outputs
from .setup import Setup
from .translator import translate

ALPHAS = (0.1, 0.5, 0.8)  # the weight of DialogXL's term
_ACTS_AT_ONCE = 25
_ACT_CLASSES = {number: index for index, numbers in enumerate(ACTS.values()) for number in numbers}
_NO_CLASS = -100  # which torch's cross-entropy leaves out


def joint_name(student: str, alpha: float, *, soft: bool) -> str:
    return f"{student}, {'soft targets' if soft else 'joint loss'}, α {alpha}"


def effectiveness_experiment(meetings: list[Meeting], acts: list[Meeting], setup: Setup, track: Track) -> Experiment:
    """`acts` are meetings with dialogue acts, which DialogXL learns from first."""
    rated = [
        (m, s, level) for m in meetings for s in m.segments if s.effectiveness and (level := s.effectiveness.level)
    ]
    items = [Item(name_of(meeting), segment_item(meeting, segment.first), level) for meeting, segment, level in rated]
    talk = [meeting.utterances[segment.first : segment.last + 1] for meeting, segment, _ in rated]
    labels = np.array([LEVELS.index(level) for *_, level in rated])
    backbone = Backbone(setup.backbone, setup.layers)
    other = Backbone(setup.dialogue_backbone, setup.layers) if setup.dialogue_backbone else backbone
    english = translate(setup.translator, (u.text for part in talk for u in part), track) if setup.translator else {}
    inputs = {
        "BERT": [" ".join(utterance.text for utterance in part) for part in talk],
        "DialogXL": [_dialogue(part, english) for part in talk],
    }
    prepared = _learn_acts(other, acts, setup, track)

    def fresh(name: str) -> nn.Module:
        if name == "BERT":
            return Bert(backbone, len(LEVELS), setup.tokens)
        model = DialogXL(other, len(LEVELS), setup.stride)
        model.layers.load_state_dict(prepared)
        return model

    def systems(rows: Rows) -> Iterator[tuple[str, np.ndarray]]:
        seed, logits = torch.initial_seed(), {}

        def trained(name: str, loss: partial[Tensor] | None = None) -> nn.Module:
            torch.manual_seed(seed)  # The systems of a fold then differ in their loss alone.
            classify(model := fresh(name), inputs[name], labels, rows[:2], setup, loss)
            return model

        def loss(own: Tensor, batch: np.ndarray, teacher: str, share: float, *, soft: bool) -> Tensor:
            return joint_loss(own, logits[teacher][batch], labels[batch], share, soft=soft)

        for name, own in inputs.items():
            logits[name] = outputs(trained(name), own, np.arange(len(labels)))
            yield name, logits[name][rows.test].argmax(dim=1).numpy(force=True)
        for soft, name, alpha in product((False, True), inputs, ALPHAS):
            teacher, share = ("DialogXL", alpha) if name == "BERT" else ("BERT", 1 - alpha)
            model = trained(name, partial(loss, teacher=teacher, share=share, soft=soft))
            yield (
                joint_name(name, alpha, soft=soft),
                outputs(model, inputs[name], rows.test).argmax(dim=1).numpy(force=True),
            )

    return Experiment("Effectiveness", LEVELS, items, 2 + 4 * len(ALPHAS), systems)


def _dialogue(utterances: list[Utterance], english: dict[str, str]) -> Dialogue:
    numbers: dict[str, int] = {}
    return [(numbers.setdefault(u.speaker, len(numbers)), english.get(u.text, u.text)) for u in utterances]


def _learn_acts(backbone: Backbone, meetings: list[Meeting], setup: Setup, track: Track) -> dict[str, Tensor]:
    """The layers after one pass over AMI's dialogue acts, which stand in for IEMOCAP's emotions."""
    torch.manual_seed(0)
    parts = [m.utterances[n : n + _ACTS_AT_ONCE] for m in meetings for n in range(0, len(m.utterances), _ACTS_AT_ONCE)]
    parts = [part for part in parts if any(getattr(u, "act", 0) in _ACT_CLASSES for u in part)]
    chosen = np.random.default_rng(0).permutation(len(parts))[: setup.first_acts and setup.first_acts // _ACTS_AT_ONCE]
    model = DialogXL(backbone, len(ACTS), setup.stride)
    steps = iter(track(range(len(chosen)), "DialogXL, dialogue acts"))

    def loss(batch: np.ndarray) -> Tensor:
        next(steps)
        part = parts[batch[0]]
        classes = np.array([_ACT_CLASSES.get(getattr(utterance, "act", 0), _NO_CLASS) for utterance in part])
        return cross_entropy(model.head(model.vectors(_dialogue(part, {}))), classes)

    if len(chosen):
        learn(model, loss, chosen, replace(setup, epochs=1, batch=1))
    return model.layers.state_dict()
