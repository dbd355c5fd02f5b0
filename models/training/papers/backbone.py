"""A pretrained encoder, split into the part that stays as it is and the layers that are trained."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

import torch
import transformers
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ...devices import torch_device
from ...errors import GironError

_BATCH_TOKENS = 2048


@contextmanager
def loading(name: str) -> Iterator[None]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError, ImportError) as error:
        reason = str(error).strip().splitlines()[0].rstrip(".")
        raise GironError(
            f"The model {name} could not be loaded, so check its name and the connection ({reason})."
        ) from None


class Backbone:
    """Of the BERT or the XLNet family. What the fixed part makes of a text is worked out once."""

    def __init__(self, name: str, layers: int | None) -> None:
        with loading(name):
            self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(name)
            self.lower: Any = transformers.AutoModel.from_pretrained(name, dtype=torch.float32)
        self.is_xlnet, self.is_fixed = self.lower.config.model_type == "xlnet", layers is not None
        holder = self.lower if self.is_xlnet else getattr(self.lower, "encoder", None)
        if holder is None or not hasattr(holder, "layer"):
            raise GironError(f"{name} is neither of the BERT family (RoBERTa and XLM-R included) nor XLNet.")
        self.lower.to(torch_device()).eval()
        cut = max(0, len(holder.layer) - layers) if layers else 0
        self.upper, holder.layer = holder.layer[cut:], holder.layer[:cut]
        self.width, self.heads = self.lower.config.hidden_size, self.lower.config.num_attention_heads
        self._known: dict[tuple[str, int], Tensor] = {}

    def tokens(self, text: str, most: int) -> list[int]:
        """The classification token comes first, also for XLNet."""
        ids = self._tokenizer(text, truncation=True, max_length=most)["input_ids"]
        return [ids[-1], *ids[:-1]] if self.is_xlnet else ids

    def word_vector(self, text: str) -> Tensor:
        """The mean of its tokens' input embeddings, which know no context."""
        ids = self._tokenizer(text, add_special_tokens=False, truncation=True, max_length=512)["input_ids"]
        return self.lower.get_input_embeddings().weight[ids or [0]].detach().mean(dim=0).cpu()

    def states(self, texts: Sequence[str], most: int, lower: nn.Module | None = None) -> list[Tensor]:
        """Each text's (tokens, width) under the trained layers: from the fixed part, or from a trained copy of it."""
        if lower is not None:
            return self._through(lower, [self.tokens(text, most) for text in texts])
        new = {text: self.tokens(text, most) for text in texts if (text, most) not in self._known}
        waiting = sorted(new, key=lambda text: -len(new[text]))
        with torch.no_grad():
            while batch := waiting[: max(1, _BATCH_TOKENS // len(new[waiting[0]]))] if waiting else []:
                found = self._through(self.lower, [new[text] for text in batch])
                self._known.update(((text, most), states.half()) for text, states in zip(batch, found, strict=True))
                del waiting[: len(batch)]
        return [self._known[text, most].float() for text in texts]

    def _through(self, lower: nn.Module, tokens: list[list[int]]) -> list[Tensor]:
        ids, mask = padded([torch.tensor(row, device=torch_device()) for row in tokens], self._tokenizer.pad_token_id)
        states = lower(input_ids=ids, attention_mask=mask.long()).last_hidden_state
        return [row[: len(own)] for row, own in zip(states, tokens, strict=True)]


def padded(rows: list[Tensor], value: float = 0) -> tuple[Tensor, Tensor]:
    """The rows as one batch, and where it is not padding."""
    mask = pad_sequence([torch.ones(len(row), dtype=torch.bool, device=row.device) for row in rows], batch_first=True)
    return pad_sequence(rows, batch_first=True, padding_value=value), mask


class Layers(nn.Module):
    """One system's own copy of what is trained. Its attention takes a memory, and a mask for each head."""

    def __init__(self, backbone: Backbone) -> None:
        super().__init__()
        self.backbone = backbone
        self.upper = deepcopy(backbone.upper)
        self.lower = None if backbone.is_fixed else deepcopy(backbone.lower)

    def inputs(self, texts: Sequence[str], most: int) -> list[Tensor]:
        return self.backbone.states(texts, most, self.lower)

    def forward(self, number: int, states: Tensor, memory: Tensor, allowed: Tensor, rows: Tensor | slice) -> Tensor:
        """One layer's output for those rows of (batch, tokens, width).

        `allowed` is (batch, heads, rows, memory + tokens).
        """
        layer: Any = self.upper[number]
        if self.backbone.is_xlnet:
            return self._xlnet(layer, states, memory, allowed, rows)
        own, everything, attention = states[:, rows], torch.cat([memory, states], dim=1), layer.attention.self
        query, key, value = (
            part.unflatten(-1, (self.backbone.heads, -1)).transpose(1, 2)
            for part in (attention.query(own), attention.key(everything), attention.value(everything))
        )
        heard = nn.functional.scaled_dot_product_attention(query, key, value, allowed).transpose(1, 2).flatten(2)
        mixed = layer.attention.output(heard, own)
        return layer.output(layer.intermediate(mixed), mixed)

    def _xlnet(self, layer: nn.Module, states: Tensor, memory: Tensor, allowed: Tensor, rows: Tensor | slice) -> Tensor:
        """Its layers have a memory of their own. They take time first, and a mask of what is forbidden."""
        batch, tokens, keys = *states.shape[:2], allowed.shape[-1]
        forbidden = states.new_zeros(batch, self.backbone.heads, tokens, keys)
        forbidden[:, :, rows] = (~allowed).float()
        positions = self.backbone.lower.relative_positional_encoding(tokens, keys, batch).to(states)
        mask, earlier = forbidden.permute(2, 3, 0, 1), memory.transpose(0, 1)
        return layer(states.transpose(0, 1), None, mask, None, positions, None, mems=earlier)[0].transpose(0, 1)[
            :, rows
        ]
