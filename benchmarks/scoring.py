"""Word, character and diarization error, and the delay of words."""

import csv
import json
import re
import unicodedata
import warnings
from pathlib import Path

import jiwer
from pyannote.core import Annotation, Segment, Timeline
from pyannote.metrics.diarization import DiarizationErrorRate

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


def reference_words(audio: Path) -> list[dict]:
    """All speakers' words in order of start time, from the `.words.tsv` beside an AMI recording."""
    with audio.with_suffix(".words.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    words = [
        {"text": row["word"], "start": float(row["start"]), "end": float(row["end"]), "speaker": row["speaker"]}
        for row in rows
    ]
    return sorted(words, key=lambda word: word["start"])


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


def reference_turns(audio: Path) -> tuple[list[dict], list[tuple[float, float]]]:
    """The turns and the scored regions, from the `.rttm` and `.uem` beside a recording."""
    rttm, uem = (map(str.split, audio.with_suffix(end).read_text().splitlines()) for end in (".rttm", ".uem"))
    turns = [{"speaker": row[7], "start": float(row[3]), "end": float(row[3]) + float(row[4])} for row in rttm]
    return turns, [(float(row[2]), float(row[3])) for row in uem]


def diarization_error(
    reference: list[dict], found: list[dict], regions: list[tuple[float, float]] | None = None
) -> dict[str, float]:
    """With no collar and with overlap scored, as shares of the reference's speech."""

    def annotation(turns: list[dict]) -> Annotation:
        result = Annotation()
        for track, turn in enumerate(turns):
            result[Segment(turn["start"], turn["end"]), track] = turn["speaker"]
        return result

    scored = Timeline([Segment(*region) for region in regions]) if regions else None
    with warnings.catch_warnings(action="ignore"):
        parts = DiarizationErrorRate()(annotation(reference), annotation(found), uem=scored, detailed=True)
    shares = {name: parts[name] / parts["total"] for name in ("confusion", "missed detection", "false alarm")}
    return {"error": parts["diarization error rate"], **shares}


def score_meeting(audio: Path, meeting: dict) -> dict[str, float]:
    """Scores meeting JSON against the reference beside its recording: a sample's script, or AMI's files."""
    if (script := audio.with_suffix(".script.json")).exists():
        said = turns = json.loads(script.read_bytes())["utterances"]
        regions = None
    else:
        said, (turns, regions) = reference_words(audio), reference_turns(audio)
    texts = (" ".join(item["text"] for item in side) for side in (said, meeting["utterances"]))
    japanese = meeting["language"] == "ja"
    diarization = diarization_error(turns, meeting["turns"], regions)
    return {
        "character error" if japanese else "word error": (character_error if japanese else word_error)(*texts),
        "diarization error": diarization["error"],
        "confusion": diarization["confusion"],
        "speakers": len({turn["speaker"] for turn in meeting["turns"]}),
    }
