"""Transcripts as people really have them."""

import os
from contextlib import suppress

import pytest
from giron.models.audio import Recording
from giron.models.errors import GironError
from giron.models.reading.files import read_transcript
from giron.models.training.labelled import read_labelled
from hypothesis import given, settings
from hypothesis import strategies as st
from media import tone, write_audio

TALK = [
    ("田中", "そうですね、10:30からです。"),
    ("Ann Lee", "My point is this: it costs 1 < 2."),
    ("田中", "なるほど①"),
]
TIMES = [(1.0, 2.5), (62.0, 64.25), (3723.0, 3724.0)]
STAMPS = [("00:00:01.000", "00:00:02.500"), ("00:01:02.000", "00:01:04.250"), ("01:02:03.000", "01:02:04.000")]


def each(pattern, between="\n"):
    rows = zip(TALK, STAMPS, ("0:01", "1:02", "1:02:03"), strict=True)
    return between.join(
        pattern.format(n=n, who=a, text=b, start=c, end=d, short=e) for n, ((a, b), (c, d), e) in enumerate(rows, 1)
    )


FORMS = {
    "zoom.vtt": "WEBVTT\n\n" + each("{n}\n{start} --> {end}\n{who}: {text}\n"),
    "teams.VTT": "WEBVTT\n\nNOTE made by a program\n\n"
    + each("a-b/{n}-0\n{start} --> {end} line:0\n<v {who}>{text}</v>\n").replace("1 <", "1 &lt;"),
    "plain.srt": each("{n}\n{start} --> {end}\n<i>{who}：</i>{text}", "\n\n\n").replace(".000", ",000"),
    "subtitles.txt": each("{start} --> {end}\n{who}: {text}\n"),
    "excel.csv": "討論の記録,,,\n,,,\nSPEAKER,Text,Start,End,Role\n" + each('{who},"{text}",{start},{end},teacher'),
    "table.tsv": "開始\t終了\t話者\t発言\n" + each("{start}\t{end}\t{who}\t{text}", "\n\n"),
    "table.txt": "Name\tText\n" + each("{who}\t{text}"),
    "typed.txt": "制服について\n日時：4月1日\nParticipants: 田中, Ann Lee\n\n" + each("{who}：{text}"),
    "wrapped.txt": each("{who}: {text}", "\n\n").replace("My point", "My\npoint"),
    "before.txt": each("[{short}] {who}: {text}"),
    "after.txt": each("{who} ({short}): {text}"),
    "above.txt": each("{who}  {short}\n{text}\n"),
    "alone.txt": each("{short}\n{who}: {text}"),
    "brackets.txt": each("【{who}】{text}"),
}


@pytest.mark.parametrize("name", FORMS)
def test_each_form_in_each_encoding_is_the_same_talk(tmp_path, name):
    for encoding, newline in (
        ("utf-8", "\n"),
        ("utf-8-sig", "\r\n"),
        ("utf-16", "\r\n"),
        ("cp932", "\r\n"),
        ("utf-8", "\r"),
    ):
        (path := tmp_path / name).write_bytes(FORMS[name].replace("\n", newline).encode(encoding))
        found = read_transcript(path, encoding="cp932" if encoding == "cp932" else None).utterances
        assert [(u.speaker, u.text) for u in found] == TALK
        assert [u.start for u in found] == [start if "1:02" in FORMS[name] else None for start, _ in TIMES]
        assert [u.end for u in found] == [end if "01:04" in FORMS[name] else None for _, end in TIMES]


def test_sentences_that_were_cut_for_the_screen_are_joined(tmp_path):
    cues = "a/7-0\n00:01.000 --> 00:02.000\n<v A>I think\nwe</v>\n\na/8-0\n00:01.500 --> 00:02.000\nYes."
    cues += "\n\na/7-1\n00:02.000 --> 00:03.000\n<v A>should.</v>"
    (tmp_path / "a.vtt").write_text(f"WEBVTT\n\n{cues}")
    found = [(u.speaker, u.text, u.end) for u in read_transcript(tmp_path / "a.vtt").utterances]
    assert found == [("A", "I think we should.", 3), ("Unknown", "Yes.", 2)]


def test_shift_jis_is_named_and_never_guessed(tmp_path):
    (tmp_path / "a.txt").write_bytes(FORMS["typed.txt"].encode("cp932"))
    with pytest.raises(GironError, match="cp932 for Shift-JIS"):
        read_transcript(tmp_path / "a.txt")


def test_training_data_may_be_utf_16(tmp_path):
    (tmp_path / "a.txt").write_bytes("話者\t発言\t役割\r\n田中\t賛成です\t主張\r\n".encode("utf-16"))
    assert [(u.text, u.role) for u in read_labelled([tmp_path / "a.txt"])[0].utterances] == [("賛成です", "statement")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "Just some prose.\nWith no names in it.", "names no speakers"),
        ("a.srt", "1\n00:00:01,000 --> 00:0x\nHello", "line 2"),
        ("a.vtt", "WEBVTT\n\n00:02.000 --> 00:01.000\nHello", "ends before it starts"),
        ("a.csv", "who,text\nA,Hello", "no column for speaker"),
        ("a.csv", "dialogue,speaker,text\n1,A,Hello\n2,A,Bye", "2 dialogues"),
        pytest.param("a.txt", "A: Hi\n" * 600_000, "limit of 100,000", id="long"),
        ("a.docx", "PK", "save it as plain text"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(GironError, match=cause):
        read_transcript(tmp_path / name)


@settings(max_examples=150 * int(os.environ.get("FUZZ", 1)))
@given(
    st.sampled_from(list(FORMS)),
    st.lists(
        st.tuples(
            st.integers(0, 300), st.integers(0, 9), st.binary(max_size=3) | st.text(':：\n<>-[]9",').map(str.encode)
        )
    ),
)
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, name, damage):
    content = FORMS[name].encode()
    for place, length, bytes_ in damage:
        content = content[:place] + bytes_ + content[place + length :]
    (path := tmp_path_factory.getbasetemp() / f"damaged-{name}").write_bytes(content)
    with suppress(GironError):
        assert all(
            u.speaker and u.text and (u.end is None or u.end >= (u.start or 0))
            for u in read_transcript(path).utterances
        )


@pytest.mark.parametrize(
    ("name", "playlist"),
    [
        ("a.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"),
        ("a.wav", "ffconcat version 1.0\nfile other.mp3\n"),
    ],
)
def test_a_playlist_opens_no_other_file(tmp_path, name, playlist):
    (tmp_path / name).write_text(playlist.format(write_audio(tmp_path / "other.mp3", tone(1), "mp3")))
    with pytest.raises(GironError), Recording(tmp_path / name) as recording:
        list(recording.blocks(1))
