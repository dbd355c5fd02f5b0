"""How large an experiment is: as two cores allow, or as published."""

from dataclasses import dataclass

from ...text import ENCODER


@dataclass(frozen=True)
class Setup:
    backbone: str
    layers: int | None  # the last so many are trained; None trains the whole backbone
    epochs: int
    batch: int
    rate: float
    head_rate: float
    tokens: int  # of a text, at most
    folds: int
    repeats: int
    items: int | None = None  # Whole series are taken from the corpora until there are so many.
    dialogue_backbone: str | None = None  # DialogXL's, if another
    translator: str | None = None  # of Japanese into English, for DialogXL
    first_acts: int | None = None  # dialogue acts that DialogXL first learns from; None is all
    stride: int = 64  # utterances that DialogXL reads in one step


QUICK = {
    "roles": Setup(ENCODER, 2, epochs=3, batch=32, rate=2e-4, head_rate=2e-3, tokens=64, folds=3, repeats=1),
    "effectiveness": Setup(
        ENCODER,
        1,
        epochs=3,
        batch=8,
        rate=1e-4,
        head_rate=3e-3,
        tokens=256,
        folds=3,
        repeats=2,
        items=400,
        first_acts=4000,
    ),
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
