"""Faults that live transcribers are known for, and hard audio, through a real server."""

import re

import numpy as np
import pytest
from cases import Case, among_tables
from giron.agent.events import Words
from giron.agent.fold import fold
from giron.clients.client import Client
from giron.models.audio import RATE, at_talking_level, to_pcm
from giron.models.training.acoustics import add_noise, reverberate
from media import opening, phrase, script, silence, utterance
from running import paced_frames
from scoring import character_error, characters_of, word_error, words_of

pytestmark = pytest.mark.real


@pytest.fixture(scope="module")
def send(server):
    def send(audio, language, *, live=False, **settings):
        pieces = paced_frames(audio) if live else map(to_pcm, np.array_split(audio, len(audio) // (300 * RATE) + 1))
        return list(Client(server.address, server.token).stream(pieces, RATE, language, **settings))[1:]

    return send


def text_of(events):
    return " ".join(utterance.text for utterance in fold(events).utterances)


@pytest.mark.parametrize(("language", "thanks"), [("en", "thankyou"), ("ja", "ありがとうございました")])
def test_thanks_survive_between_minutes_of_silence_hum_and_typing(send, language, thanks):
    random, times = np.random.default_rng(0), np.arange(60 * RATE) / RATE
    hum = sum(0.02 / n * np.sin(2 * np.pi * 50 * n * times) for n in range(1, 8))
    keys = np.convolve(
        random.random(len(times)) < 6 / RATE, 0.2 * random.normal(size=400) * np.exp(-np.arange(400) / 60), "same"
    )
    events = send(
        np.float32(np.concatenate([silence(60), hum, keys, silence(1), phrase(f"thanks-{language}"), hum])), language
    )
    assert characters_of(text_of(events)).lower() == thanks
    assert fold(events).utterances[0].start == pytest.approx(181.1, abs=0.4)


def test_a_word_said_three_times_and_a_stop_in_mid_sentence(send):
    audio, _ = utterance("en", 1)
    events = send(np.concatenate([phrase("repeats-en"), silence(0.2), audio[: len(audio) * 2 // 3]]), "en", live=True)
    heard = words_of(text_of(events))  # Single words turn on the clock, so test_provisional.py checks each of them.
    assert heard.count("very") == 3 and "library" in heard[-3:] and 13 <= len(heard) <= 16


def test_a_minute_of_japanese_without_a_pause_is_committed_steadily_and_once(send):
    pieces = [utterance("ja", index) for index in range(20)]
    count = int(np.searchsorted(np.cumsum([len(audio) for audio, _ in pieces]), 60 * RATE)) + 1
    events = send(np.concatenate([audio for audio, _ in pieces[:count]]), "ja", live=True)
    ends = [0, *(event.words[-1].end for event in events if isinstance(event, Words))]
    assert ends[-1] > 59 and np.diff(ends).max() < 10
    assert not any(re.search(r"[\s\ufffd]", utterance.text) for utterance in fold(events).utterances)
    assert character_error("".join(text for _, text in pieces[:count]), text_of(events)) <= 0.2


def test_someone_who_returns_after_ten_minutes_keeps_their_label(send):
    said = script("en")["utterances"]
    leaver = said[0]["speaker"]
    hers, theirs = (
        [utterance("en", i)[0] for i, u in enumerate(said) if (u["speaker"] == leaver) == own] for own in (True, False)
    )
    parts = [*hers[:4], *theirs[:6], silence(600), *theirs[6:9], *hers[4:6]]
    meeting = fold(send(np.concatenate([piece for part in parts for piece in (part, silence(0.6))]), "en"))
    assert meeting.utterances[0].speaker == meeting.utterances[-1].speaker
    assert len({u.speaker for u in meeting.utterances}) == len({u["speaker"] for u in said})


def test_the_stated_number_of_speakers_holds(send):
    assert len({turn.speaker for turn in fold(send(opening("en", 12)[0], "en", speakers=2)).turns}) == 2


@pytest.mark.parametrize(("language", "term"), [("en", "Kaitlyn"), ("ja", "齊藤")])
def test_a_name_is_spelled_as_the_user_gave_it(send, language, term):
    audio = phrase(f"name-{language}")
    assert term not in text_of(send(audio, language))
    assert term in text_of(send(audio, language, terms=[term]))


def test_poor_audio_raises_a_warning_and_gets_no_score(send):
    random, (audio, _) = np.random.default_rng(0), opening("en", 14)
    assert not hasattr(clear := fold(send(audio, "en")), "warnings") and any(s.effectiveness for s in clear.segments)
    poor = fold(send(add_noise(reverberate(audio, 1.5, -10, random), 3, random), "en"))
    assert poor.warnings[0]["code"] == "poor_audio"
    assert poor.segments and all(s.effectiveness is None and s.unscored == "poor_audio" for s in poor.segments)


def test_other_tables_add_no_words_and_no_speaker_while_the_group_is_silent(send):
    (audio, text), said = opening("en", 14), script("en")["utterances"][:14]
    group = Case("", "en", np.concatenate([audio, silence(30)]), said, said)
    other = at_talking_level(opening("ja", 30)[0])
    events = send(
        among_tables(group, [Case("", "ja", np.roll(other, n * 30 * RATE), [], []) for n in (0, 1)]).samples, "en"
    )
    assert word_error(text, text_of(events)) <= 0.2
    assert sum(len(u.text.split()) for u in fold(events).utterances if u.start > said[-1]["end"]) <= 5
    assert len({turn.speaker for turn in fold(events).turns}) <= len({u["speaker"] for u in said})


def test_the_doctor_names_the_models_and_tries_them(giron):
    done = giron("doctor")
    assert done.returncode == 0
    assert re.search(r"Words +openai/whisper-", done.stdout) and re.search(
        r"Segmentation +\S*segmentation-3.0", done.stdout
    )
    assert word_error(script("en")["utterances"][0]["text"], done.stdout.split("“")[1]) < 0.8
