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


@dataclass(frozen=True)
class Weights:
    arrays: dict[str, np.ndarray]
    settings: dict[str, Any]


def save_weights(folder: Path, part: str, weights: Weights) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    arrays = {name: np.ascontiguousarray(array, np.float32) for name, array in weights.arrays.items()}
    metadata = {"giron": json.dumps({"format": FORMAT, **weights.settings})}
    (folder / f"{part}.safetensors").write_bytes(save(arrays, metadata))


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
