"""The whole pipeline on fake speech, in virtual time."""

import fakes
import numpy as np
import pytest
from giron.agent import speakers
from giron.agent.agent import Agent
from giron.agent.events import About, Provisional, SegmentEvent, UtteranceEvent, Words
from giron.agent.fold import Fold, fold
from giron.agent.settings import Settings
from giron.agent.words import Supply
from giron.models.audio import RATE
from hypothesis import given, settings
from hypothesis import strategies as st

scripts = st.lists(
    st.tuples(st.integers(0, 2), st.integers(1, 25), st.sampled_from([0, 0.1, 0.3, 0.6, 1.5, 30])),
    min_size=1,
    max_size=6,
)


def run(text_models, audio, block=0.1, supply=Supply.LIVE, language="en", recogniser=None):
    """Each event with the time at which it came."""
    agent = Agent(fakes.speech_models(recogniser), text_models, Settings(language=language))
    size, log = round(block * RATE), []
    for first in range(0, len(audio), size):
        log += [((first + size) / RATE, event) for event in agent.hear(audio[first : first + size], supply)]
    return log + [(len(audio) / RATE, event) for event in agent.finish()]


def final_words(log):
    return [(at, word) for at, event in log if isinstance(event, Words) for word in event.words]


def meeting_of(log):
    return fold(event for _, event in log)


@settings(max_examples=25)
@given(scripts, st.sampled_from([0.1, 0.37, 3.0]))
def test_every_word_is_final_once_and_lies_in_one_utterance(text_models, script, block):
    audio, said = fakes.say(script)
    log = run(text_models, audio, block)
    words, meeting = [word for _, word in final_words(log)], meeting_of(log)
    assert [word.text for word in words] == fakes.spoken(len(said))
    assert " ".join(u.text for u in meeting.utterances).split() == fakes.spoken(len(said))
    times = [time for word in words for time in (word.start, word.end)]
    assert times == sorted(times)
    covered = [index for segment in meeting.segments for index in range(segment.first, segment.last + 1)]
    assert covered == list(range(len(meeting.utterances)))
    assert all(segment.final for segment in meeting.segments)
    assert {u.speaker for u in meeting.utterances} <= {turn.speaker for turn in meeting.turns}


@settings(max_examples=15)
@given(scripts)
def test_words_and_roles_come_in_time(text_models, script):
    log = run(text_models, fakes.say(script)[0])
    final_at = {word.end: at for at, word in final_words(log)}
    assert all(at - end < 3.5 for end, at in final_at.items())
    first_shown = {e.utterance.id: (at, e.utterance) for at, e in reversed(log) if isinstance(e, UtteranceEvent)}
    assert all(u.role and at - final_at[u.end] <= 3.5 for at, u in first_shown.values())


def test_unbroken_talk_shows_provisional_text_and_is_scored_as_it_goes(text_models):
    log = run(text_models, fakes.say([(0, 300, 0)])[0])
    provisional = [event.words for _, event in log if isinstance(event, Provisional)]
    assert any(provisional) and provisional[-1] == []
    scored = [at for at, event in log if isinstance(event, SegmentEvent)]
    assert max(later - earlier for earlier, later in zip([0, *scored], scored, strict=False)) <= 30


def test_a_recording_is_decoded_in_batches_and_silence_not_at_all(text_models):
    audio, said = fakes.say([(0, 15, 0.6)] * 20 + [(0, 1, 300), (0, 5, 1)])
    recogniser = fakes.Recogniser()
    log = run(text_models, audio, 120, Supply.WAITING, recogniser=recogniser)
    assert [word.text for _, word in final_words(log)] == fakes.spoken(len(said))
    assert len(recogniser.batches[0]) > 3 and sum(map(sum, recogniser.batches)) < 130
    assert final_words(log)[-1][1].end == pytest.approx(len(audio) / RATE - 1, abs=0.1)


def test_the_language_is_detected_unless_given(text_models):
    audio, _ = fakes.say([(0, 3, 1)])
    for language, expected in ((None, "ja"), ("en", "en")):
        log = run(text_models, audio, language=language, recogniser=fakes.Recogniser(odds=5))
        assert [event.language for _, event in log if isinstance(event, About)][-1] == expected


