"""Finds pretrained models: in a folder, in the cache, or else downloaded and converted once."""

import hashlib
import logging
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import ctranslate2
from filelock import FileLock
from huggingface_hub import cached_assets_path, snapshot_download

from .errors import GironError

log = logging.getLogger(__name__)


def has_cuda() -> bool:
    return ctranslate2.get_cuda_device_count() > 0


def placement(threads: int) -> dict[str, Any]:
    """Where and how CTranslate2 runs a model: in float16 on CUDA, else in int8 on the CPU."""
    if not has_cuda():
        return {"device": "cpu", "compute_type": "int8", "intra_threads": threads}
    half = "float16" in ctranslate2.get_supported_compute_types("cuda")
    return {"device": "cuda", "compute_type": "float16" if half else "float32"}


def converted(name: str, encoder_layers: int = 0) -> Path:
    """The CTranslate2 folder for a hub name or a folder. A cached model needs no network.

    `encoder_layers`, where given, keeps only that many of a Whisper model's first layers.
    """
    local = Path(name)
    if (local / "model.bin").is_file():
        return local
    quantization = "float16" if has_cuda() else "int8"
    key = name
    if local.is_dir():
        stamps = [(str(file.resolve()), file.stat().st_mtime_ns) for file in sorted(local.iterdir())]
        key = hashlib.sha256(repr(stamps).encode()).hexdigest()[:16]
    target = cached_assets_path("giron", "ctranslate2") / f"{key.replace('/', '--')}.{quantization}.{encoder_layers}"
    if target.is_dir():
        return target
    source = local if local.is_dir() else _download(name)
    if (source / "model.bin").is_file():
        return source
    with FileLock(f"{target}.lock"):
        if not target.is_dir():
            _convert(name, source, target, quantization, encoder_layers)
    return target


def _download(name: str) -> Path:
    def fetch(*, offline: bool) -> Path:
        patterns = ["*.json", "*.txt", "*.model", "model*.safetensors", "model.bin"]
        return Path(snapshot_download(name, allow_patterns=patterns, ignore_patterns="*/*", local_files_only=offline))

    try:
        if ((cached := fetch(offline=True)) / "model.bin").is_file():
            return cached
    except (OSError, ValueError):
        pass
    log.info("Downloading %s (first use only)", name)
    try:
        return fetch(offline=False)
    except Exception as error:  # The hub client lets errors of its HTTP library through.
        reason = str(error).strip().splitlines()[0].split(". ")[0].rstrip(".") or type(error).__name__
        raise GironError(
            f"The model {name} is not a folder here and could not be downloaded, "
            f"so check its name and the internet connection ({reason})."
        ) from None


def _convert(name: str, source: Path, target: Path, quantization: str, encoder_layers: int) -> None:
    """Converts in another process, which keeps torch's memory and threads out of this one."""
    log.info("Converting %s (first use only)", name)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        output = Path(scratch, "model")
        command = [sys.executable, "-P", "-m", f"{__package__}.convert", source, output, quantization]
        done = subprocess.run([*command, str(encoder_layers)], capture_output=True, text=True, errors="replace")
        if done.returncode:
            reason = (done.stderr.strip().splitlines() or [f"exit status {done.returncode}"])[-1][:200]
            raise GironError(f"The model {name} could not be converted ({reason}).")
        output.rename(target)
