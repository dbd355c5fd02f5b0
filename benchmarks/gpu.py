"""What a GPU carries: each engine's time on a model of the default's size, and many live meetings on one server."""

import argparse
import json
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import live
import numpy as np
import tokenizers
import torch
import transformers
from cases import Case
from faster_whisper.tokenizer import Tokenizer
from giron import samples
from giron.models.audio import RATE, read_audio
from giron.models.devices import has_cuda
from giron.models.hub import converted, located
from giron.models.whisper.engine import Engine, Task
from giron.models.whisper.on_ctranslate2 import CTranslate2Whisper
from giron.models.whisper.on_transformers import TransformersWhisper
from run import print_table

STEPS = {"Live": (6, 10, 12), "Recording": (25, 0, 80)}  # seconds, known tokens and new tokens


def random_turbo(folder: Path) -> Path:
    """whisper-large-v3-turbo's shape, with whisper-base's vocabulary."""
    base = located("openai/whisper-base")
    layers = {"encoder_layers": 32, "encoder_attention_heads": 20, "encoder_ffn_dim": 5120}
    layers |= {"decoder_layers": 4, "decoder_attention_heads": 20, "decoder_ffn_dim": 5120}
    torch.manual_seed(0)
    config = transformers.WhisperConfig.from_pretrained(base, d_model=1280, num_mel_bins=128, **layers)
    model = transformers.WhisperForConditionalGeneration(config).half()
    torch.nn.init.normal_(model.model.decoder.embed_positions.weight, std=3)  # Else it loops, and is cut off.
    model.generation_config = transformers.GenerationConfig.from_pretrained(base)
    model.generation_config.alignment_heads = [[layer, head] for layer in (2, 3) for head in range(3)]
    model.save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(base).save_pretrained(folder)
    return folder


def engines(folder: Path) -> Iterator[dict]:
    tokenizer = Tokenizer(tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json")), True, "transcribe", "en")
    yield from timed(TransformersWhisper(folder), tokenizer)
    if has_cuda():
        yield from timed(CTranslate2Whisper(converted(str(folder)), 1), tokenizer)


def timed(engine: Engine, tokenizer: Tokenizer) -> Iterator[dict]:
    prompt = [tokenizer.sot_prev, *range(1000, 1025), *tokenizer.sot_sequence, tokenizer.no_timestamps]
    for step, (seconds, known, new) in STEPS.items():
        mel = np.random.default_rng(0).uniform(-1, 1, (engine.bands, 100 * seconds)).astype(np.float32)
        for clips in (1, 8, 32):
            times = []
            for _ in range(4):
                began = time.perf_counter()
                decoded = engine.decode([Task(mel, prompt, [*range(2000, 2000 + known)], [], new)] * clips, tokenizer)
                times.append(time.perf_counter() - began)
            found = {"Tokens": len(decoded[0].tokens), "Time, ms": round(1000 * np.median(times[1:]))}
            yield {"Engine": engine.label, "Step": step, "Clips": clips, **found}


def meetings(counts: list[int], seconds: float, options: list[str]) -> Iterator[dict]:
    """Each meeting starts at another utterance of the English sample."""
    audio = read_audio(sample := Path(samples.__file__).with_name("en.opus"))
    script = json.loads(sample.with_suffix(".script.json").read_bytes())["utterances"]
    cases = []
    for start in (line["start"] for line in script if line["start"] + seconds < len(audio) / RATE):
        said = [
            line | {end: line[end] - start for end in ("start", "end")} for line in script if line["start"] >= start
        ]
        cases.append(Case("", "en", audio[round(start * RATE) :], said, []).first(seconds))
    with live.serving("--live", str(max(counts)), *options) as giron:
        for count in counts:
            rows = live.measure("", giron, [cases[number % len(cases)] for number in range(count)])
            yield {"Meetings": count} | {name: np.mean([row[name] for row in rows]) for name in list(rows[0])[2:]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to giron serve.")
    parser.add_argument("--meetings", type=int, nargs="+", help="stream so many at once, rather than time the engines")
    parser.add_argument("--seconds", type=float, default=30)
    options, others = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.meetings:
            print_table(meetings(options.meetings, options.seconds, others))
        else:
            print_table(engines(random_turbo(Path(scratch))))


if __name__ == "__main__":
    main()
