import numpy as np
from giron.agent.quality import Monitor
from giron.agent.room import Room
from giron.agent.settings import Settings
from giron.agent.transcript import analyse_transcript
from giron.models.records import Meeting, Word
from media import script


def hear(monitor, first, count, confidence):
    words = (Word(text="a", start=time, end=time + 1, confidence=confidence) for time in range(first, first + count))
    return [warning for word in words if (warning := monitor.hear([word], 1, word.end))]


def test_a_warning_opens_with_poor_audio_and_closes_after_it():
    monitor = Monitor(Room())
    assert hear(monitor, 0, 100, 0.9) + hear(monitor, 100, 5, 0.1) + hear(monitor, 105, 95, 0.9) == []
    (opened,), (closed,) = hear(monitor, 200, 100, 0.3), hear(monitor, 300, 100, 0.9)
    assert opened.id == closed.id and opened.end is None and 300 < closed.end < 360


def test_speech_that_yields_no_words_is_poor_and_silence_is_not():
    assert Monitor(Room()).hear([], 0, 600) is None
    assert Monitor(Room()).hear([], 50, 50).code == "poor_audio"


def test_a_few_unsure_words_are_enough_where_noise_drowns_the_talk():
    for noise, warnings in ((-5, 1), (-30, 0)):
        talking, room = np.arange(1000) > 950, Room()
        room.bars(np.where(talking, 0, noise), talking)
        assert len(hear(Monitor(room), 0, 5, 0.4)) == warnings


def test_a_score_stays_withheld_when_the_meeting_is_analysed_again_unless_a_person_gave_it(text_models):
    said = script("en")["utterances"][:12]
    utterances = [{**u, "audibility": level} for level in (0.9, 0.3, 0.3) for u in said]
    segments = [{"first": first, "last": first + 11} for first in (0, 12, 24)]
    segments[2] |= {"effectiveness": {"level": "high"}, "corrected": ["effectiveness"]}
    clear, poor, corrected = analyse_transcript(
        Meeting(utterances=utterances, segments=segments), text_models, Settings()
    ).segments
    assert clear.effectiveness and clear.unscored is None
    assert (poor.effectiveness, poor.unscored) == (None, "poor_audio")
    assert (corrected.effectiveness.level, corrected.unscored) == ("high", None)
