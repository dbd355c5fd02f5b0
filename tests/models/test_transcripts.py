"""Transcripts as people really have them."""

import os
from contextlib import suppress

import pytest
from giron.models.audio import Recording
from giron.models.errors import GironError
from giron.models.reading.files import read_transcript
from giron.models.records import Meeting, Utterance, numbered
from giron.models.training.labelled import read_labelled
from giron.server.exports import export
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
    "brackets.txt": "【日時】4月1日\n" + each("【{who}】{text}"),
    "quoted.txt": each("{who}「{text}」").replace("Ann Lee「", "Ann Lee: ").replace(".」", "."),
    "square.srt": each("{n}\n{start} --> {end}\n[{who}] {text}\n"),
    "whisperx.srt": each("{n}\n{start} --> {end}\n[{who}]: {text}\n"),
    "whisper.txt": each("[{start} --> {end}] {who}: {text}"),
    "webex.vtt": "WEBVTT\n\n" + each('{n} "{who}" (10{n})\n{start} --> {end}\n{text}\n'),
    "teams-cues.txt": each("{start} --> {end}\n{who}\n{text}\n"),
    "teams.txt": "会議-20240401\n2024年4月1日 10:00\n\nAnn Lee started transcription\n\n"
    + each("{who}   {short}\n{text}\n")
    + "\nAnn Lee stopped transcription",
    "time-first.txt": each("{short} {who}\n{text}\n"),
    "after-colon.txt": each("{who}: [{short}] {text}"),
    "between.txt": each("{who}（{short}）{text}"),
    "numbered.txt": each("{n}. {who}: {text}"),
    "numbered-tabs.txt": each("{n}\t{who}\t{text}"),
    "minutes.txt": "第3回 グループ討論：制服\n開催場所：教室\nメンバー：田中、Ann\n"
    + each("・{who}：{text}", "\n議題：費用\n"),
    "minutes.md": "# Minutes: uniforms\n\n" + each("**{who}:** {text}", "\n\n## Next\n\n"),
    "table.md": "| Speaker | Text |\n|---|:---:|\n" + each("| {who} | {text} |"),
    "headings.csv": "話　者,発言内容,StartTime,終了時間（秒）\n" + each('{who}：,"{text}",{start},{end}'),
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


def cues(*texts):
    return "".join(f"{n + 1}\n00:00:0{n}.000 --> 00:00:0{n}.900\n{text}\n\n" for n, text in enumerate(texts))


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.vtt", cues("Ann's iPhone: Hi.", "たなかのiPad: はい"), "Ann's iPhone=Hi.|たなかのiPad=はい"),
        ("a.vtt", cues("A: Hi.", "A: So.", "Yes."), "A=Hi.|A=So.|Unknown=Yes."),
        ("a.srt", cues("- A: Hi.\n- B: Yes.", "A: We", "go.", "Now."), "A=Hi.|B=Yes.|A=We go.|A=Now."),
        ("a.srt", cues("答えは「はい」", "です。"), "Unknown=答えは「はい」です。"),
        (
            "a.vtt",
            cues("so<00:00.5><c> we</c>", "so we", "so we\ngo<00:02.5><c> on</c>"),
            "Unknown=so we|Unknown=go on",
        ),
        ("a.txt", "A: Two points.\nFirst: cost.\nB: cause --> effect", "A=Two points. First: cost.|B=cause --> effect"),
        (
            "a.txt",
            "田中：はい\n彼は「いいね」\n佐藤：彼「え」\n田中；うん",
            "田中=はい彼は「いいね」|佐藤=彼「え」|田中=うん",
        ),
        ("a.txt", "田中 花子：はい\n田中花子：ええ", "田中 花子=はい|田中 花子=ええ"),
        (
            "a.txt",
            "田中：はい。佐藤：ええ。理由：安い。田中：では。",
            "田中=はい。|佐藤=ええ。理由：安い。|田中=では。",
        ),
        (
            "a.txt",
            "A: Why? Dr. Lee: Cost. It is high. a: Yes.\nDr. Lee: So.",
            "A=Why?|Dr. Lee=Cost. It is high.|A=Yes.|Dr. Lee=So.",
        ),
        ("a.txt", "A: Two points. Cost: high.\nB: To quote A: no.", "A=Two points. Cost: high.|B=To quote A: no."),
        ("a.txt", "A: One. Cost: high. B: No.\nB: Never.", "A=One. Cost: high.|B=No.|B=Never."),
        ("a.txt", "S1:10 came\nS1:yes", "S1=10 came|S1=yes"),
        ("a.txt", "参加者：はい\n司会：では\n参加者：ええ", "参加者=はい|司会=では|参加者=ええ"),
        ("a.txt", "01 林：はい\n02 林：ええ\n01 林：では", "01 林=はい|02 林=ええ|01 林=では"),
        ("a.txt", "A   0:03\nHi.\nB   0:10\nWe meet at 10:30\nsharp.", "A=Hi.|B=We meet at 10:30 sharp."),
        ("a.txt", "A: Hi.\nIt ran for 00:32:10 in all.", "A=Hi. It ran for 00:32:10 in all."),
        ("a.txt", "9:02:11 From Ann Lee to Everyone:\n\tHi\n9:02:15 From Bo to Everyone:\n\tYo", "Ann Lee=Hi|Bo=Yo"),
        ("a.csv", "話者,発言\n田中,はい\n〃,ええ\n話者,発言", "田中=はい|田中=ええ"),
    ],
)
def test_each_speaker_gets_their_own_words(tmp_path, name, content, expected):
    (tmp_path / name).write_text(content, "utf-8")
    assert "|".join(f"{u.speaker}={u.text}" for u in read_transcript(tmp_path / name).utterances) == expected


