"""What is said must come out whole, wherever the steps of a busy server fall."""

import fakes
import numpy as np
import pytest
from giron.agent.activity import Activity
from giron.agent.provisional import count_ripe, displaced, restored
from giron.agent.words import Supply, Transcriber
from giron.models.activity import ActivityDetector
from giron.models.audio import RATE
from giron.models.records import Word
from giron.models.whisper.loading import load_whisper
from hypothesis import given
from hypothesis import strategies as st
from media import opening, phrase, silence, utterance
from scoring import character_error, word_error, words_of


def word(text, start, end, confidence=0.9):
    return Word(text=text, start=start, end=end, confidence=confidence)


@pytest.mark.parametrize(
    ("words", "count"),
    [
        ([], 0),
        ([word("a", 8, 9.2, 0.4), word("b", 9.2, 9.6), word("c", 9.6, 9.8), word("d", 9.8, 10)], 2),
        ([word("a", 9, 9.4, 0.6), word("b", 9.4, 9.6), word("c", 9.6, 10)], 0),
        ([word("at", 8, 8.5), word("night?", 8.5, 9)], 2),
        ([word("at", 8, 8.5), word("night?", 8.5, 9.6)], 1),
        ([word("at", 8, 8.5), word("night", 8.5, 9)], 1),
    ],
)
def test_sure_words_are_final_sooner(words, count):
    assert count_ripe(words, 10) == count


@pytest.mark.parametrize(
    ("old", "expected"),
    [
        (word("Right.", 2, 3), "So Right. Maybe"),
        (word("Right.", 2, 3, 0.5), "So Maybe"),
        (word("Baby", 3.5, 4.2), "So Maybe"),
        (word("maybe,", 3, 4), "So Maybe"),
    ],
)
def test_only_a_likely_word_that_was_passed_over_is_put_back(old, expected):
    assert " ".join(w.text for w in restored([word("So", 0, 1), word("Maybe", 4, 5)], [old])) == expected


@pytest.mark.parametrize(
    ("new", "old", "expected"),
    [
        (word("who", 2, 3, 0.2), word("important.", 2, 3, 0.45), True),
        (word("who", 2, 3, 0.5), word("important.", 2, 3), False),
        (word("who", 2, 3, 0.2), word("important.", 2, 3, 0.3), False),
        (word("Important", 2, 3, 0.2), word("important.", 2, 3), False),
        (word("actually", 3.5, 4.2, 0.2), word("act", 3.5, 3.9), False),
    ],
)
def test_a_guess_does_not_take_the_place_of_a_word_that_was_heard_whole(new, old, expected):
    assert displaced([new], [old], 4) == expected


@given(st.lists(st.sampled_from(["old", "new", "both"]), max_size=12))
def test_two_decodes_give_each_word_once_and_in_order(found_by):
    said = [word(f"w{index}x", index, index + 1) for index in range(len(found_by))]
    new, old = ([w for w, by in zip(said, found_by, strict=True) if by != other] for other in ("old", "new"))
    assert restored(new, old) == said


def transcribed(recogniser, detector, audio, language, step):
    activity, words = Activity(detector), []
    transcriber = Transcriber(recogniser, activity, language)
    for first in range(0, len(audio), size := round(step * RATE)):
        activity.hear(audio[first : first + size])
        words += transcriber.advance(Supply.LIVE if first + size < len(audio) else Supply.STOPPED)
    return " ".join(word.text for word in words)


def test_a_word_that_only_the_first_decode_finds_is_kept():
    class Forgetful(fakes.Recogniser):
        def recognise(self, clips):
            found = super().recognise(clips)
            return [words[bool(clip.guess and clip.guess != "cut") :] for clip, words in zip(clips, found, strict=True)]

    audio, _ = fakes.say([(0, 30, 1)])
    assert transcribed(Forgetful(), fakes.Detector(), audio, "en", 0.64).split() == fakes.spoken(30)


@pytest.mark.parametrize("quiet", [0, 0.3, 9.9, 13])
def test_a_short_reply_that_is_passed_over_in_a_long_step_is_decoded_alone(quiet):
    class Hasty(fakes.Recogniser):
        def recognise(self, clips):
            found = super().recognise(clips)
            return [words[2:] if len(words) == 12 else words for words in found]

    audio, _ = fakes.say([(0, 0, quiet), (0, 2, 0.8), (1, 10, 1)])
    assert transcribed(Hasty(), fakes.Detector(), audio, "en", 10).split() == fakes.spoken(12)


@pytest.fixture(scope="module")
def models():
    return load_whisper(threads=1), ActivityDetector()


@pytest.mark.real
def test_one_guessed_word_does_not_stand_for_several(models):
    question, text = utterance("en", 1)
    audio = np.concatenate([phrase("repeats-en"), silence(0.2), question[: len(question) * 2 // 3]])
    heard = words_of(transcribed(*models, audio, "en", 0.1))
    assert heard[:14] == ["that", "is", "very", "very", "very", "important", *words_of(text)[:8]]


@pytest.mark.real
@pytest.mark.parametrize(("language", "error", "most"), [("en", word_error, 0.07), ("ja", character_error, 0.09)])
def test_long_steps_lose_no_reply(models, language, error, most):
    audio, text = opening(language, 6)
    errors = [error(text, transcribed(*models, audio, language, step)) for step in (1.7, 2.0, 2.7)]
    assert np.mean(errors) <= most
