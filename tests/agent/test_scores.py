"""What the shipped effectiveness model must do, on talk that it was not trained on."""

import pytest
from giron.agent.settings import Settings
from giron.agent.transcript import analyse_transcript
from giron.models.records import DIMENSIONS, Meeting, Segment, Utterance
from hypothesis import given, settings
from hypothesis import strategies as st
from media import script

PADDING = {
    "en": [
        "Yeah.",
        "Mm-hmm, right.",
        "Well, I mean, you know, that's a really good point, I think.",
        "I totally agree.",
    ],
    "ja": ["うん。", "なるほど。", "まあ、なんか、そういう感じだと思います。", "確かに、本当にそうですよね。"],
}
INTRODUCTIONS = [
    [
        "Hi everyone, I'm Dana, second year, studying biology.",
        "Hello, my name is Felix and I do law. Nice to meet you all.",
        "I'm Noor. Shall we sort out who does what?",
        "I can keep the time. Felix, would you take notes?",
        "Sure. Then Noor leads and presents at the end.",
    ],
    [
        "はじめまして、経済学部二年の森です。よろしくお願いします。",
        "工学部の小川と申します。よろしくお願いします。",
        "文学部の原です。先に役割を決めましょうか。",
        "じゃあ私がタイムキーパーをやります。",
        "では書記をやりますね。原さん、司会をお願いできますか。",
    ],
]


def stretch(language, number):
    meeting = script(language)
    segment = meeting["segments"][number]
    return [(u["speaker"], u["text"]) for u in meeting["utterances"][segment["first"] : segment["last"] + 1]]


def scored(models, talk):
    utterances = [Utterance(speaker=speaker, text=text) for speaker, text in talk]
    meeting = Meeting(utterances=utterances, segments=[Segment(first=0, last=len(talk) - 1)])
    return analyse_transcript(meeting, models, Settings()).segments[0]


@settings(max_examples=16)
@given(st.sampled_from(["en", "ja"]), st.integers(0, 3), st.integers(1, 5), st.randoms(use_true_random=True))
def test_repeating_or_padding_does_not_raise_the_score(text_models, language, number, times, random):
    talk = stretch(language, number)
    padded = talk * times
    for text in random.choices(PADDING[language], k=20):
        padded.insert(random.randrange(len(padded)), (random.choice(talk)[0], text))
    before, after = (scored(text_models, choice).effectiveness.score for choice in (talk, padded))
    assert after <= before + 0.03  # The encoder's rounding depends on a text's batch.


@pytest.mark.parametrize("language", ["en", "ja"])
def test_saying_each_sentence_twice_does_not_raise_the_score(text_models, language):
    for talk in (stretch(language, number) for number in range(4)):
        doubled = [(speaker, f"{text} {text}") for speaker, text in talk]
        assert scored(text_models, doubled).effectiveness.score <= scored(text_models, talk).effectiveness.score + 0.03


@pytest.mark.parametrize("texts", INTRODUCTIONS)
def test_introductions_and_handing_out_roles_are_not_scored(text_models, texts):
    segment = scored(text_models, list(zip("ABCAB", texts, strict=True)))
    assert (segment.effectiveness, segment.unscored) == (None, "preliminaries")


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_rubric_follows_the_talk(text_models, language):
    strong, weak = (scored(text_models, stretch(language, number)).effectiveness for number in (1, 2))
    assert strong.reasonableness > weak.reasonableness + 1
    assert tuple(strong.dimensions) == DIMENSIONS
    assert all(strong.dimensions[name] > weak.dimensions[name] for name in ("credibility", "clarity", "arrangement"))
    assert 0.5 < strong.confidence <= 1


def test_evidence_is_what_the_score_would_lose(text_models):
    talk = stretch("en", 0)
    rating = scored(text_models, talk).effectiveness
    assert len(rating.evidence) == 3
    for evidence in rating.evidence:
        index = int(evidence.utterance[1:]) - 1
        without = scored(text_models, talk[:index] + talk[index + 1 :]).effectiveness
        assert rating.score - without.score == pytest.approx(evidence.effect, abs=0.04)


def test_much_talk_that_names_nothing_gets_the_lowest_score(text_models):
    texts = [f"Well, I {verb} it is kind of that thing, you know." for verb in ("think", "guess", "mean", "suppose")]
    assert scored(text_models, list(zip("ABAB", texts, strict=True))).effectiveness.score == 1