def test_an_utterance_is_cut_where_the_speaker_changes_without_a_pause(text_models):
    audio, _ = fakes.say([(0, 25, 1.5), (1, 25, 1.5), (0, 12, 0), (1, 12, 1.5)])
    first, second, third, fourth = meeting_of(run(text_models, audio)).utterances
    assert first.speaker == third.speaker != second.speaker == fourth.speaker
    assert len(third.text.split()) == pytest.approx(12, abs=1)


def test_an_early_label_is_revised(text_models):
    audio, _ = fakes.say([(0, 30, 1.5), (1, 4, 1.5), (0, 20, 1.5), (1, 40, 1.5)])
    log = run(text_models, audio)
    labels = [e.utterance.speaker for _, e in log if isinstance(e, UtteranceEvent) and e.utterance.id == "u2"]
    assert (labels[0], labels[-1]) == ("S1", "S2")


def test_someone_who_returns_after_their_talk_is_fixed_keeps_their_label(text_models, monkeypatch):
    monkeypatch.setattr(speakers, "REVISABLE", 60)
    audio, _ = fakes.say([(2, 30, 1.5), *[(0, 30, 1.5), (1, 30, 1.5)] * 6, (2, 30, 1.5)])
    meeting = meeting_of(run(text_models, audio, block=1))
    assert [u.speaker for u in meeting.utterances] == ["S1", *["S2", "S3"] * 6, "S1"]
    assert all(earlier.end <= later.start for earlier, later in zip(meeting.turns, meeting.turns[1:], strict=False))


def test_words_after_which_the_recogniser_falls_silent_are_not_lost(text_models):
    class Satisfied(fakes.Recogniser):
        def recognise(self, clips):
            return [[] if clip.known else words for clip, words in zip(clips, super().recognise(clips), strict=True)]

    log = run(text_models, fakes.say([(0, 60, 1)])[0], recogniser=Satisfied())
    assert [word.text for _, word in final_words(log)] == fakes.spoken(60)


def test_no_audio_makes_an_empty_meeting(text_models):
    meeting = fold(Agent(fakes.speech_models(), text_models, Settings(language="ja")).finish())
    assert (meeting.language, meeting.utterances, meeting.segments) == ("ja", [], [])


def resumed(text_models, events, audio):
    words = [word for event in events if isinstance(event, Words) for word in event.words]
    agent = Agent(fakes.speech_models(), text_models, Settings(language="en"))
    time, revised = agent.resume(Fold(events), words, lambda start, end: audio[round(start * RATE) : round(end * RATE)])
    later = [agent.hear(audio[first : first + RATE]) for first in range(round(time * RATE), len(audio), RATE)]
    return fold([*events, *revised, *(event for step in later for event in step), *agent.finish()])


@settings(max_examples=20)
@given(scripts, st.floats(0, 1), st.integers(0, 3))
def test_a_new_agent_goes_on_from_any_point_of_the_log(text_models, script, share, lost):
    audio, said = fakes.say(script)
    stages, agent = [], Agent(fakes.speech_models(), text_models, Settings(language="en"))
    for first in range(0, round(share * len(audio)), RATE // 2):
        stages += agent.stages(audio[first : first + RATE // 2], Supply.LIVE)
    meeting = resumed(text_models, [event for stage in stages[: len(stages) - lost] for event in stage], audio)
    assert " ".join(u.text for u in meeting.utterances).split() == fakes.spoken(len(said))
    assert [n for s in meeting.segments for n in range(s.first, s.last + 1)] == list(range(len(meeting.utterances)))


def test_voices_of_long_ago_keep_their_labels_after_an_interruption(text_models):
    early, _ = fakes.say([(0, 30, 1.5), (1, 30, 1.5), (2, 30, 1.5), *[(2, 30, 9)] * 6])
    audio = np.concatenate([early, fakes.say([(1, 30, 1.5), (3, 30, 1.5), (0, 30, 1.5)])[0]])
    events = Agent(fakes.speech_models(), text_models, Settings(language="en")).hear(early, Supply.STOPPED)
    speakers = [u.speaker for u in resumed(text_models, events, audio).utterances]
    assert speakers == ["S1", "S2", *["S3"] * 7, "S2", "S4", "S1"]
