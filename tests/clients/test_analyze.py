"""`giron analyze`, with real models."""

import json
import shutil
import wave

import numpy as np
import pytest
from giron.models.audio import RATE, read_audio, to_pcm
from giron.models.folder import SHIPPED, Weights, load_weights, save_weights
from giron.models.records import ROLES
from media import SAMPLES, opening, script, silence, tone, utterance, write_audio, write_silent_video
from scoring import character_error, diarization_error, word_error

pytestmark = pytest.mark.real


def load(path):
    return json.loads(path.read_bytes())


def sentence(done):
    """The one line of a refusal."""
    assert done.returncode == 1
    (line,) = done.stderr.strip().splitlines()
    return line


@pytest.mark.parametrize(("language", "error", "limit"), [("en", word_error, 0.1), ("ja", character_error, 0.15)])
def test_a_sample_from_sound_to_scores(giron, tmp_path, language, error, limit):
    assert giron("analyze", SAMPLES / f"{language}.opus", "--out", tmp_path).returncode == 0
    meeting = load(tmp_path / f"{language}.json")
    said = script(language)["utterances"]
    assert (meeting["format"], meeting["language"], len({turn["speaker"] for turn in meeting["turns"]})) == (
        1,
        language,
        4,
    )
    assert error(*(" ".join(u["text"] for u in side) for side in (said, meeting["utterances"]))) <= limit
    assert diarization_error(said, meeting["turns"])["confusion"] <= 0.05
    assert "warnings" not in meeting
    assert {u["role"] for u in meeting["utterances"]} == set(ROLES)
    assert len(meeting["segments"]) >= 3 and all(segment["title"] for segment in meeting["segments"])
    assert {"low", "high"} <= {s["effectiveness"]["level"] for s in meeting["segments"] if s["effectiveness"]}

    # Its own result is an input too.
    assert giron("analyze", tmp_path / f"{language}.json", "--out", tmp_path / "again").returncode == 0
    again = load(tmp_path / "again" / f"{language}.json")
    assert [u["text"] for u in again["utterances"]] == [u["text"] for u in meeting["utterances"]]
    assert [(s["first"], s["last"]) for s in again["segments"]] == [
        (s["first"], s["last"]) for s in meeting["segments"]
    ]
    assert again["turns"] == meeting["turns"]


def test_noise_yields_no_words_and_quiet_speech_after_it_keeps_its_time(giron, tmp_path):
    random = np.random.default_rng(0)
    typing = random.normal(0, 0.1, 20 * RATE) * np.convolve(random.random(20 * RATE) < 4e-4, np.hanning(160), "same")
    speech, text = opening("en", 3)
    parts = [np.zeros(20 * RATE), tone(20, 50) / 5, random.normal(0, 0.02, 20 * RATE), typing, np.zeros(20 * RATE)]
    write_audio(tmp_path / "noise.wav", np.concatenate([*parts, speech / 20]))
    write_audio(tmp_path / "blip.wav", tone(0.01))
    assert giron("analyze", tmp_path / "noise.wav", tmp_path / "blip.wav", "--out", tmp_path).returncode == 0
    utterances = load(tmp_path / "noise.json")["utterances"]
    assert word_error(text, " ".join(u["text"] for u in utterances)) <= 0.1
    assert utterances[0]["start"] == pytest.approx(100 + script("en")["utterances"][0]["start"], abs=0.4)
    assert load(tmp_path / "blip.json")["utterances"] == []


def test_one_voice_whose_level_changes_stays_one_speaker(giron, tmp_path):
    audio = read_audio(SAMPLES / "en.opus")
    said = [u for u in script("en")["utterances"] if u["speaker"] == "B"][:8]
    pieces = [audio[round(u["start"] * RATE) : round((u["end"] + 0.3) * RATE)] for u in said]
    write_audio(tmp_path / "one.flac", np.concatenate([*pieces[:4], *(piece / 8 for piece in pieces[4:])]), "flac")
    assert giron("analyze", tmp_path / "one.flac", "--out", tmp_path, "--language", "en").returncode == 0
    meeting = load(tmp_path / "one.json")
    assert {turn["speaker"] for turn in meeting["turns"]} == {"S1"}
    assert word_error(*(" ".join(u["text"] for u in side) for side in (said, meeting["utterances"]))) <= 0.15


def test_each_bad_file_is_named_and_the_good_one_is_still_analysed(giron, tmp_path):
    (tmp_path / "empty.wav").touch()
    (tmp_path / "corrupt.mp3").write_bytes(np.random.default_rng(0).bytes(5000))
    (tmp_path / "cut.json").write_text('{"utterances": [')
    (tmp_path / "folder").mkdir()
    write_silent_video(tmp_path / "video.mp4")
    causes = {
        "missing.wav": "does not exist",
        "empty.wav": "is empty",
        "corrupt.mp3": "damaged",
        "cut.json": "not valid JSON",
        "folder": "is a folder",
        "video.mp4": "no audio track",
    }
    done = giron(
        "analyze", *(tmp_path / name for name in causes), SAMPLES / "ja.script.json", "--out", tmp_path / "out"
    )
    assert done.returncode == 1
    for line, (name, cause) in zip(done.stderr.splitlines(), causes.items(), strict=True):
        assert name in line and cause in line
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["ja.script.json"]


