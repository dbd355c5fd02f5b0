"""pyannote.audio's own checkpoints, for segmentation and embedding. Importing this takes several seconds."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from .audio import Floats
from .devices import torch_device
from .errors import GironError
from .tracks import voice_chances
from .voices import BATCH, filled


class _Checkpoint:
    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        self._device = torch_device()
        if self._device == "cpu":
            torch.set_num_threads(1)  # Its threads would fight with Whisper's.
        try:
            with warnings.catch_warnings(
                action="ignore"
            ):  # They concern decoding and training, which Giron leaves out.
                from pyannote.audio import Model

                model: Any = Model.from_pretrained(folder)
            self._model = model.to(self._device).eval()
        except Exception as error:  # Unpickling can raise anything.
            raise GironError(f"{name} could not be loaded as a pyannote.audio model ({error}).") from None

    @torch.inference_mode()
    def _run(self, waveforms: Floats) -> Floats:
        with torch.autocast("cuda", torch.float16, enabled=self._device == "cuda"):
            batches = torch.from_numpy(waveforms)[:, None].split(BATCH)
            return torch.cat([self._model(batch.to(self._device)).float() for batch in batches]).cpu().numpy()


class PyannoteTracker(_Checkpoint):
    def track(self, chunks: Sequence[Floats]) -> list[Floats]:
        outputs = self._run(np.stack(chunks))
        return list(voice_chances(outputs) if self._model.specifications.powerset else outputs)


class PyannoteEmbedder(_Checkpoint):
    def __init__(self, name: str, folder: Path) -> None:
        super().__init__(name, folder)
        if fbank := getattr(self._model, "compute_fbank", None):  # WeSpeaker's energies would overflow float16.
            self._model.compute_fbank = torch.autocast("cuda", enabled=False)(fbank)

    def embed(self, windows: Sequence[Floats]) -> Floats:
        vectors = self._run(filled(windows))
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
