"""A model folder: one safetensors file for each trained part, with its settings in the file's metadata."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from .errors import GironError

SHIPPED = Path(__file__).with_name("weights")
FORMAT = 1
TEXT_PARTS = ("acts", "roles", "answers", "topics-fine", "topics-coarse", "effectiveness", "preliminaries")
_OPTIONAL = ("acts", "answers", "preliminaries")  # A folder of version 0.1 has none of these.


@dataclass(frozen=True)
class Weights:
    arrays: dict[str, np.ndarray]
    settings: dict[str, Any]


def save_weights(folder: Path, part: str, weights: Weights) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    arrays = {name: np.ascontiguousarray(array, np.float32) for name, array in weights.arrays.items()}
    metadata = {"giron": json.dumps({"format": FORMAT, **weights.settings})}
    (folder / f"{part}.safetensors").write_bytes(save(arrays, metadata))


def load_text_weights(folder: Path) -> dict[str, Weights]:
    """The shipped weights stand in for an optional part that the folder lacks."""
    lacking = [part for part in _OPTIONAL if not (folder / f"{part}.safetensors").exists()]
    return {part: load_weights(SHIPPED if part in lacking else folder, part) for part in TEXT_PARTS}


def load_weights(folder: Path, part: str) -> Weights:
    path = folder / f"{part}.safetensors"
    try:
        with safe_open(path, "numpy") as file:
            settings = json.loads((file.metadata() or {}).get("giron", "{}"))
            arrays = {name: file.get_tensor(name) for name in list(file.keys())}
    except (OSError, SafetensorError) as error:
        raise GironError(f"{folder} is not a model folder: {path.name} could not be read ({error}).") from None
    if settings.get("format") != FORMAT:
        raise GironError(f"{path} has format {settings.get('format')}, and this version of Giron reads {FORMAT}.")
    return Weights(arrays, settings)
