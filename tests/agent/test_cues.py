"""Cues and introductions, on transcripts with the real text models."""

from itertools import cycle, pairwise

import pytest
from giron.agent.introductions import Introductions
from giron.agent.settings import Settings
from giron.agent.transcript import analyse_transcript
from giron.models.records import Meeting, Speaker, Utterance
from media import script

REMARKS = [
    "The library should stay open until nine because people work in the day.",
    "Students also need a quiet place for reading before their exams.",
    "Longer opening hours would need two more librarians on the desk.",
    "Volunteers could lend books in the evening at little cost.",
]
FOOD = [
    "I had a huge bowl of noodles with pork for lunch yesterday.",
    "My sister bakes chocolate cake with cream every single weekend.",
]


def cues(models, lines, info=(), segments=(), **settings):
    """Each line takes five seconds."""
    said = [Utterance(speaker=who, text=text, start=5 * n, end=5 * n + 4.5) for n, (who, text) in enumerate(lines)]
    found = analyse_transcript(
        Meeting(utterances=said, speaker_info=info, segments=segments), models, Settings(**settings)
    )
    assert all(later.time - earlier.time >= 60 for earlier, later in pairwise(found.cues))
    texts = {u.id: u.text for u in found.utterances}
    return {cue.kind: (cue.speaker, [texts[key] for key in cue.utterances]) for cue in reversed(found.cues)}


def talk(speakers, count, remarks=REMARKS):
    return list(zip(cycle(speakers), (remarks * count)[:count]))


def test_one_who_holds_the_floor_is_named_unless_left_out(text_models):
    lines = talk("AB", 2) + talk("A", 20)
    assert cues(text_models, lines)["floor"][0] == "A"
    assert "floor" not in cues(text_models, lines, [Speaker(id="A", excluded=True)])


def test_someone_long_silent(text_models):
    assert cues(text_models, talk("ABC", 3) + talk("AB", 55))["silent"] == ("C", [REMARKS[2]])


def test_a_question_hangs_only_if_nobody_takes_it_up(text_models):
    question = ("C", "How would we pay for the extra librarians?")
    assert cues(text_models, [*talk("AB", 2), question, *talk("AB", 6, ["What did you eat?"])])["hanging"][1] == [
        question[1]
    ]
    assert "hanging" not in cues(
        text_models, [question, ("A", "We could pay them from the town's budget."), *talk("AB", 6, FOOD)]
    )


def test_talk_far_from_the_theme(text_models):
    theme = "Should the town library stay open later?"
    assert set(cues(text_models, talk("AB", 16) + talk("AB", 26, FOOD), theme=theme)["off_theme"][1]) <= set(FOOD)
    assert "off_theme" not in cues(text_models, talk("AB", 42), theme=theme)


def test_time_runs_out_only_without_a_conclusion(text_models):
    assert "time" in cues(text_models, talk("AB", 34), minutes=3)
    assert "time" not in cues(
        text_models, [*talk("AB", 20), ("A", "So we have decided to open until nine."), *talk("AB", 12)], minutes=3
    )


@pytest.mark.parametrize(("level", "kind"), [("low", "stalled"), ("high", "conclusion")])
def test_a_segments_level_gives_its_cue(text_models, level, kind):
    rated = {"first": 0, "last": 14, "effectiveness": {"level": level}, "corrected": ["effectiveness"]}
    assert list(
        cues(text_models, [*talk("AB", 14), ("A", "So we have decided to open until nine.")], segments=[rated])
    ) == [kind]


@pytest.mark.parametrize("language", ["en", "ja"])
def test_an_even_discussion_gets_no_cue_about_people(text_models, language):
    found = analyse_transcript(Meeting(utterances=script(language)["utterances"]), text_models, Settings())
    assert not {cue.kind for cue in found.cues} & {"floor", "silent", "off_theme", "time"}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Hi, I'm Anna and I study law.", "Anna Lee"),
        ("My name is Bob Ray.", "Bob Ray"),
        ("I'm Bob.", None),  # There are two.
        ("I'm not sure, Anna.", None),
        ("はい、田中です。よろしくお願いします。", "田中花子"),
        ("サトウと申します。", "佐藤 健"),
        ("次は田中さんです。", None),
        ("田中ですか?", None),
    ],
)
def test_an_introduction_names_a_voice_and_follows_its_revision(text, name):
    introductions = Introductions(["Anna Lee", "Bob Ray", "Bob Kim", "田中花子", "佐藤 健"])
    said = Utterance(id="u1", speaker="S1", text=text)
    assert [(s.id, s.name) for s in introductions.hear([said])] == [("S1", name)] * bool(name)
    assert [(s.id, s.name) for s in introductions.hear([said.but(speaker="S2")])] == [
        ("S1", None),
        ("S2", name),
    ] * bool(name)
