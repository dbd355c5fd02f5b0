import json
import shutil

import numpy as np
import pytest
from giron.agent.settings import Settings
from giron.agent.transcript import analyse_transcript
from giron.models.audio import RATE, read_audio
from giron.models.bundle import TextModels
from giron.models.folder import FORMAT, SHIPPED, Weights, load_weights, save_weights
from giron.models.linear import BUCKETS
from giron.models.records import Meeting
from giron.models.text import ENCODER
from giron.models.voices import BACKBONE, VoiceEmbedder
from media import ROOT, SAMPLES, script


def linear(dense, bias, **settings):
    sizes = {"terms": BUCKETS, "dense": dense}
    return Weights(
        {name: np.zeros((size, len(bias))) for name, size in sizes.items()} | {"bias": np.array(bias)}, settings
    )


def test_a_folder_of_version_0_1_is_read_with_its_own_weights(tmp_path):
    save_weights(tmp_path, "roles", linear(384, [0, 1, 0, 0, 0, 0], encoder=ENCODER))
    save_weights(tmp_path, "effectiveness", linear(400, [3.7], thresholds=[2.5, 3.5]))
    for level in ("fine", "coarse"):
        save_weights(tmp_path, f"topics-{level}", linear(1224, [0], threshold=-1, patience=0))
    found = analyse_transcript(Meeting(utterances=script("en")["utterances"]), TextModels.load(tmp_path), Settings())
    assert {utterance.role for utterance in found.utterances} == {"weak_statement"}
    assert [segment.first for segment in found.segments][:3] == [0, 7, 14]
    assert found.segments[0].effectiveness.model_dump() == {"score": 3.7, "level": "high"}


def test_voices_of_version_0_1_need_no_network():
    arrays = {"mean": np.zeros(1024, np.float32), "projection": np.eye(1024, 8, dtype=np.float32)}
    vectors = VoiceEmbedder(Weights(arrays, {"backbone": BACKBONE})).embed(
        [read_audio(SAMPLES / "en.opus")[: 2 * RATE]]
    )
    assert vectors.shape == (1, 8) and np.isclose(np.linalg.norm(vectors), 1)


def test_the_shipped_weights_are_small_and_say_what_they_learned_from():
    files = list(SHIPPED.glob("*.safetensors"))
    assert sum(file.stat().st_size for file in files) < 25e6
    assert all(load_weights(SHIPPED, file.stem).settings["data"] for file in files if file.stem != "voices")


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_stored_folder_of_each_format_gives_what_its_own_giron_did(tmp_path, version):
    """Its weights are rounded, to keep it small."""
    shutil.unpack_archive(ROOT / "tests" / "formats" / f"models-{version}.zip", tmp_path)
    expected = json.loads((tmp_path / "expected.json").read_bytes())
    found = analyse_transcript(Meeting(**script("en")), TextModels.load(tmp_path), Settings())
    assert np.mean([u.role == role for u, role in zip(found.utterances, expected["roles"], strict=True)]) > 0.95
    assert [s.effectiveness and s.effectiveness.score for s in found.segments] == pytest.approx(
        expected["scores"], abs=0.1
    )
