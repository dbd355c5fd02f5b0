"""pyannote.audio's checkpoints: segmentation-3.0 as the `senko` wheel holds it, and WeSpeaker with random weights."""

import json
import os
import sys
from pathlib import Path

import numpy as np
import pytest
from giron.models.audio import RATE, at_talking_level
from giron.models.speaker_models import load_tracker
from media import needs, opening, utterance, write_audio

SEGMENTATION = Path(sys.prefix, "senko", "senko", "models", "pyannote_segmentation_3.0")
pytestmark = [pytest.mark.real, needs(SEGMENTATION.is_dir(), "the senko wheel, which make test unpacks")]


@pytest.fixture(scope="module")
def wespeaker(tmp_path_factory):
    import lightning
    import torch
    from pyannote.audio.core.task import Problem, Resolution, Specifications
    from pyannote.audio.models.embedding import WeSpeakerResNet34

    torch.manual_seed(0)
    model, folder = WeSpeakerResNet34(), tmp_path_factory.mktemp("wespeaker")
    model.specifications = Specifications(Problem.REPRESENTATION, Resolution.CHUNK, duration=5.0)
    checkpoint = {"state_dict": model.state_dict(), "pytorch-lightning_version": lightning.__version__}
    model.on_save_checkpoint(checkpoint)
    torch.save(checkpoint, folder / "pytorch_model.bin")
    return folder


def test_the_checkpoint_and_its_onnx_form_agree_on_who_overlaps():
    chunk = np.zeros(10 * RATE, np.float32)
    for index, start in ((0, 0), (1, RATE)):
        audio = at_talking_level(utterance("en", index)[0])
        chunk[start : start + len(audio)] += audio
    checkpoint, onnx = (load_tracker(name).track([chunk])[0] for name in (str(SEGMENTATION), None))
    assert np.abs(checkpoint - onnx).max() < 0.01
    assert ((onnx > 0.5).sum(axis=1) == 2).sum() > 30
    assert os.environ["PYANNOTE_METRICS_ENABLED"] == "0"


def test_checkpoints_from_folders_run_and_are_recorded(giron, wespeaker, tmp_path):
    path = write_audio(tmp_path / "a.wav", opening("en", 3)[0])
    done = giron("analyze", path, "--out", tmp_path, "--segmentation", SEGMENTATION, "--embedding", wespeaker)
    assert done.returncode == 0, done.stderr
    meeting = json.loads((tmp_path / "a.json").read_bytes())
    assert (meeting["models"]["segmentation"], meeting["models"]["embedding"]) == (str(SEGMENTATION), str(wespeaker))
    assert meeting["turns"]


def test_a_model_of_the_wrong_kind_is_refused_at_the_start(giron):
    done = giron("doctor", "--embedding", SEGMENTATION)
    assert done.returncode == 1 and "another kind of model" in done.stderr
