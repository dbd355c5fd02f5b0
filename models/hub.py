"""Finds pretrained models: in a folder, in the cache, or else downloaded and converted once."""

import hashlib
import logging
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock
from huggingface_hub import cached_assets_path, snapshot_download

from .devices import has_cuda
from .errors import GironError

log = logging.getLogger(__name__)

TRANSFORMERS_FILES = ("*.json", "*.txt", "*.model", "model*.safetensors", "model.bin")


def is_ctranslate2(folder: Path) -> bool:
    return (folder / "model.bin").is_file()


def located(name: str, files: Sequence[str] = TRANSFORMERS_FILES) -> Path:
    """The folder of a model, given as a folder or as a hub name. Once it is whole in the cache, it needs no network."""
    if Path(name).is_dir():
        return Path(name)
    note = _note(name)
    if note.is_file() and (folder := Path(note.read_text("utf-8"))).is_dir():
        return folder
    log.info("Downloading %s (first use only)", name)
    try:
        ignored = None if any("/" in file for file in files) else "*/*"
        folder = Path(snapshot_download(name, allow_patterns=list(files), ignore_patterns=ignored))
    except Exception as error:  # The hub client lets errors of its HTTP library through.
        reason = str(error).strip().splitlines()[0].split(". ")[0].rstrip(".") or type(error).__name__
        raise GironError(
            f"The model {name} is not a folder here and could not be downloaded, "
            f"so check its name and the internet connection ({reason})."
        ) from None
    note.write_text(str(folder), "utf-8")
    return folder


def obtainable(name: str, files: Sequence[str], *, ask_again: bool = False) -> bool:
    """Whether a model that Giron can do without is to be had. The hub is asked once, not at every start."""
    refused = _note(name).with_suffix(".refused")
    if refused.exists() and not ask_again:
        return False
    try:
        located(name, files)
    except GironError:
        log.info("%s can't be had, so Giron does without it; giron doctor --download tries again", name)
        refused.touch()
        return False
    refused.unlink(missing_ok=True)
    return True


def converted(name: str, encoder_layers: int = 0, *, onnx: bool = False) -> Path:
    """The folder that holds a model in CTranslate2's format, or as ONNX. One that comes in the former stays in it.

    `encoder_layers`, where given, keeps only that many of a Whisper model's first layers.
    """
    local = Path(name)
    form = "onnx" if onnx else "float16" if has_cuda() else "int8"
    key = name
    if local.is_dir():
        stamps = [(str(file.resolve()), file.stat().st_mtime_ns) for file in sorted(local.iterdir())]
        key = hashlib.sha256(repr(stamps).encode()).hexdigest()[:16]
    cache = cached_assets_path("giron", "onnx-1" if onnx else "ctranslate2")  # A change to the export needs a new name.
    target = cache / f"{key.replace('/', '--')}.{form}.{encoder_layers}"
    if target.is_dir():
        return target
    if is_ctranslate2(source := located(name)):
        return source
    with FileLock(f"{target}.lock"):
        if not target.is_dir():
            _convert(name, source, target, form, encoder_layers)
    return target


def _note(name: str) -> Path:
    """The file that says where a finished download lies."""
    return cached_assets_path("giron", "downloads") / f"{hashlib.sha256(os.fsencode(name)).hexdigest()[:16]}.txt"


def _convert(name: str, source: Path, target: Path, form: str, encoder_layers: int) -> None:
    """Converts in another process, which keeps torch's memory and threads out of this one."""
    log.info("Converting %s (first use only)", name)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        output = Path(scratch, "model")
        command = [sys.executable, "-P", "-m", f"{__package__}.convert", source, output, form]
        done = subprocess.run([*command, str(encoder_layers)], capture_output=True, text=True, errors="replace")
        if done.returncode:
            reason = (done.stderr.strip().splitlines() or [f"exit status {done.returncode}"])[-1][:200]
            raise GironError(f"The model {name} could not be converted ({reason}).")
        output.rename(target)
