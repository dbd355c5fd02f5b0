"""Chooses the model and the engine that suit this machine."""

from typing import Literal

import tokenizers

from ..devices import cores, has_cuda, torch_device
from ..errors import GironError
from ..hub import converted, is_ctranslate2, located
from ..words import Whisper
from .on_ctranslate2 import CTranslate2Whisper
from .on_onnx import OnnxWhisper

EngineName = Literal["onnx", "ctranslate2", "transformers"]
MOST_THREADS = 4  # The decoder waits for memory, and more threads would only spin.


def choose(name: str | None = None, engine: EngineName | None = None) -> tuple[str, EngineName]:
    engine = engine or ("ctranslate2" if has_cuda() else "onnx" if torch_device() == "cpu" else "transformers")
    on_cuda = has_cuda() if engine == "ctranslate2" else engine == "transformers" and torch_device() == "cuda"
    return name or ("openai/whisper-large-v3-turbo" if on_cuda else "openai/whisper-small"), engine


def load_whisper(name: str | None = None, engine: EngineName | None = None, threads: int = 0) -> Whisper:
    """A model in CTranslate2's format runs on CTranslate2, whatever the engine."""
    name, engine = choose(name, engine)
    threads = threads or min(MOST_THREADS, cores())
    folder = located(name) if engine == "transformers" else converted(name, onnx=engine == "onnx")
    try:
        if is_ctranslate2(folder):
            loaded = CTranslate2Whisper(folder, threads)
        elif engine == "onnx":
            loaded = OnnxWhisper(folder, threads)
        else:
            from .on_transformers import TransformersWhisper  # It imports torch.

            loaded = TransformersWhisper(folder)
        return Whisper(name, loaded, tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json")))
    except Exception as error:  # `tokenizers` and ONNX Runtime raise nothing narrower.
        raise GironError(f"{name} could not be loaded as a Whisper model ({error}).") from None
