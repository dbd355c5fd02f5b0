"""Sawasaki and Endo's checks of generated texts: likeness to their sources, kept labels, and worth as training data."""

import warnings
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz import fuzz, process
from sacrebleu.metrics.bleu import BLEU
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neural_network import MLPClassifier

from ...language import normalise, split_words
from ...linear import unit, with_pairs
from ...text import TextEncoder
from ..course import Track
from .jobs import NEAR_COPY, plain
from .origin import fingerprint, may_teach
from .prompts import CONTROL
from .rewrites import by_label
from .texts import Text

PER_CLASS = 400  # real texts, at most
SHARES = (0.0, 0.25, 0.5, 0.75, 0.875)  # of generated texts. One source and its seven rewrites make the last.
MOST_TERMS = 8000
REAL_ONLY = "nothing in their place"


class Likeness(NamedTuple):
    cosine: float
    bleu: float  # from 0 to 1


def sort_of(text: Text) -> str:
    persona = text.origin and text.origin.persona
    return "real" if not text.origin else {None: "discussions", CONTROL: "no persona"}.get(persona, "personas")


@cache
def words(text: str) -> list[str]:
    return split_words(normalise(text))


def vectors(texts: Sequence[Text], encoder: TextEncoder) -> np.ndarray:
    """A segment's is the mean of its utterances'. Of an article the encoder reads the first 128 tokens."""
    parts = [text.text.splitlines() if text.kind == "segments" else [normalise(text.text)] for text in texts]
    found = iter(encoder.encode([part for own in parts for part in own]))
    return unit(np.stack([np.mean([next(found) for _ in own], axis=0) for own in parts]))


def perceptron(learn: Any, labels: Sequence[str], scored: Any, seed: int = 0) -> np.ndarray:  # noqa: ANN401
    """The paper's classifier. Its tolerance is raised, since the last 0.001 of the loss takes most of the time."""
    with warnings.catch_warnings(action="ignore"):  # that it has not converged
        model = MLPClassifier((200, 150, 50), max_iter=300, tol=1e-3, n_iter_no_change=5, random_state=seed)
        return np.asarray(model.fit(learn, labels).predict(scored))


def classify(learn: Sequence[Text], scored: Sequence[Text], seed: int = 0) -> np.ndarray:
    """On TF-IDF. Remarks are short and differ by word order and question marks, so they have pairs and marks too."""

    def terms(text: Text) -> list[str]:
        return with_pairs(words(text.text) + ["?"] * ("?" in normalise(text.text))) if short else words(text.text)

    short = learn[0].kind == "utterances"
    tfidf = TfidfVectorizer(analyzer=terms, max_features=MOST_TERMS, sublinear_tf=True, dtype=np.float32)  # pyright: ignore[reportArgumentType]
    return perceptron(tfidf.fit_transform(learn), [text.label for text in learn], tfidf.transform(scored), seed)


def sources_of(made: Sequence[Text], real: Sequence[Text]) -> list[Text | None]:
    known = {fingerprint(text.text): text for text in real}
    return [known.get((text.origin and text.origin.source_text) or "") for text in made]


def some_of(texts: Sequence[Text], most: int) -> list[Text]:
    """So many of each label."""
    return [text for own in by_label(texts).values() for text in own[:most]]


def likeness(made: Sequence[Text], real: Sequence[Text], encoder: TextEncoder) -> list[Likeness]:
    """Of each to its source or, where it has none, to the real text that is closest in meaning."""
    own, sources, bleu = vectors(made, encoder), sources_of(made, real), BLEU(tokenize="none", effective_order=True)
    if None in sources:
        pool = some_of(real, PER_CLASS)
        nearest = (own @ vectors(pool, encoder).T).argmax(axis=1)
        sources = [source or pool[index] for source, index in zip(sources, nearest, strict=True)]
    others = list(filter(None, sources))
    return [
        Likeness(float(cosine), bleu.sentence_score(" ".join(words(a.text)), [" ".join(words(b.text))]).score / 100)
        for a, b, cosine in zip(made, others, (own * vectors(others, encoder)).sum(axis=1), strict=True)
    ]


