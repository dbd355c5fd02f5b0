"""Runs in the peers' environment, and prints JSON: `words FILE MODEL LANGUAGE` or `speakers FILE`."""

import json
import os
import sys
import time

os.environ |= {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_OFFLINE": "1"}


def words(file: str, model: str, language: str) -> dict:
    from faster_whisper import WhisperModel

    whisper, began = WhisperModel(model), time.monotonic()
    segments, _ = whisper.transcribe(file, language=language, word_timestamps=True)
    return {"text": " ".join(segment.text for segment in segments), "seconds": time.monotonic() - began}


def speakers(file: str) -> dict:
    import senko

    result = senko.Diarizer(device="cpu", warmup=False).diarize(file)
    return {"turns": result["merged_segments"]}


if __name__ == "__main__":
    print(json.dumps({"words": words, "speakers": speakers}[sys.argv[1]](*sys.argv[2:])))
