"""BERT: classifies a text by the state of its first token."""

from collections.abc import Sequence

from torch import Tensor, nn

from .backbone import Backbone, Layers, padded


class Bert(nn.Module):
    def __init__(self, backbone: Backbone, classes: int, tokens: int) -> None:
        super().__init__()
        self.layers, self.head, self._tokens = Layers(backbone), nn.Linear(backbone.width, classes), tokens

    def vectors(self, texts: Sequence[str]) -> Tensor:
        states, mask = padded(self.layers.inputs(texts, self._tokens))
        for number in range(depth := len(self.layers.upper)):
            rows = slice(1 if number == depth - 1 else None)  # Of the last layer, only the first token is needed.
            states = self.layers(number, states, states[:, :0], mask[:, None, None], rows)
        return states[:, 0]

    def forward(self, texts: Sequence[str]) -> Tensor:
        return self.head(self.vectors(texts))
