"""Word, character and diarization error, and words that go astray."""

import re
import unicodedata
import warnings

import jiwer
import numpy as np
from cases import Case
from pyannote.core import Annotation, Segment, Timeline
from pyannote.metrics.diarization import DiarizationErrorRate
from scipy.optimize import linear_sum_assignment
from sklearn.metrics.cluster import contingency_matrix

FILLERS = {"uh", "um", "mm", "hmm", "mhm", "er", "erm", "ah", "eh", "huh", "mmm", "hm"}


def words_of(text: str) -> list[str]:
    """Without case, punctuation or fillers."""
    return [word for word in re.findall(r"[a-z0-9']+", text.lower().replace("_", "")) if word not in FILLERS]


def characters_of(text: str) -> str:
    return "".join(character for character in unicodedata.normalize("NFKC", text) if character.isalnum())


def word_error(reference: str, heard: str) -> float:
    return jiwer.wer(" ".join(words_of(reference)), " ".join(words_of(heard)))


def character_error(reference: str, heard: str) -> float:
    return jiwer.cer(characters_of(reference), characters_of(heard))


def text_error(case: Case, heard: str) -> float:
    """Of words in English, and of characters in Japanese."""
    return (character_error if case.language == "ja" else word_error)(" ".join(s["text"] for s in case.said), heard)


def matches(reference: list[dict], heard: list[dict]) -> list[tuple[dict, dict]]:
    """The pairs of a reference word and a heard word that agree."""
    left, right = ([(part, word) for word in side for part in words_of(word["text"])] for side in (reference, heard))
    chunks = jiwer.process_words(*(" ".join(part for part, _ in side) for side in (left, right))).alignments[0]
    return [
        (left[chunk.ref_start_idx + step][1], right[chunk.hyp_start_idx + step][1])
        for chunk in chunks
        if chunk.type == "equal"
        for step in range(chunk.ref_end_idx - chunk.ref_start_idx)
    ]


def diarization_error(
    reference: list[dict], found: list[dict], regions: list[tuple[float, float]] | None = None
) -> dict[str, float]:
    """With no collar and with overlap scored, as shares of the reference's speech."""

    def annotation(turns: list[dict]) -> Annotation:
        result = Annotation()
        for track, turn in enumerate(turns):
            result[Segment(turn["start"], turn["end"]), track] = turn["speaker"]
        return result.support()

    scored = Timeline([Segment(*region) for region in regions]) if regions else None
    with warnings.catch_warnings(action="ignore"):
        parts = DiarizationErrorRate()(annotation(reference), annotation(found), uem=scored, detailed=True)
    shares = {name: parts[name] / parts["total"] for name in ("confusion", "missed detection", "false alarm")}
    return {"error": parts["diarization error rate"], **shares}


def wrong_speakers(turns: list[dict], utterances: list[dict], words: list[dict]) -> list[bool]:
    """For each word, whether its utterance has another speaker than its turn, under the best match of names."""

    def speakers(spans: list[dict]) -> np.ndarray:
        middles = [(word["start"] + word["end"]) / 2 for word in words]
        nearest = [min(spans, key=lambda s: max(s["start"] - time, time - s["end"]))["speaker"] for time in middles]
        return np.unique(nearest, return_inverse=True)[1]

    truth, found = speakers(turns), speakers(utterances)
    pairs = set(zip(*linear_sum_assignment(contingency_matrix(truth, found), maximize=True), strict=True))
    return [pair not in pairs for pair in zip(truth, found, strict=True)]


def share_from_elsewhere(case: Case, utterances: list[dict]) -> float:
    """Counts a word that falls where the group is silent, or that another table said then and the group didn't."""
    split = characters_of if case.language == "ja" else words_of

    def said_around(items: list[dict], time: float, slack: float) -> list[str]:
        return [
            text for i in items if i["start"] - slack <= time <= i["end"] + slack for text in split(i.get("text", "x"))
        ]

    foreign = []
    for utterance in utterances:
        parts = list(split(utterance["text"]))
        for part, time in zip(parts, np.linspace(utterance["start"], utterance["end"], len(parts)), strict=True):
            borrowed = part in said_around(case.elsewhere, time, 0) and part not in said_around(case.said, time, 3)
            foreign.append(borrowed or not said_around(case.turns, time, 0.5))
    return float(np.mean(foreign))
