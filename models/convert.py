"""Converts a Transformers model: `python -m giron.models.convert SOURCE OUTPUT FORM LAYERS`.

`FORM` is `onnx`, for Whisper alone, or the quantization of a CTranslate2 model.
"""

import sys
from pathlib import Path
from typing import Any

import torch
from ctranslate2.converters import TransformersConverter
from transformers import AutoConfig, AutoTokenizer, WhisperForConditionalGeneration

from .whisper.export import export


def alignment_heads(whisper: Any) -> list[list[int]]:  # noqa: ANN401
    """As (layer, head). Distilled models often list heads that they no longer have, which would crash the aligner."""
    layers, width = whisper.config.decoder_layers, whisper.config.decoder_attention_heads
    listed = getattr(whisper.generation_config, "alignment_heads", None) or []
    upper_half = [[layer, head] for layer in range(layers // 2, layers) for head in range(width)]
    return [[layer, head] for layer, head in listed if layer < layers and head < width] or upper_half


class Converter(TransformersConverter):
    def __init__(self, source: str, encoder_layers: int) -> None:
        extras = [name for name in ["preprocessor_config.json"] if Path(source, name).is_file()]
        super().__init__(source, copy_files=extras)
        self.encoder_layers = encoder_layers

    def load_model(self, model_class: type, model_name_or_path: str, **kwargs: object) -> object:
        model: Any = super().load_model(model_class, model_name_or_path, **kwargs)
        if self.encoder_layers:
            whisper = model.model
            whisper.encoder.layers = whisper.encoder.layers[: self.encoder_layers]
            whisper.decoder.layers = whisper.decoder.layers[:1]  # Unused, but the format needs one.
            model.config.encoder_layers, model.config.decoder_layers = self.encoder_layers, 1
            # The final norm's scales were learned for the last layer, not for this one.
            torch.nn.init.ones_(whisper.encoder.layer_norm.weight)
            torch.nn.init.zeros_(whisper.encoder.layer_norm.bias)
        if isinstance(model, WhisperForConditionalGeneration):
            setattr(model.generation_config, "alignment_heads", alignment_heads(model))  # noqa: B010
        return model


def to_onnx(source: str, output: Path) -> None:
    if (kind := AutoConfig.from_pretrained(source).model_type) != "whisper":
        raise ValueError(f"it is a {kind} model, not Whisper")
    model = WhisperForConditionalGeneration.from_pretrained(source, dtype=torch.float32)
    model.config.save_pretrained(output)
    weights = {name: tensor.numpy() for name, tensor in model.model.state_dict().items()}
    export(weights, model.config.decoder_attention_heads, alignment_heads(model), output)


if __name__ == "__main__":
    source, output, form, layers = sys.argv[1:]
    if form == "onnx":
        to_onnx(source, Path(output))
    else:
        Converter(source, int(layers)).convert(output, quantization=form)
    AutoTokenizer.from_pretrained(source).backend_tokenizer.save(str(Path(output, "tokenizer.json")))
