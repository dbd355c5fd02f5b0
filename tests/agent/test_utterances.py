import math

import pytest
from giron.agent.utterances import Cutter
from giron.models.records import Word


def words(text):
    """Each word takes 0.4 s, and `_` is a pause of 1.2 s."""
    clock, found = 0.0, []
    for part in text.split():
        if part != "_":
            found.append(Word(text=part, start=clock, end=clock + 0.4))
        clock += 1.2 if part == "_" else 0.4
    return found


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "Rubber or plastic? Rubber.", ["Rubber or plastic?", "Rubber."]),
        ("en", "Ask Dr. Lee at 3 p.m. today.", ["Ask Dr. Lee at 3 p.m. today."]),
        ("en", "It is... fine _ and then", ["It is... fine", "and then"]),
        ("ja", "賛成です。 なぜですか?", ["賛成です。", "なぜですか?"]),
        (
            "ja",
            "私は 賛成です 田中さんは どう 思いますか それで いいよね はい",
            ["私は賛成です", "田中さんはどう思いますか", "それでいいよね", "はい"],
        ),
        ("ja", "それでね 高いですが 必要だと 思います", ["それでね高いですが必要だと思います"]),
        ("ja", "続けるか どうかも 決めます", ["続けるかどうかも決めます"]),
        ("ja", "Google Meetで 話す", ["Google Meetで話す"]),
    ],
)
def test_cuts(language, text, expected):
    cut = Cutter(lambda *_: "S1").cut(words(text), language, now=0, settled=math.inf)
    assert [utterance.text for utterance in cut] == expected


def test_an_unfinished_sentence_waits_for_its_end():
    cutter, said = Cutter(lambda *_: "S1"), words("I think so.")
    assert cutter.cut(said[:2], "en", now=1.6, settled=0.8) == []
    assert [u.text for u in cutter.cut(said[2:], "en", now=2.0, settled=1.2)] == ["I think so."]


def test_one_stray_speaker_label_does_not_cut_a_sentence():
    cutter = Cutter(lambda start, end: "S2" if 1.5 < start < 1.9 else "S1")
    assert len(cutter.cut(words("a b c d e f g h i."), "en", now=0, settled=math.inf)) == 1
