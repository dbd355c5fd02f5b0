"""Who spoke when, with each choice of models, beside Senko."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from campp import CamPlusPlus
from cases import Case
from giron.agent.activity import Activity
from giron.agent.agent import Agent
from giron.agent.events import UtteranceEvent, Words
from giron.agent.fold import fold
from giron.agent.settings import Settings
from giron.agent.speakers import Diarizer
from giron.models.audio import RATE
from giron.models.bundle import Choice, SpeechModels, TextModels
from giron.models.records import Word
from giron.models.words import Clip, Recogniser
from peers import Peers
from scoring import diarization_error, wrong_speakers

HOP = 2 * RATE  # about how often live words call for their speakers


class Remembering:
    """Lets each choice of speaker models use the same words."""

    def __init__(self, recogniser: Recogniser) -> None:
        self.name, self.label, self._recogniser = recogniser.name, recogniser.label, recogniser
        self._known: dict[int, list[list[Word]]] = {}

    def recognise(self, clips: Sequence[Clip]) -> list[list[Word]]:
        key = hash(tuple(clip.samples.tobytes() for clip in clips))
        if key not in self._known:
            self._known[key] = self._recogniser.recognise(clips)
        return self._known[key]


def choices(peers: Peers | None, whisper: str | None = None) -> dict[str, SpeechModels]:
    default = SpeechModels.load(Choice(whisper=whisper, embedding="built-in"))
    default = replace(default, recogniser=Remembering(default.recogniser))
    found = {"pyannote, built-in": default, "built-in, built-in": replace(default, tracker=None)}
    return found | ({"pyannote, CAM++": replace(default, embedder=CamPlusPlus(peers.senko))} if peers else {})


def meetings(cases: Sequence[Case], peers: Peers | None, scratch: Path) -> Iterator[dict]:
    systems = choices(peers)
    for case in cases:
        for name, models in systems.items():
            final, shown = _follow(case, models)
            yield _row(case, name, final) | {
                "As first shown": diarization_error(case.turns, shown, case.regions)["error"]
            }
        if peers:
            yield _row(case, "Senko", peers.offline("speakers", case.write(scratch / "case.wav"))["turns"])


def assembled(groups: dict[str, list[Case]], peers: Peers | None, whisper: str | None) -> Iterator[dict]:
    systems, text = choices(peers, whisper), TextModels.load()
    for corpus, cases in groups.items():
        for name, models in systems.items():
            right, wrong = 0, []
            for case in cases:
                events = Agent(models, text, Settings(language=case.language)).finish(case.samples)
                words = [word.model_dump() for event in events if isinstance(event, Words) for word in event.words]
                utterances = fold(e for e in events if isinstance(e, UtteranceEvent)).model_dump()["utterances"]
                right += _count(fold(events).model_dump()["turns"]) == _count(case.turns)
                wrong += wrong_speakers(case.turns, utterances, words)
            yield {
                "Voices": corpus,
                "Segmentation, embedding": name,
                "Right number": f"{right} of {len(cases)}",
                "Words to the wrong speaker": np.mean(wrong),
            }


def _follow(case: Case, models: SpeechModels) -> tuple[list[dict], list[dict]]:
    """The final turns, and each stretch of them as it was when first shown."""
    activity = Activity(models.detector)
    diarizer, events, shown, edge = Diarizer(models.embedder, activity, models.tracker), [], [], 0.0
    for first in range(0, len(case.samples), HOP):
        activity.hear(case.samples[first : first + HOP])
        if event := diarizer.advance(flush=first + HOP >= len(case.samples)):
            events.append(event)
            shown += [turn.but(start=max(edge, turn.start)).model_dump() for turn in event.turns if turn.end > edge]
            edge = max([edge, *(turn.end for turn in event.turns)])
        activity.forget(diarizer.needs_audio_from)
    return fold(events).model_dump()["turns"], shown


def _row(case: Case, name: str, turns: list[dict]) -> dict:
    error = diarization_error(case.turns, turns, case.regions)
    row = {"Audio": case.name, "Segmentation, embedding": name, "Found": f"{_count(turns)} of {_count(case.turns)}"}
    return row | {"Error": error["error"], "Confusion": error["confusion"], "As first shown": np.nan}


def _count(turns: list[dict]) -> int:
    return len({turn["speaker"] for turn in turns})
