"""The models that a meeting needs, loaded together."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Protocol, Self, get_args

import numpy as np
from threadpoolctl import threadpool_limits

from .activity import ActivityDetector, Detector
from .audio import RATE
from .effectiveness import EffectivenessModel
from .errors import GironError
from .folder import SHIPPED, Weights, load_text_weights
from .records import Granularity, Utterance
from .roles import RoleModel
from .speaker_models import load_embedder, load_tracker
from .text import TextEncoder
from .topics import TopicModel
from .tracks import CHUNK, Tracker
from .voices import BUILT_IN, Embedder
from .whisper.loading import EngineName, load_whisper
from .words import Clip, Recogniser


@dataclass(frozen=True)
class Choice:
    """The models that the user asked for. Giron chooses the others."""

    folder: Path | None = None  # from `giron train`
    whisper: str | None = None
    engine: EngineName | None = None
    segmentation: str | None = None
    embedding: str | None = None

    def fingerprint(self) -> str:
        """It changes with the choice, with Giron's version, and when a folder's weights are trained anew."""
        digest = hashlib.sha256(ascii((self, version("giron"))).encode())
        for folder in filter(None, (SHIPPED, self.folder, self.whisper, self.segmentation, self.embedding)):
            for path in sorted(path for kind in ("safetensors", "bin") for path in Path(folder).glob(f"*.{kind}")):
                with path.open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:16]


@dataclass(frozen=True)
class TextModels:
    encoder: TextEncoder
    roles: RoleModel
    topics: dict[Granularity, TopicModel]
    answers: Weights
    effectiveness: EffectivenessModel
    preliminaries: Weights

    @classmethod
    def load(cls, folder: Path | None = None) -> Self:
        parts = load_text_weights(folder or SHIPPED)
        return cls.of(parts, TextEncoder(parts["roles"].settings["encoder"]))

    @classmethod
    def of(cls, parts: Mapping[str, Weights], encoder: TextEncoder) -> Self:
        roles, effectiveness = RoleModel(parts["roles"], parts["acts"]), EffectivenessModel(parts["effectiveness"])
        topics = {level: TopicModel(parts[f"topics-{level}"], level) for level in get_args(Granularity)}
        return cls(encoder, roles, topics, parts["answers"], effectiveness, parts["preliminaries"])

    def warm_up(self) -> None:
        with _trying(self.encoder.name):
            _require_table(self.encoder.read([Utterance(speaker="", text="準備はできました。")])[0].vector[None])


@dataclass(frozen=True)
class SpeechModels:
    detector: Detector
    recogniser: Recogniser
    embedder: Embedder
    tracker: Tracker | None = None

    @classmethod
    def load(cls, choice: Choice, *, ask_again: bool = False) -> Self:
        """`ask_again` seeks the optional models that could not be had before."""
        embedder = load_embedder(choice.embedding, choice.folder, ask_again=ask_again)
        tracker = load_tracker(choice.segmentation, ask_again=ask_again)
        threadpool_limits(1, "blas")  # NumPy's threads would spin on the cores that Whisper needs.
        return cls(ActivityDetector(), load_whisper(choice.whisper, choice.engine), embedder, tracker)

    @property
    def names(self) -> dict[str, str]:
        return {
            "words": self.recogniser.name,
            "engine": self.recogniser.label,
            "segmentation": self.tracker.name if self.tracker else BUILT_IN,
            "embedding": self.embedder.name,
        }

    def warm_up(self) -> None:
        """Runs each model on a batch, so that a broken set-up fails at the start and not in a meeting."""
        noise = 0.05 * np.random.default_rng(0).standard_normal(round(CHUNK * RATE), np.float32)
        with _trying(self.recogniser.name):
            self.recogniser.recognise([Clip(noise[:RATE], "en", known="So"), Clip(noise[: RATE // 2], "en")])
        with _trying(self.embedder.name):
            _require_table(self.embedder.embed([noise[:RATE]] * 2))
        if self.tracker:
            with _trying(self.tracker.name):
                _require_table(self.tracker.track([noise])[0])


class Models(Protocol):
    @property
    def speech(self) -> SpeechModels: ...

    @property
    def text(self) -> TextModels: ...


class LocalModels:
    """Loads each kind in this process, when it is first needed."""

    def __init__(self, choice: Choice) -> None:
        self._speech, self._text = (
            cache(lambda: SpeechModels.load(choice)),
            cache(lambda: TextModels.load(choice.folder)),
        )

    @property
    def speech(self) -> SpeechModels:
        return self._speech()

    @property
    def text(self) -> TextModels:
        return self._text()


@contextmanager
def _trying(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Each library has its own.
        raise GironError(f"The model {name} doesn't run on this machine ({error}); see giron doctor.") from None


def _require_table(output: np.ndarray) -> None:
    if output.ndim != 2 or not np.isfinite(output).all():
        raise ValueError("it is another kind of model, or gives no numbers")
