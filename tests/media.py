"""The samples, and files made from them."""

import json
import os
from functools import cache
from pathlib import Path

import av
import numpy as np
import pytest
from giron.models.audio import RATE, read_audio

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "samples"


def script(language):
    return json.loads((SAMPLES / f"{language}.script.json").read_bytes())


def opening(language, utterances):
    """The audio and the text of a sample's first utterances."""
    return _passage(language, 0, utterances)


def clear_passage(language, utterances):
    """For a tight bound on errors where the clock decides the steps. Some steps make Whisper mishear the opening."""
    return _passage(language, 6, utterances)


def _passage(language, first, count):
    said = script(language)["utterances"][first : first + count]
    start = said[0]["start"] - 0.3 if first else 0
    audio = _sample(language)[round(start * RATE) : round((said[-1]["end"] + 0.2) * RATE)].copy()
    return audio, " ".join(utterance["text"] for utterance in said)


@cache
def _sample(language):
    return read_audio(SAMPLES / f"{language}.opus")


def utterance(language, index):
    said = script(language)["utterances"][index]
    return _sample(language)[round(said["start"] * RATE) : round(said["end"] * RATE)], said["text"]


def phrase(name):
    return read_audio(ROOT / "tests" / "phrases" / f"{name}.opus")


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


def write_audio(path, samples, codec="pcm_s16le", rate=RATE, layout="mono"):
    frame = av.AudioFrame.from_ndarray(np.float32(samples)[None], format="flt", layout="mono")
    frame.sample_rate = RATE
    with av.open(path, "w") as container:
        stream = container.add_stream(codec, rate=rate, layout=layout)
        container.mux(stream.encode(frame) + stream.encode(None))
    return path


def write_silent_video(path):
    with av.open(path, "w") as container:
        stream = container.add_stream("mpeg4", rate=1, width=16, height=16)
        frame = av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8), format="rgb24")
        container.mux(stream.encode(frame) + stream.encode(None))
    return path


def tone(seconds, hertz=440, rate=RATE):
    return np.float32(0.3 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate))


def needs(present, what):
    """Skips a test where a program is missing, except in CI."""
    return pytest.mark.skipif(not present and not os.environ.get("CI"), reason=f"needs {what}")


def figures(report):
    """Giron's and the trivial figure in the main table of `giron evaluate`, by task, data and measure."""
    rows = [line[2:-2].split(" | ") for line in report.split("\n\n")[0].splitlines()[2:]]
    return {(row[0], row[1], row[3]): (float(row[4] or "nan"), float(row[5] or "nan")) for row in rows}