def kept_labels(made: Sequence[Text], real: Sequence[Text]) -> list[tuple[Text, str]]:
    """What a classifier that has not seen them makes of the sources and the generated texts.

    The sources are held out a half at a time, since they may be all that a rare class has.
    """
    sources = sources_of(made, real)
    ordered = some_of(list({id(source): source for source in sources if source}.values()), len(real))
    found: list[tuple[Text, str]] = []
    for turn, half in enumerate((ordered[::2], ordered[1::2])):
        texts = {source.text for source in half}
        own = [
            text for text, source in zip(made, sources, strict=True) if (source.text in texts if source else not turn)
        ]
        learn = some_of([text for text in real if text.text not in texts], PER_CLASS)
        if own and learn:
            found += zip([*half, *own], classify(learn, [*half, *own]).tolist(), strict=True)
    return found


def near_duplicates(made: Sequence[Text], real: Sequence[Text]) -> Iterator[tuple[Text, Text, float]]:
    """Each generated text that is much like a real one or an earlier generated one, judged by their starts."""
    everything = [*real, *made]
    starts = [plain(text.text[:400])[:200] for text in everything]
    for index, text in enumerate(made, len(real)):
        if found := process.extractOne(starts[index], starts[:index], scorer=fuzz.ratio, score_cutoff=NEAR_COPY - 5):
            yield text, everything[found[2]], found[1]


def curve(made: Sequence[Text], real: Sequence[Text], seeds: int, track: Track) -> dict[str, np.ndarray]:
    """The mean accuracy over classes on real texts, as (shares, seeds), for each sort of text that replaces real ones.

    Each class has a fixed number of training texts. Sources are the last real ones to go, and a rewrite goes with its
    source. A fifth of the real groups is for the test, and nothing that was made from them is learned.
    """
    sorts = sorted(set(map(sort_of, made)))
    found = {sort: np.full((len(SHARES), seeds), np.nan) for sort in (REAL_ONLY, *sorts)}
    rewritten = {text.origin.source_text for text in made if text.origin}
    for seed in track(range(seeds), "Accuracy by share") if len({text.group for text in real}) > 1 else ():
        random = np.random.default_rng(seed)
        groups = random.permutation(sorted({text.group for text in real})).tolist()
        having = {text.group for text in real if fingerprint(text.text) in rewritten}
        held = set(sorted(groups, key=lambda g: g in having and len(having) < len(groups) / 2)[: 1 + len(groups) // 5])
        held = held if len(held) < len(groups) else set(groups[:1])
        test, rest = ([text for text in real if (text.group in held) == side] for side in (True, False))
        test, gold = (test := some_of(test, PER_CLASS)), np.array([text.label for text in test])
        may = may_teach((text.origin for text in made), (t.whole for t in rest), (t.whole for t in test))
        usable = by_label([made[n] for n in random.permutation(len(made)).tolist() if may[n]])
        classes = {
            label: sorted(
                (own[n] for n in random.permutation(len(own))), key=lambda t: fingerprint(t.text) not in rewritten
            )
            for label, own in by_label(rest).items()
        }
        for place, share in enumerate(SHARES):
            for sort in found if share else [REAL_ONLY]:
                learn = [t for label, own in classes.items() for t in _mixed(own, usable.get(label, []), share, sort)]
                right = classify(learn, test, seed) == gold
                found[sort][place, seed] = np.mean([right[gold == label].mean() for label in set(gold)])
    for sort in sorts:
        found[sort][0] = found[REAL_ONLY][0]
    return found


def _mixed(real: list[Text], made: list[Text], share: float, sort: str) -> list[Text]:
    """A class for which nothing was generated stays real. Too few generated texts are used more than once."""
    most = max((sum(sort_of(text) == one for text in made) for one in set(map(sort_of, made))), default=0)
    total = min(PER_CLASS, len(real), round(most / SHARES[-1]) or PER_CLASS)
    kept = real[: max(1, round(total * (1 - share))) if made else total]
    allowed = {None, *(fingerprint(text.text) for text in kept)}
    fillers = [text for text in made if sort_of(text) == sort and text.origin and text.origin.source_text in allowed]
    return kept + [fillers[n % len(fillers)] for n in range(total - len(kept) if fillers else 0)]
