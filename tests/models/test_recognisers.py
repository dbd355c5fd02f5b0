"""The contract that Whisper meets on every engine."""

from dataclasses import replace
from itertools import pairwise
from typing import get_args

import numpy as np
import pytest
from giron.models.audio import RATE
from giron.models.hub import converted
from giron.models.whisper.greedy import align
from giron.models.whisper.loading import EngineName, load_whisper
from giron.models.words import Clip
from hypothesis import given
from hypothesis import strategies as st
from media import opening, script, utterance
from scoring import character_error, word_error

MODEL = "openai/whisper-base"


@pytest.fixture(scope="module", params=get_args(EngineName))
def whisper(request):
    return load_whisper(MODEL, request.param)


def text_of(words):
    return " ".join(word.text for word in words)


@pytest.mark.real
class TestContract:
    def test_words_are_right_and_timed(self, whisper):
        audio, text = opening("en", 2)
        (words,) = whisper.recognise([Clip(audio, "en")])
        assert word_error(text, text_of(words)) <= 0.1
        assert all(earlier.start <= earlier.end <= later.start for earlier, later in pairwise(words))
        first, second = script("en")["utterances"][:2]
        assert words[len(first["text"].split()) - 1].end == pytest.approx(first["end"], abs=0.4)
        assert words[-1].end == pytest.approx(second["end"], abs=0.4)
        assert np.mean([word.confidence for word in words]) > 0.7

    def test_a_batch_in_two_languages_gives_what_each_clip_gives_alone(self, whisper):
        clips = [Clip(utterance(language, index)[0], language) for language, index in (("en", 1), ("ja", 0), ("en", 0))]
        together = [text_of(words) for words in whisper.recognise(clips)]
        assert together == [text_of(whisper.recognise([clip])[0]) for clip in clips]
        assert character_error(utterance("ja", 0)[1], together[1]) <= 0.3

    def test_known_words_are_not_repeated_and_a_guess_changes_nothing(self, whisper):
        clip = Clip(opening("en", 2)[0], "en")
        whole = text_of(whisper.recognise([clip])[0]).split()
        clip = replace(clip, known=" ".join(whole[:4]))
        guesses = ["", " ".join(whole[4:]), " ".join([*whole[4:6], "elephant", *whole[7:]]), " ".join(whole[4:] * 2)]
        for words in whisper.recognise([replace(clip, guess=guess) for guess in guesses]):
            assert text_of(words).split() == whole[4:]

    def test_the_language_is_told(self, whisper):
        assert whisper.japanese_odds(opening("en", 1)[0]) < -2 < 2 < whisper.japanese_odds(opening("ja", 1)[0])

    def test_the_shortest_and_the_longest_clip(self, whisper):
        audio = opening("en", 12)[0][: 30 * RATE]
        short, long = whisper.recognise([Clip(np.zeros(160, np.float32), "en"), Clip(audio, "en")])
        assert all(word.end <= 0.2 for word in short)
        assert len(long) > 10 and long[-1].end <= 30


@pytest.mark.real
def test_a_model_in_ctranslate2_s_format_needs_no_choice_of_engine():
    assert load_whisper(str(converted(MODEL))).label.startswith("CTranslate2")


@given(st.lists(st.integers(8, 30), min_size=2, max_size=12), st.integers(0, 99))
def test_alignment_finds_where_each_token_starts(lengths, seed):
    listened = np.repeat(np.eye(len(lengths)), lengths, axis=1)
    attention = np.float32(listened + np.random.default_rng(seed).uniform(0, 0.05, (3, *listened.shape)))
    assert align(attention) == pytest.approx(np.cumsum([0, *lengths[:-1]]), abs=1)
