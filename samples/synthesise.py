"""Reads the sample scripts aloud, writes `<language>.opus`, and notes each utterance's times in its script.

pip install piper-tts pyopenjtalk-plus av huggingface-hub scipy
python samples/synthesise.py
"""

import json
import os
from fractions import Fraction
from functools import cache
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import av
import numpy as np
import pyopenjtalk
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig
from scipy.signal import resample_poly

RATE = 16_000
HERE = Path(__file__).parent

# Playing a voice at another rate moves its formants, as a longer or shorter vocal tract would.
ENGLISH = {  # Piper voice, playback rate
    "A": ("en/en_US/ljspeech/medium/en_US-ljspeech-medium", 1.0),
    "B": ("en/en_US/john/medium/en_US-john-medium", 1.04),
    "C": ("en/en_GB/cori/high/en_GB-cori-high", 1.0),
    "D": ("en/en_GB/cori/high/en_GB-cori-high", 0.76),
}
JAPANESE = {"A": (0, 1.04), "B": (-9, 0.80), "C": (-5, 0.92), "D": (-9, 0.69)}  # semitones, playback rate
PHRASES = {  # for the tests
    "thanks-en": "Thank you.",
    "thanks-ja": "ありがとうございました。",
    "repeats-en": "That is very, very, very important.",
    "name-en": "I agree with what Caitlin said about the budget.",
    "name-ja": "斉藤さんの意見に賛成です。",
}


@cache
def piper(name: str) -> PiperVoice:
    hf_hub_download("rhasspy/piper-voices", f"{name}.onnx.json")
    return PiperVoice.load(hf_hub_download("rhasspy/piper-voices", f"{name}.onnx"))


def speak(language: str, speaker: str, text: str) -> np.ndarray:
    if language == "en":
        name, playback = ENGLISH[speaker]
        chunks = list(piper(name).synthesize(text, SynthesisConfig(length_scale=playback)))
        samples, rate = np.concatenate([chunk.audio_float_array for chunk in chunks]), chunks[0].sample_rate
    else:
        semitones, playback = JAPANESE[speaker]
        samples, rate = pyopenjtalk.tts(text, speed=1.05 / playback, half_tone=semitones)
    ratio = Fraction(RATE / (rate * playback)).limit_denominator(500)
    samples = resample_poly(samples, ratio.numerator, ratio.denominator)
    loud = np.flatnonzero(np.abs(samples) > 0.01 * np.abs(samples).max())
    samples = samples[max(0, loud[0] - 400) : loud[-1] + 400]
    return samples * 0.06 / samples.std()


def synthesise(language: str) -> None:
    path = HERE / f"{language}.script.json"
    script = json.loads(path.read_bytes())
    random = np.random.default_rng(0)
    audio = np.zeros(0)
    for utterance in script["utterances"]:
        audio = np.pad(audio, (0, round(random.uniform(0.35, 0.9) * RATE)))
        utterance["start"] = round(len(audio) / RATE, 2)
        audio = np.concatenate([audio, speak(language, utterance["speaker"], utterance["text"])])
        utterance["end"] = round(len(audio) / RATE, 2)
    audio = np.pad(audio, (0, RATE))
    write(HERE / f"{language}.opus", audio + random.normal(0, 0.0005, len(audio)))
    path.write_text(json.dumps(script, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


def write(path: Path, audio: np.ndarray) -> None:
    frame = av.AudioFrame.from_ndarray(audio.astype(np.float32)[None], format="flt", layout="mono")
    frame.sample_rate = RATE
    with av.open(path, "w") as container:
        container.metadata["comment"] = "Synthetic voices reading a model-written script"
        stream = container.add_stream("libopus", rate=RATE, layout="mono", bit_rate=20_000)
        container.mux(stream.encode(frame) + stream.encode(None))
    print(f"{path.name}: {len(audio) / RATE:.0f} s")


if __name__ == "__main__":
    synthesise("en")
    synthesise("ja")
    for name, text in PHRASES.items():
        write(HERE.parent / "tests" / "phrases" / f"{name}.opus", np.pad(speak(name[-2:], "A", text), RATE // 10))
