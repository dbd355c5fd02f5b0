"""Says what was found on this machine and what will be used, and tries it."""

import platform
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from .. import samples
from ..agent.agent import Agent
from ..agent.fold import fold
from ..agent.settings import Settings
from ..models.audio import RATE, read_audio
from ..models.bundle import Choice, SpeechModels, TextModels
from ..models.devices import cores, cuda_devices, has_cublas, torch_device
from ..models.errors import GironError

TRIAL = 20  # seconds of the sample


def examine(choice: Choice, *, download: bool) -> Iterator[tuple[str, str]]:
    """Yields each finding as it is made, so that a failure shows how far things work."""
    yield "System", f"{platform.system()} {platform.machine()}, Python {platform.python_version()}"
    yield "CPU", f"{cores()} cores, {psutil.virtual_memory().total / 2**30:.0f} GB of memory"
    yield "GPU", _gpu()
    speech, text = SpeechModels.load(choice, ask_again=download), TextModels.load(choice.folder)
    speech.warm_up()
    text.warm_up()
    yield from ((part.capitalize(), name) for part, name in speech.names.items())
    yield "Text", f"{text.encoder.name} ({text.encoder.label})"
    audio = read_audio(Path(samples.__file__).with_name("en.opus"))[: TRIAL * RATE]
    agent, began = Agent(speech, text, Settings(language="en")), time.monotonic()
    events = [event for first in range(0, len(audio), RATE // 2) for event in agent.hear(audio[first:][: RATE // 2])]
    meeting = fold(events + agent.finish())
    if not meeting.utterances:
        raise GironError("The models run, but found no words in the sample.")
    yield "Trial", f"{TRIAL} s of live talk took {time.monotonic() - began:.1f} s: “{meeting.utterances[0].text}”"


def _gpu() -> str:
    if not cuda_devices():
        return "Apple's, through torch" if torch_device() == "mps" else "none found"
    cublas = "cuBLAS 12 found" if has_cublas() else "no cuBLAS 12, which the gpu extra installs for CTranslate2"
    return f"{cuda_devices()} with CUDA; {cublas}; torch runs on {torch_device().upper()}"
