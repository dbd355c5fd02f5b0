"""How large an experiment is: as two cores allow, or as published."""

from dataclasses import dataclass, replace

from ...text import ENCODER


@dataclass(frozen=True)
class Setup:
    backbone: str = ENCODER
    layers: int | None = 1  # the last so many are trained; None trains the whole backbone
    epochs: int = 3
    batch: int = 8
    rate: float = 1e-4
    head_rate: float = 3e-3
    tokens: int = 256  # of a text, at most
    folds: int = 3
    repeats: int = 1
    items: int | None = None  # Whole series are taken from the corpora until there are so many.
    dialogue_backbone: str | None = None  # DialogXL's, if another
    translator: str | None = None  # of Japanese into English, for DialogXL
    first_acts: int | None = None  # dialogue acts that DialogXL first learns from; None is all
    stride: int = 64  # utterances that DialogXL reads in one step


QUICK = {
    "roles": Setup(layers=2, batch=32, rate=2e-4, head_rate=2e-3, tokens=64),
    "effectiveness": Setup(repeats=2, items=400, first_acts=4000),
    "augmentation": Setup(repeats=5),
    "rare-roles": Setup(folds=5, repeats=5),
    "personas": Setup(repeats=5, items=3600),
}
FULL = {
    # The paper gives no settings for BERT, so these are those of BERT's authors. 23 folds hold 4 of 92 meetings each.
    "roles": Setup("google-bert/bert-base-uncased", None, 3, 32, 2e-5, 2e-5, tokens=128, folds=23, repeats=1),
    "effectiveness": Setup(
        "tohoku-nlp/bert-base-japanese-v3",
        None,
        epochs=50,
        batch=8,
        rate=1e-5,
        head_rate=1e-5,
        tokens=512,
        folds=10,
        repeats=5,
        dialogue_backbone="xlnet/xlnet-base-cased",
        translator="facebook/mbart-large-50-many-to-many-mmt",
        stride=1,
    ),
}
FULL |= {
    "augmentation": FULL["effectiveness"],
    "rare-roles": replace(QUICK["rare-roles"], folds=23),
    "personas": replace(QUICK["personas"], folds=5, items=None),
}
