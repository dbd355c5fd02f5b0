"""Labelled data as people keep it."""

import csv
import io
import json
import re

import pytest
from giron.models.errors import GironError
from giron.models.training.labelled import read_labelled
from hypothesis import assume, given
from hypothesis import strategies as st

CLEAN = """\
dialogue,segment,speaker,start,end,text,role,level
d1,1,A,0.5,2,"Red, or blue?",ab_issue,high
d1,1,B,62,63.5,Blue.,statement,high
d1,2,B,70,71,None,other,low
d2,1,A,0,1,なぜですか。,open_issue,middle
"""
EXPECTED = [
    (
        [
            ("A", 0.5, 2, "Red, or blue?", "ab_issue"),
            ("B", 62, 63.5, "Blue.", "statement"),
            ("B", 70, 71, "None", "other"),
        ],
        [(0, 1, "high"), (2, 2, "low")],
    ),
    ([("A", 0, 1, "なぜですか。", "open_issue")], [(0, 0, "middle")]),
]
AS_TYPED = """\ufeffDebates, autumn term;;;;;;;;\r
;;;;;;;;\r
Dialogue ID; Segment ;SPEAKER;Start time;End time;Utterance;Unit label;Effectiveness;notes\r
d1;1;A;0,5;0:02;Red, or blue?;A/B issue;High;\r
;;B;1:02;00:01:03,500;Blue.;State;;check\r
;;;;;;;;\r
;2;ｂ;７０;71;None;Others;L;\r
d2;1;A;0;1;なぜですか。;OPEN;中;\r
"""


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("labelled")

    def reader(text, *mapping, name="talk.csv", saved="utf-8", **options):
        (folder / name).write_bytes(text.encode(saved))
        return read_labelled([folder / name], mapping, **options)

    return reader


def content(meetings):
    return [
        (
            [(u.speaker, u.start, u.end, u.text, u.role) for u in meeting.utterances],
            [(segment.first, segment.last, segment.effectiveness.level) for segment in meeting.segments],
        )
        for meeting in meetings
    ]


def test_a_table_as_typed_reads_like_a_clean_one(read):
    assert content(read(CLEAN)) == content(read(AS_TYPED)) == EXPECTED
    assert [meeting.name for meeting in read(AS_TYPED)] == ["d1", "d2"]


@pytest.mark.parametrize("written", ["1062.5", "1062,5", "1,062.5", "1.062,5", "1 062,5", "17:42.5", "0:17:42,500"])
def test_a_time_is_read_in_any_usual_spelling(read, written):
    assert read(f"speaker;text;start\nA;Hello;{written}")[0].utterances[0].start == 1062.5


def test_columns_are_mapped_and_the_encoding_named(read):
    text = CLEAN.replace("text", "内容").replace("level", "評価").replace("role", "text")
    assert content(read(text, "text=内容", "Level=評価", "role=text", saved="cp932", encoding="cp932")) == EXPECTED
    with pytest.raises(GironError, match="--encoding"):
        read(text, saved="cp932")


def test_a_table_from_pandas_keeps_its_segments_and_answers(read):
    table = "id,speaker,text,role,answers,segment,Score (1-5)\n1,A,Red?,YesNo,,1,4\n2,B,No.,statement,1.0,1.0,\n"
    (meeting,) = read(table)
    assert [(u.role, u.answers) for u in meeting.utterances] == [("yes_no_issue", None), ("statement", "1")]
    assert [(s.first, s.last, s.effectiveness.score) for s in meeting.segments] == [(0, 1, 4)]
    with pytest.raises(GironError, match="--column id="):
        read(table.replace("id,", "No,"))


def test_a_list_is_not_taken_for_text(read):
    with pytest.raises(GironError, match=r"line 1.*its text is a list"):
        read('{"speaker": "A", "text": ["Red", "blue"]}', name="rows.jsonl")


def test_json_lines_hold_utterances_meetings_or_rated_segments(read):
    rows = "\n\n".join(map(json.dumps, csv.DictReader(io.StringIO(CLEAN))))
    assert content(read(rows, name="rows.jsonl")) == EXPECTED
    assert content(read("\n".join(m.model_dump_json() for m in read(CLEAN)), name="meetings.jsonl")) == EXPECTED
    talk = [{"speaker": "A", "text": "Hm."}]
    rated = [{"utterances": talk, "effectiveness": 4}, {"utterances": talk, "effectiveness": "Low"}]
    found = read("\n".join(map(json.dumps, rated)), name="rated.jsonl")
    assert [(s.effectiveness.score, s.effectiveness.level) for m in found for s in m.segments] == [
        (4, "high"),
        (None, "low"),
    ]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("text", "words", "no column for text"),
        ("statement", "claim", "line 3.*claim is not one of"),
        ("statement,high", "statement,low", "line 3.*both high and low"),
        ("middle", "2", "line 5.*2 is not one of low"),
        ("segment", "part", "no segment"),
        ('"Red, or blue?"', "Red, or blue?", "line 2.*more cells"),
        ("Blue.", '"Blue.', "can't be read"),
        ("62,", '"1,062",', "thousands or decimals"),
        ("63.5", "6", "line 3.*ends before it starts"),
    ],
)
def test_a_fault_is_named_with_its_line(read, old, new, cause):
    with pytest.raises(GironError, match=cause):
        read(CLEAN.replace(old, new))


@given(
    st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0")).map(str.strip).filter(bool), min_size=1),
    st.sampled_from(",;\t"),
)
def test_any_text_comes_back_whole(read, texts, separator):
    assume(not any(re.match(r"'\s*[-=+@＝＋－＠]", text) for text in texts))  # That apostrophe guards a formula.
    table = io.StringIO()
    csv.writer(table, delimiter=separator).writerows([("speaker", "text"), *(("A", text) for text in texts)])
    assert [utterance.text for utterance in read(table.getvalue())[0].utterances] == [
        text.replace("\r\n", "\n") for text in texts
    ]


def test_generated_items_are_read_beside_files_in_another_encoding(tmp_path):
    (tmp_path / "own.csv").write_text("speaker,text\n田中,賛成です", "cp932")
    item = {"generated": {"id": "a"}, "utterances": [{"speaker": "A", "text": "反対です"}]}
    (tmp_path / "rewrites.jsonl").write_text(json.dumps(item, ensure_ascii=False), "utf-8")
    assert [m.utterances[0].text for m in read_labelled([tmp_path], (), "cp932")] == ["賛成です", "反対です"]
