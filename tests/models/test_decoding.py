"""What is done about Whisper's habits, on a decoder that follows a script."""

import numpy as np
import pytest
import tokenizers
from faster_whisper.tokenizer import Tokenizer
from giron.models.audio import RATE
from giron.models.hub import located
from giron.models.whisper.greedy import GreedyEngine
from giron.models.words import Clip, Whisper

pytestmark = pytest.mark.real  # for the vocabulary


class Scripted(GreedyEngine):
    """Says a token each half second, with its chance. At a bar it would rather end. A retry gets the next script."""

    label, bands = "scripted", 80

    def __init__(self, tokenizer, scripts):
        self.tokenizer, self.scripts = tokenizer, iter(scripts)

    def encode(self, mels):
        self.positions, self.said = mels[0].shape[1] // 2, 0
        self.script = [
            (token, chance, text.startswith("|") and not place)
            for text, chance in next(self.scripts)
            for place, token in enumerate(self.tokenizer.encode(text.lstrip("|")))
        ]
        return self

    def step(self, tokens, positions, mask, wanted):
        token, chance, stops = [*self.script, (self.tokenizer.eot, 0.99, False)][self.said]
        logits = np.full((len(wanted), self.tokenizer.no_timestamps + 1), -30, np.float32)
        logits[:, 1000:1100], logits[:, token] = np.log((1 - chance) / 100), np.log(chance)
        if stops:
            logits[:, self.tokenizer.eot] = 1
        attention = np.zeros((1, 1, tokens.shape[1], self.positions), np.float32)
        attention[..., 25 * self.said : 25 * self.said + 25] = 1
        self.said += 1
        return logits, attention


def heard(*scripts, talk=0.0):
    vocabulary = tokenizers.Tokenizer.from_file(str(located("openai/whisper-base") / "tokenizer.json"))
    whisper = Whisper("", Scripted(Tokenizer(vocabulary, True, "transcribe", "en"), scripts), vocabulary)
    (words,) = whisper.recognise([Clip(np.ones(6 * RATE, np.float32), "en", talk=talk)])
    return " ".join(word.text for word in words)


@pytest.mark.parametrize(
    ("talk", "chance", "expected"), [(5, 0.9, "I see. Maybe not"), (2, 0.9, "I see."), (5, 0.3, "I see.")]
)
def test_it_goes_on_where_speech_is_left_and_it_is_sure_of_the_words(talk, chance, expected):
    assert heard([(" I see.", 0.9), ("| Maybe not", chance)], talk=talk) == expected


@pytest.mark.parametrize(("chance", "expected"), [(0.2, "Stay open"), (0.9, "We're gonna be open")])
def test_the_prompts_words_stand_only_if_they_were_heard(chance, expected):
    assert heard([(" We're gonna be", chance), (" open", 0.9)], [(" Stay open", 0.9)]) == expected
