import json

import pytest
from giron.models.errors import GironError
from giron.models.reading.files import read_meeting

ONE = [{"speaker": "田中", "text": "そうですね"}]


def read(tmp_path, document, encoding="utf-8"):
    path = tmp_path / "meeting.json"
    path.write_bytes(json.dumps(document, ensure_ascii=False).encode(encoding))
    return read_meeting(path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(tmp_path, encoding):
    assert read(tmp_path, {"utterances": ONE}, encoding).utterances[0].text == "そうですね"


def test_values_as_people_type_them(tmp_path):
    typed = {"speaker": 1, "text": "Red or blue", "start": "1.5", "role": "A/B Issue", "seat": 4}
    meeting = read(tmp_path, {"language": "EN-gb", "utterances": [typed], "segments": None})
    (utterance,) = meeting.utterances
    assert (meeting.language, utterance.speaker, utterance.start, utterance.role) == ("en", "1", 1.5, "ab_issue")
    assert utterance.model_dump()["seat"] == 4


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ({}, "utterances: Field required"),
        ([], "valid dictionary"),
        ({"utterances": [{"speaker": "A"}]}, r"utterances\[0\].text: Field required"),
        ({"utterances": [{**ONE[0], "start": 2, "end": 1}]}, "ends before it starts"),
        ({"utterances": [{**ONE[0], "start": float("nan")}]}, r"utterances\[0\].start"),
        ({"utterances": ONE, "format": 2}, "has format 2"),
        ({"utterances": ONE, "language": "fr"}, "language: .*'en' or 'ja'"),
        ({"utterances": ONE, "segments": [{"first": 0, "last": 1}]}, "numbered 0 to 0"),
        ({"utterances": ONE, "segments": [{"first": 0, "last": 0}] * 2}, "overlaps"),
    ],
)
def test_faults_are_named(tmp_path, document, cause):
    with pytest.raises(GironError, match=cause):
        read(tmp_path, document)


def test_another_encoding_is_refused_and_not_misread(tmp_path):
    with pytest.raises(GironError, match="save it as UTF-8"):
        read(tmp_path, {"utterances": ONE}, "shift_jis")
