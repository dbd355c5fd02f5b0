"""Chooses and loads the models that tell who speaks: the best that can be had, unless the user names others."""

import logging
from pathlib import Path

from huggingface_hub import get_token

from .devices import torch_device
from .errors import GironError
from .folder import SHIPPED, load_weights
from .hub import located, obtainable
from .tracks import ONNX_FILE, OnnxTracker, Tracker
from .voices import BUILT_IN, Embedder, VoiceEmbedder

log = logging.getLogger(__name__)

SEGMENTATION = "pyannote/segmentation-3.0"  # gated
SEGMENTATION_AS_ONNX = "onnx-community/pyannote-segmentation-3.0"  # the same weights, with no account and no torch
EMBEDDING = "pyannote/wespeaker-voxceleb-resnet34-LM"
_CHECKPOINT = "pytorch_model.bin"
_FILES = (_CHECKPOINT, ONNX_FILE)


def load_tracker(name: str | None, *, ask_again: bool = False) -> Tracker | None:
    """None leaves speech activity to tell who is active, without overlaps."""
    if name is None:
        names = [SEGMENTATION_AS_ONNX, SEGMENTATION] if get_token() else [SEGMENTATION_AS_ONNX]
        for name in reversed(names) if torch_device() == "cuda" else names:
            if obtainable(name, _FILES, ask_again=ask_again):
                try:
                    return load_tracker(name)
                except GironError as error:
                    log.warning("%s Giron does without it.", error)
        return None
    if name.lower() == BUILT_IN:
        return None
    folder = _folder(name)
    if (folder / ONNX_FILE).is_file():
        return OnnxTracker(name, folder)
    from .pyannote import PyannoteTracker

    return PyannoteTracker(name, folder)


def load_embedder(name: str | None, models: Path | None, *, ask_again: bool = False) -> Embedder:
    """Whoever gives a model folder gets its voices."""
    if name is None and models is None and obtainable(EMBEDDING, _FILES, ask_again=ask_again):
        try:
            return load_embedder(EMBEDDING, models)
        except GironError as error:
            log.warning("%s Giron does without it.", error)
    if name is None or name.lower() == BUILT_IN:
        return VoiceEmbedder(load_weights(models or SHIPPED, "voices"), threads=1)
    folder = _folder(name)
    from .pyannote import PyannoteEmbedder

    return PyannoteEmbedder(name, folder)


def _folder(name: str) -> Path:
    folder = located(name, _FILES)
    if not any((folder / file).is_file() for file in _FILES):
        raise GironError(f"{name} is not a pyannote model: it holds neither {_CHECKPOINT} nor {ONNX_FILE}.")
    return folder
