"""Finds out what this machine can run the models on."""

import ctypes
import os
import sys
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import ctranslate2
import onnxruntime
import psutil

# CTranslate2's wheels need CUDA 12's cuBLAS, whatever torch brings. The second library loads the first.
_CUBLAS = ["cublasLt64_12.dll", "cublas64_12.dll"] if os.name == "nt" else ["libcublasLt.so.12", "libcublas.so.12"]


def cores() -> int:
    """The physical cores that this process may use."""
    allowed = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(allowed, psutil.cpu_count(logical=False) or allowed)


def cuda_devices() -> int:
    return ctranslate2.get_cuda_device_count()


@cache
def has_cublas() -> bool:
    """Loads it from the `gpu` extra or else from the system, where CTranslate2 then finds it by name."""
    spec = find_spec("nvidia")
    packages = spec.submodule_search_locations or [] if spec else []
    for folder in [*(Path(package, "cublas", "bin" if os.name == "nt" else "lib") for package in packages), Path()]:
        with suppress(OSError):
            for name in _CUBLAS:
                ctypes.CDLL(str(folder / name))
            return True
    return False


def has_cuda() -> bool:
    """Whether CTranslate2 can run on a GPU."""
    return cuda_devices() > 0 and has_cublas()


@cache
def torch_device() -> str:
    """`cuda`, `mps` or `cpu`. Importing torch takes seconds, so it is asked only where a GPU may be."""
    if not cuda_devices() and sys.platform != "darwin":
        return "cpu"
    import torch

    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"


def placement(threads: int) -> dict[str, Any]:
    """Where and how CTranslate2 runs a model: in float16 on CUDA, else in int8 on the CPU."""
    if not has_cuda():
        return {"device": "cpu", "compute_type": "int8", "intra_threads": threads}
    half = "float16" in ctranslate2.get_supported_compute_types("cuda")
    return {"device": "cuda", "compute_type": "float16" if half else "float32"}


def describe(model: Any) -> str:  # noqa: ANN401
    """Where a CTranslate2 model runs."""
    return f"CTranslate2, {model.device.upper()}, {model.compute_type.split('_')[0]}"


def onnx_session(path: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # It would keep a plan for every shape of input.
    options.add_session_config_entry("session.force_spinning_stop", "1")  # Threads rest between runs.
    options.add_session_config_entry("session.x64quantprecision", "1")  # Without VNNI, int8 sums would overflow.
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
