"""Our figures beside the papers', with what differs."""

from collections.abc import Iterator, Sequence

from ..course import OWN
from ..predictions import Fold, Prediction, compare
from ..scores import by_table, scores
from ..tables import markdown, span
from .effectiveness import ALPHAS, joint_name
from .experiment import MAJORITY, Experiment
from .roles import GOLD, PLAIN
from .setup import Setup

# Weighted F1. The paper on roles has gold inputs throughout.
PUBLISHED = {
    "Roles": {
        f"SVM{GOLD}": 0.79,
        f"SVM{PLAIN}": 0.73,
        "SVM, SMOTE": 0.76,
        "SVM, ADASYN": 0.70,
        "SVM, Borderline-SMOTE": 0.70,
        "BERT": 0.81,
        f"BERT-CRF{GOLD}": 0.74,
        f"BERT-CRF{PLAIN}": 0.67,
    },
    "Effectiveness": {"BERT": 0.534, "DialogXL": 0.551}
    | {
        joint_name(student, alpha, soft=False): figure
        for student, figures in (("BERT", (0.552, 0.541, 0.547)), ("DialogXL", (0.502, 0.509, 0.508)))
        for alpha, figure in zip(ALPHAS, figures, strict=True)
    },
}


def report(experiment: Experiment, predictions: Sequence[Prediction]) -> str:
    """A variant is tested against its plain system, and a plain system against BERT. Repeats are pooled."""
    tables = {table[0].system: table for table in by_table(predictions)}
    rows = []
    for system, table in tables.items():
        found = {score.measure: score for score in scores(table)}
        rival = system.partition(",")[0] if "," in system else MAJORITY if system == "BERT" else "BERT"
        test = ("", "") if system == MAJORITY else (rival, next(compare(table, tables[rival])).p)
        classes = [found[name].value if (name := f"F1 on {label}") in found else "" for label in experiment.classes]
        weighted, paper = found["weighted F1"], PUBLISHED[experiment.task].get(system, "")
        rows.append((system, weighted.value, span(weighted), paper, found["macro F1"].value, *classes, *test))
    headings = (
        "System",
        "Weighted F1",
        "95% interval",
        "Paper",
        "Macro F1",
        *experiment.classes,
        "Against",
        "McNemar's p",
    )
    return markdown(headings, rows)


def differences(
    experiment: Experiment, source: str, folds: Sequence[Fold], setup: Setup, *, cola: bool
) -> Iterator[str]:
    count, repeats = len(experiment.items), setup.repeats
    yield f"Data: {count:,} items of {source}. Folds, by dialogue: {len(folds) // repeats}. Repeats: {repeats}."
    training = f"Layers trained: {setup.layers or 'all'}. Epochs: {setup.epochs}. Rate: {setup.rate:g}."
    yield f"Backbone: `{setup.backbone}`. {training}"
    if experiment.task == "Roles":
        yield "The paper tests once, on 332 nodes of 4 unnamed AMI meetings."
        yield f"It tunes all of BERT, on CoLA first. This run {'has' if cola else 'lacks'} that stage."
        yield "It has gold dialogue acts, topics and earlier roles. Here they are predicted, unless a row says gold."
        yield "Word vectors are the backbone's input embeddings, not word2vec's."
        yield "Parts of speech and sentiment are TextBlob's. Japanese has UniDic's parts of speech, and no sentiment."
        yield "A discussion is a given segment, or a run of nodes with no gap of 30 s. The CRF takes 60 steps."
        return
    translator = f"after translation by `{setup.translator}`" if setup.translator else "with no translation"
    yield f"DialogXL runs on `{setup.dialogue_backbone or setup.backbone}`, {translator}."
    yield f"AMI's dialogue acts that it learns first: {'all' if setup.first_acts is None else setup.first_acts}."
    yield "The paper has the Kyutech Debate Corpus's 178 segments, in 10 folds with 5 repeats."
    yield "It tunes all of Tohoku's first Japanese BERT for 50 epochs, and gives DialogXL XLNet, mBART and IEMOCAP."
    yield "In a joint loss here, the other model is already trained and stays as it is."
    if source != OWN:
        yield "These ratings are model-labelled and of English meetings, so the paper's figures are no yardstick."
