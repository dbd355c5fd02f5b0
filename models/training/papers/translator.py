"""Machine translation of Japanese into English, for a backbone that knows English alone."""

from collections.abc import Iterable
from typing import Any

import transformers

from ...devices import torch_device
from ...language import is_japanese
from ..course import Track
from .backbone import loading

_BATCH = 16


def translate(name: str, texts: Iterable[str], track: Track) -> dict[str, str]:
    """Of those texts that are Japanese. The model is mBART-50, or one for this pair of languages alone."""
    japanese = sorted(set(filter(is_japanese, texts)), key=lambda text: (len(text), text))
    if not japanese:
        return {}
    with loading(name):
        tokenizer: Any = transformers.AutoTokenizer.from_pretrained(name)
        model: Any = transformers.AutoModelForSeq2SeqLM.from_pretrained(name).to(torch_device())
    options = {}
    if model.config.model_type == "mbart":
        tokenizer.src_lang, options = "ja_XX", {"forced_bos_token_id": tokenizer.convert_tokens_to_ids("en_XX")}
    english: list[str] = []
    for first in track(range(0, len(japanese), _BATCH), "Translating"):
        batch = tokenizer(japanese[first : first + _BATCH], padding=True, truncation=True, return_tensors="pt")
        found = model.generate(**batch.to(model.device), max_new_tokens=2 * batch["input_ids"].shape[1] + 8, **options)
        english += tokenizer.batch_decode(found, skip_special_tokens=True)
    return dict(zip(japanese, english, strict=True))
