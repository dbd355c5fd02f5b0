"""`giron analyze` beside faster-whisper, and among other tables."""

import json
import subprocess
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from cases import Case
from giron.models.hub import converted
from peers import Peers
from running import GIRON
from scoring import share_from_elsewhere, text_error


def analyze(case: Case, scratch: Path) -> tuple[dict, float]:
    """The meeting JSON, and the seconds that the whole command took."""
    command = [GIRON, "analyze", case.write(scratch / "case.wav"), "--out", scratch, "--language", case.language]
    began = time.monotonic()
    subprocess.run(command, check=True, capture_output=True)
    return json.loads((scratch / "case.json").read_bytes()), time.monotonic() - began


def speed(cases: Sequence[Case], peers: Peers | None, scratch: Path) -> Iterator[dict]:
    for case in cases:
        meeting, seconds = analyze(case, scratch)
        row = {"Audio": case.name, "Length, s": round(case.seconds)}
        yield {**row, "System": "giron analyze", "Error": text_error(case, _text(meeting)), "Time, s": round(seconds)}
        if peers:
            peer = peers.offline("words", scratch / "case.wav", converted("openai/whisper-small"), case.language)
            error = text_error(case, peer["text"])
            yield {**row, "System": "faster-whisper", "Error": error, "Time, s": round(peer["seconds"])}


def tables(cases: Sequence[Case], scratch: Path) -> Iterator[dict]:
    for case in cases:
        meeting, _ = analyze(case, scratch)
        yield {
            "Audio": case.name,
            "Error": text_error(case, _text(meeting)),
            "Words from elsewhere": share_from_elsewhere(case, meeting["utterances"]),
            "Speakers": len({turn["speaker"] for turn in case.turns}),
            "Found": len({turn["speaker"] for turn in meeting["turns"]}),
        }


def _text(meeting: dict) -> str:
    return " ".join(utterance["text"] for utterance in meeting["utterances"])
