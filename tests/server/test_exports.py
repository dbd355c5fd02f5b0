import csv
import io

import pytest
from giron.agent.figures import with_figures
from giron.models.errors import GironError
from giron.models.reading.files import read_transcript
from giron.models.records import Meeting, Speaker, Turn, Utterance, numbered
from giron.server.exports import export, formats
from hypothesis import given
from hypothesis import strategies as st
from pyannote.database.util import load_rttm


def meeting_of(*said, names=()):
    utterances = [
        Utterance(speaker=who, text=text, start=2 * n, end=2 * n + 1.5, role="statement")
        for n, (who, text) in enumerate(said)
    ]
    turns = [Turn(speaker=u.speaker, start=u.start, end=u.end) for u in utterances]
    segments, info = (
        [{"first": 0, "last": len(said) - 1, "title": said[0][1]}],
        [Speaker(id=a, name=b) for a, b in names],
    )
    return with_figures(numbered(Meeting(utterances=utterances, turns=turns, segments=segments, speaker_info=info)))


@given(
    st.lists(
        st.text("a田=+-@<>&\"',;: ", min_size=1).map(lambda text: " ".join(f"{text}x".split())), min_size=1, max_size=4
    )
)
def test_any_text_comes_back_from_the_formats_that_are_read(tmp_path_factory, texts):
    meeting = meeting_of(
        *(("S1", text) for text in texts if not text.startswith("'")), ("S1", "End."), names=[("S1", "田中 <A&B>")]
    )
    for suffix in ("csv", "vtt"):
        (path := tmp_path_factory.getbasetemp() / f"back.{suffix}").write_bytes(export(meeting, suffix))
        found = [(u.speaker, u.text, u.start, u.end) for u in read_transcript(path).utterances]
        assert found == [("田中 <A&B>", u.text, u.start, u.end) for u in meeting.utterances]


def test_text_stays_text(tmp_path):
    meeting = meeting_of(("S1", "<script>x</script> [a](b)\n\n# h"), ("S2", "=1+1"), names=[("S1", "@SUM(1) <img>")])
    for suffix in ("html", "md", "vtt", "srt"):
        assert b"<script" not in export(meeting, suffix) and b"<img" not in export(meeting, suffix)
    assert b"\n# h" not in export(meeting, "md") and b"[a](b)" not in export(meeting, "md")
    table = export(meeting, "csv")
    rows = list(csv.DictReader(io.StringIO(table.decode("utf-8-sig"), newline="")))
    assert table.startswith(b"\xef\xbb\xbf") and (rows[0]["speaker"], rows[1]["text"]) == ("'@SUM(1) <img>", "'=1+1")
    (tmp_path / "a.rttm").write_bytes(export(meeting, "rttm"))
    assert [turns.labels() for turns in load_rttm(tmp_path / "a.rttm").values()] == [["@SUM(1)_<img>", "S2"]]


@pytest.mark.parametrize("suffix", formats())
def test_pseudonyms_replace_names_wherever_they_stand(suffix):
    said = (
        ("Anna Lee", "I'm Anna, from Annandale."),
        ("S2", "田中です。林さん、森林の話です。"),
        ("林", "Ms Lee and Bob, too."),
    )
    meeting = meeting_of(*said, names=[("S2", "田中太郎")]).but(
        name="Anna's group", participants=["Bob Ray"], note="Anna"
    )
    text = export(meeting, suffix, pseudonyms=True).decode()
    assert not [name for name in ("Anna,", "Anna'", "Lee", "田中", "林さん", "Bob", '"Anna') if name in text]
    assert "Speaker" in text and (suffix == "rttm" or ("Annandale" in text and "森林" in text))


def test_subtitles_of_a_transcript_without_times_are_refused():
    with pytest.raises(GironError, match="need a time"):
        export(Meeting(utterances=[Utterance(speaker="A", text="Hello.")]), "vtt")
