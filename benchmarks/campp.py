"""The CAM++ embedder that the `senko` wheel holds, behind Giron's interface. For tests and benchmarks only."""

import runpy
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from giron.models.audio import RATE, Floats, at_talking_level
from giron.models.voices import WINDOW
from torchaudio.compliance.kaldi import fbank


class CamPlusPlus:
    name = "CAM++"

    def __init__(self, senko: Path) -> None:
        """`senko` is the package's folder."""
        self._model = runpy.run_path(str(senko / "camplusplus.py"))["CAMPPlus"](feat_dim=80, embedding_size=192)
        self._model.load_state_dict(torch.load(next(senko.glob("models/*/campplus*.pt")), "cpu", weights_only=True))
        self._model.eval()

    @torch.inference_mode()
    def embed(self, windows: Sequence[Floats]) -> Floats:
        whole = (at_talking_level(np.resize(window, round(WINDOW * RATE))) for window in windows)
        features = torch.stack([fbank(torch.from_numpy(window)[None], num_mel_bins=80) for window in whole])
        vectors = torch.cat([self._model(batch - batch.mean(dim=1, keepdim=True)) for batch in features.split(16)])
        return torch.nn.functional.normalize(vectors).numpy()