@pytest.mark.parametrize(
    ("name", "content", "starts"),
    [
        ("zoom.txt", "[Ann Lee] 23:59:50\nHi.\n\n[田中] 00:00:05\nはい", [0, 15]),
        ("zoom.txt", "[Ann Lee] 10:02:15\nHi.", [0]),
        ("part.txt", "[1:05:00] A: Hi.", [3900]),
        ("excel.csv", "speaker,time,text\nA,23:50,Hi\nB,24:10:00,Yo\nA,1:02:00,So", [1430, 1450, 3720]),
        ("units.csv", "話者,時間,発言\nA,1分5秒,はい", [65]),
    ],
)
def test_times_count_from_the_meetings_start(tmp_path, name, content, starts):
    (tmp_path / name).write_text(content, "utf-8")
    assert [u.start for u in read_transcript(tmp_path / name).utterances] == starts


@pytest.mark.parametrize("suffix", ["csv", "vtt", "srt", "json"])
def test_an_export_is_read_back(tmp_path, suffix):
    said = [
        *TALK[::2],
        ("the teacher's aide", "First: cost"),
        ("Group 1", "10 came"),
        ("田中", "「はい」"),
        ("B", "-1"),
    ]
    spoken = [Utterance(speaker=who, text=text, start=n, end=n + 0.5) for n, (who, text) in enumerate(said)]
    (path := tmp_path / f"a.{suffix}").write_bytes(export(numbered(Meeting(utterances=spoken)), suffix))
    assert [u.but(id="") for u in read_transcript(path).utterances] == spoken


@pytest.mark.parametrize(
    ("name", "content", "run"),
    [("a.txt", "A: x\ny{}z", " "), ("a.vtt", cues("x{}"), "<v."), ("a.csv", "speaker,text,start\nA,x,{}-", "1")],
)
def test_a_long_run_of_one_mark_does_not_hang(tmp_path, name, content, run):
    """A pattern that went back over these would take minutes."""
    (tmp_path / name).write_text(content.format(run * 130_000))
    with suppress(GironError):
        read_transcript(tmp_path / name)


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
        ("a.txt", "1.0\t2.0\tA\tHello\n2.0\t3.0\tB\tBye", "add a first row"),
        ("a.csv", "speaker,text,text\nA,Hello,Bye", "two columns headed text"),
        ("a.csv", "speaker,text\nA,I think\nso\nB,No", "line 3.*fewer cells"),
        ("a.tsv", 'speaker\ttext\nA\t"Yes" she said', "line 2.*quotation mark"),
        ("a.csv", "speaker,text\nA,#NAME?", "line 2.*spreadsheet turned"),
        ("a.csv", "speaker,text\n,Hello", "line 2.*no speaker"),
        ("a.csv", "speaker,text,start\nA,Hello,00:00:01:12", "00:00:01:12 is not a time"),
        ("a.csv", "speaker,text,start\nA,Hello,59:58.0\nB,Bye,00:02.5", "line 3.*lost its hour"),
        ("a.tsv", "start\tend\tspeaker\ttext\n0\t2000\tA\tHello", "milliseconds"),
        pytest.param("a.txt", "A: Hi\n" * 600_000, "limit of 100,000", id="long"),
        pytest.param("a.txt", "A: Hi. " * 1_100_000, "limit of 100,000", id="wide"),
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
