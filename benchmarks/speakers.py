"""Diarizes meetings of 2 to 8 voices that are assembled from recordings of single speakers.

python benchmarks/speakers.py --librispeech FOLDER --common-voice FOLDER
"""

import argparse
from pathlib import Path

import numpy as np
from assembly import Clips, assemble, common_voice, librispeech
from giron.agent.activity import Activity
from giron.agent.fold import fold
from giron.agent.speakers import Diarizer
from giron.models.activity import ActivityDetector
from giron.models.folder import SHIPPED, load_weights
from giron.models.voices import VoiceEmbedder
from scoring import diarization_error


def measure(name: str, clips: Clips) -> None:
    detector, embedder = ActivityDetector(), VoiceEmbedder(load_weights(SHIPPED, "voices"))
    counted, confusions = [], []
    for seed, speakers in enumerate([*range(2, 9)] * 2):
        meeting, activity = assemble(clips, speakers, seed), Activity(detector)
        activity.hear(meeting.samples)
        turns = fold([Diarizer(embedder, activity).advance(flush=True)]).model_dump()["turns"]
        counted.append(len({turn["speaker"] for turn in turns}) == speakers)
        confusions.append(diarization_error(meeting.turns, turns)["confusion"])
    print(f"{name}: speakers counted right in {sum(counted)} of {len(counted)}, confusion {np.mean(confusions):.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--librispeech", type=Path, help="clips and their manifest.tsv")
    parser.add_argument("--common-voice", type=Path, help="clips/ and validated.tsv")
    arguments = parser.parse_args()
    if arguments.librispeech:
        measure("LibriSpeech", librispeech(arguments.librispeech))
    if arguments.common_voice:
        measure("Common Voice", common_voice(arguments.common_voice))
