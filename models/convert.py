"""Converts a Transformers model to CTranslate2: `python -m giron.models.convert SOURCE OUTPUT QUANTIZATION LAYERS`."""

import sys
from pathlib import Path
from typing import Any

import torch
from ctranslate2.converters import TransformersConverter
from transformers import AutoTokenizer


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
        if heads := getattr(getattr(model, "generation_config", None), "alignment_heads", None):
            # Distilled models often list heads that they no longer have, which would crash the aligning process.
            layers, width = model.config.decoder_layers, model.config.decoder_attention_heads
            model.generation_config.alignment_heads = [[i, j] for i, j in heads if i < layers and j < width] or None
        return model


if __name__ == "__main__":
    source, output, quantization, layers = sys.argv[1:]
    Converter(source, int(layers)).convert(output, quantization=quantization)
    AutoTokenizer.from_pretrained(source).backend_tokenizer.save(str(Path(output, "tokenizer.json")))