def test_nothing_of_the_user_s_is_overwritten(giron, tmp_path):
    corrected = {"utterances": [{"speaker": "A", "text": "Yes.", "role": "other", "corrected": ["role"]}]}
    (tmp_path / "talk.json").write_text(json.dumps(corrected))
    recording = write_audio(tmp_path / "talk.wav", tone(1))
    assert "overwrite the input" in sentence(giron("analyze", tmp_path / "talk.json", "--out", tmp_path))
    assert "corrections" in sentence(giron("analyze", recording, "--out", tmp_path))
    assert "both be written" in sentence(giron("analyze", recording, tmp_path / "TALK.json", "--out", tmp_path / "out"))
    assert load(tmp_path / "talk.json") == corrected
    (tmp_path / "talk.json").write_text('{"notes": "mine"}')
    assert "not a result of Giron" in sentence(giron("analyze", recording, "--out", tmp_path))


def test_a_model_that_cannot_be_had_is_named(giron, tmp_path):
    arguments = "analyze", SAMPLES / "en.opus", "--out", tmp_path
    done = giron(*arguments, HF_HOME=str(tmp_path / "cache"), HF_HUB_OFFLINE="1")
    assert done.returncode == 1 and "could not be downloaded" in done.stderr.splitlines()[-1]
    assert "not a model folder" in sentence(giron(*arguments, "--models", tmp_path))


def test_cached_models_need_no_network(giron, tmp_path, text_models):
    for _ in ("first run", "replacing its result"):
        assert giron("analyze", SAMPLES / "en.script.json", "--out", tmp_path, HF_HUB_OFFLINE="1").returncode == 0


def test_a_folder_of_transcripts_is_exported_and_no_edited_file_is_lost(giron, tmp_path):
    (folder := tmp_path / "授業 1").mkdir()
    said = script("ja")["utterances"][:12]
    (folder / "1 班.txt").write_text("\r\n".join(f"{u['speaker']}さん：{u['text']}" for u in said), "utf-16")
    command = ("analyze", folder, "--out", tmp_path / "out", "--format", "html,md", "--format", "CSV")
    assert giron(*command).returncode == 0
    assert [u["text"] for u in json.loads((tmp_path / "out" / "1 班.json").read_bytes())["utterances"]] == [
        u["text"] for u in said
    ]
    assert said[2]["text"] in (tmp_path / "out" / "1 班.html").read_text("utf-8")
    assert "skipped: 1 of 1" in giron(*command).stderr
    (tmp_path / "out" / "1 班.md").write_text("My own notes.")
    assert "not as Giron left it" in giron(*command, "--pseudonyms").stderr


def test_zooms_tracks_make_one_meeting_with_names(giron, tmp_path):
    """Both speak at once at the end. One has a telephone's rate, and the other a silent channel."""
    (first, one), (second, other) = utterance("en", 2), utterance("en", 3)
    (folder := tmp_path / "Audio Record").mkdir()
    write_audio(folder / "audio田中11234567890.wav", np.concatenate([first, silence(1), first]), "pcm_mulaw", 8000)
    later = np.concatenate([silence(len(first) / RATE + 1.5), second])
    with wave.open(str(folder / "audioAnnLee21234567890.wav"), "wb") as stereo:
        stereo.setparams((2, 2, RATE, 0, "NONE", ""))
        stereo.writeframes(to_pcm(np.stack([0 * later, later], axis=1).ravel()))
    assert giron("analyze", folder, "--tracks", "--out", tmp_path).returncode == 0
    found = json.loads((tmp_path / "Audio Record.json").read_bytes())["utterances"]
    for name, text in (("田中", f"{one} {one}"), ("AnnLee", other)):
        assert word_error(text, " ".join(u["text"] for u in found if u["speaker"] == name)) <= 0.15


def test_a_folder_is_done_again_once_its_models_are_retrained(giron, tmp_path):
    models = shutil.copytree(SHIPPED, tmp_path / "models")
    (folder := tmp_path / "in").mkdir()
    (folder / "talk.txt").write_text("Aki: Shall we begin?\nBen: Yes, with the budget.")
    command = ("analyze", folder, "--out", tmp_path / "out", "--models", models)
    assert giron(*command).stdout and not giron(*command).stdout
    roles = load_weights(models, "roles")
    save_weights(models, "roles", Weights({name: 2 * array for name, array in roles.arrays.items()}, roles.settings))
    assert "talk.json" in giron(*command).stdout
