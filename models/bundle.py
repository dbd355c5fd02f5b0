"""The models that a meeting needs, loaded together."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self, get_args

import numpy as np
from threadpoolctl import threadpool_limits

from .activity import ActivityDetector, Detector
from .audio import RATE
from .effectiveness import EffectivenessModel
from .errors import GironError
from .folder import SHIPPED, load_weights
from .records import Granularity, Utterance
from .roles import RoleModel
from .text import TextEncoder
from .topics import TopicModel
from .voices import Embedder, VoiceEmbedder
from .words import Clip, Recogniser, Whisper


@dataclass(frozen=True)
class TextModels:
    encoder: TextEncoder
    roles: RoleModel
    topics: dict[Granularity, TopicModel]
    effectiveness: EffectivenessModel

    @classmethod
    def load(cls, folder: Path | None = None) -> Self:
        folder = folder or SHIPPED
        roles = load_weights(folder, "roles")
        topics = {level: TopicModel(load_weights(folder, f"topics-{level}"), level) for level in get_args(Granularity)}
        effectiveness = EffectivenessModel(load_weights(folder, "effectiveness"))
        return cls(TextEncoder(roles.settings["encoder"]), RoleModel(roles), topics, effectiveness)

    def warm_up(self) -> None:
        self.encoder.read([Utterance(speaker="", text="準備はできました。")])


@dataclass(frozen=True)
class SpeechModels:
    detector: Detector
    recogniser: Recogniser
    embedder: Embedder

    @classmethod
    def load(cls, folder: Path | None = None, whisper: str | None = None) -> Self:
        voices = load_weights(folder or SHIPPED, "voices")
        threadpool_limits(1, "blas")  # NumPy's threads would spin on the cores that Whisper needs.
        return cls(ActivityDetector(), Whisper(whisper), VoiceEmbedder(voices, threads=1))

    def warm_up(self) -> None:
        """Runs the models once, so that a broken set-up fails at the start and not in a meeting."""
        noise = np.random.default_rng(0).standard_normal(RATE, np.float32)
        try:
            self.recogniser.recognise([Clip(noise, "en")])
            self.embedder.embed([noise])
        except RuntimeError as error:
            raise GironError(f"The speech models don't run on this machine ({error}).") from None
