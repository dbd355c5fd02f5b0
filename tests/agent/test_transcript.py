"""The shipped text models on the samples' scripts, which they were not trained on."""

import pytest
from giron.agent.roles import Labeller
from giron.agent.segments import Segmenter
from giron.agent.settings import Settings
from giron.agent.transcript import analyse_transcript
from giron.models.records import QUESTIONS, ROLES, Meeting, Utterance
from hypothesis import given, settings
from hypothesis import strategies as st
from media import script


def bare(language):
    return Meeting(utterances=[Utterance(speaker=u["speaker"], text=u["text"]) for u in script(language)["utterances"]])


@pytest.mark.parametrize("language", ["en", "ja"])
def test_roles_topics_and_language_are_found(text_models, language):
    gold, found = Meeting(**script(language)), analyse_transcript(bare(language), text_models, Settings())
    assert found.language == language
    assert sum(a.role == b.role for a, b in zip(gold.utterances, found.utterances, strict=True)) > 45
    assert {utterance.role for utterance in found.utterances} == set(ROLES)
    assert 3 <= len(found.segments) <= 5
    assert all(min(abs(segment.first - other.first) for other in gold.segments) <= 3 for segment in found.segments)
    assert all(0 < len(segment.title) <= 50 for segment in found.segments)


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_strong_stretch_is_high_and_the_weak_one_low(text_models, language):
    _, strong, weak, _ = analyse_transcript(Meeting(**script(language)), text_models, Settings()).segments
    assert (strong.effectiveness.level, weak.effectiveness.level) == ("high", "low")


@settings(max_examples=8)
@given(st.integers(1, 40), st.sampled_from(["fine", "coarse"]))
def test_segments_do_not_depend_on_how_utterances_arrive(text_models, size, granularity):
    _, lines = Labeller(text_models).label(bare("en").utterances + bare("ja").utterances)
    segmenter = Segmenter(text_models, granularity)
    pieces = [segment for first in range(0, len(lines), size) for segment in segmenter.add(lines[first : first + size])]
    assert pieces + segmenter.add([], last=True) == Segmenter(text_models, granularity).add(lines, last=True)


@given(st.lists(st.text(max_size=60), max_size=25))
def test_any_text_is_kept_and_gets_a_role_and_a_segment(text_models, texts):
    found = analyse_transcript(
        Meeting(utterances=[Utterance(speaker="A", text=t) for t in texts]), text_models, Settings()
    )
    assert [utterance.text for utterance in found.utterances] == texts
    assert all(utterance.role in ROLES for utterance in found.utterances)
    assert sum(segment.last - segment.first + 1 for segment in found.segments) == len(texts)


def test_too_little_talk_has_no_score_however_often_it_is_repeated(text_models):
    found = analyse_transcript(
        Meeting(utterances=[Utterance(speaker="A", text="Yes, I agree.")] * 30), text_models, Settings()
    )
    assert {segment.effectiveness for segment in found.segments} == {None}


@pytest.mark.parametrize(
    "texts",
    [
        [
            "Should uniforms be free?",
            "Yes, I think the school should pay.",
            "Who would wash them?",
            "Anyway, I'm late.",
        ],
        [
            "制服は無料にすべきですか。",
            "はい、学校が払うべきだと思います。",
            "誰が洗うんですか。",
            "あ、ペン落とした。",
        ],
    ],
)
def test_an_answer_is_linked_to_its_question_and_the_other_question_stays_open(text_models, texts):
    given = [Utterance(speaker=speaker, text=text) for speaker, text in zip("ABCC", texts, strict=True)]
    found = analyse_transcript(Meeting(utterances=given), text_models, Settings()).utterances
    assert [(u.answers, u.answered) for u in found] == [(None, True), ("u1", None), (None, False), (None, None)]


@pytest.mark.parametrize("language", ["en", "ja"])
def test_links_run_back_to_questions_and_survive_a_second_analysis(text_models, language):
    found = analyse_transcript(bare(language), text_models, Settings())
    earlier = {}
    for utterance in found.utterances:
        assert utterance.answers is None or earlier[utterance.answers].answered
        assert (utterance.answered is not None) == (utterance.role in QUESTIONS)
        earlier[utterance.id] = utterance
    assert analyse_transcript(Meeting(**found.model_dump()), text_models, Settings()) == found


def test_a_corrected_link_follows_its_question_when_ids_are_made_anew(text_models):
    given = bare("en").model_dump()
    given["utterances"][6].update(id="mine", role="open_issue", corrected=["role"])
    given["utterances"][40].update(answers="mine", corrected=["answers"])
    found = analyse_transcript(Meeting(**given), text_models, Settings()).utterances
    assert found[40].answers == found[6].id == "u7" and found[6].answered


def test_only_corrections_are_kept(text_models):
    given = script("en")
    given["utterances"][1].update(role="other", corrected=["role"])
    given["utterances"][6].update(role="other")
    given["segments"][1].update(effectiveness={"score": 1, "level": "low"}, corrected=["effectiveness"])
    given["segments"][3].update(effectiveness={"score": 1, "level": "low"})
    found = analyse_transcript(Meeting(**given), text_models, Settings())
    assert (found.utterances[1].role, found.utterances[6].role) == ("other", "yes_no_issue")
    assert (found.segments[1].effectiveness.level, found.segments[3].effectiveness.level) == ("low", "high")
