"""Whisper on Transformers: the engine for GPUs that CTranslate2 can't use."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import WhisperForConditionalGeneration
from transformers.utils import logging

from ..audio import Floats
from ..convert import alignment_heads
from ..devices import torch_device
from .engine import POSITIONS, padded
from .greedy import GreedyEngine


class TransformersWhisper(GreedyEngine):
    def __init__(self, folder: Path) -> None:
        logging.disable_progress_bar()
        device = torch_device()
        precision = "float32" if device == "cpu" else "float16"
        load: Any = partial(WhisperForConditionalGeneration.from_pretrained, folder, dtype=getattr(torch, precision))
        model = load(attn_implementation="eager")  # The others don't report the decoder's attention.
        model.model.encoder = load(attn_implementation="sdpa").model.encoder
        self._model = model.to(device).eval()
        self.bands: int = model.config.num_mel_bins
        self.label = f"Transformers, {device.upper()}, {precision}"

    @torch.inference_mode()
    def encode(self, mels: Sequence[Floats]) -> _Batch:
        features = torch.from_numpy(np.stack([padded(mel, 2 * POSITIONS) for mel in mels]))
        heard = self._model.model.encoder(features.to(self._model.device, self._model.dtype)).last_hidden_state
        return _Batch(self._model, heard)


class _Batch:
    def __init__(self, model: Any, heard: torch.Tensor) -> None:  # noqa: ANN401
        self._model, self._heard = model, heard
        self._heads = alignment_heads(model)
        self._past: Any = None

    @torch.inference_mode()
    def step(
        self, tokens: np.ndarray, positions: np.ndarray, mask: Floats, wanted: np.ndarray
    ) -> tuple[Floats, Floats]:
        device = self._heard.device
        output = self._model.model.decoder(
            input_ids=torch.tensor(tokens, device=device),
            position_ids=torch.tensor(positions, device=device),
            attention_mask=torch.tensor(mask, device=device, dtype=self._heard.dtype),
            encoder_hidden_states=self._heard,
            cache=self._past,
            use_cache=True,
            output_attentions=True,
        )
        self._past = output.cache
        logits = self._model.proj_out(output.last_hidden_state.flatten(0, 1)[torch.tensor(wanted, device=device)])
        attention = torch.stack([output.cross_attentions[layer][:, head] for layer, head in self._heads], dim=1)
        return logits.float().cpu().numpy(), attention.float().cpu().numpy()

    @torch.inference_mode()
    def keep(self, rows: list[int]) -> None:
        kept = torch.tensor(rows, device=self._heard.device)
        self._heard = self._heard[kept]
        self._past.batch_select_indices(kept)
