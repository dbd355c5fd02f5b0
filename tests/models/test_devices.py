"""What is chosen on machines that these tests don't run on."""

import pytest
from giron.models import hub
from giron.models.whisper import loading

SMALL, LARGE = "openai/whisper-small", "openai/whisper-large-v3-turbo"


@pytest.mark.parametrize(
    ("cuda", "torch", "asked", "expected"),
    [
        (False, "cpu", None, (SMALL, "onnx")),
        (True, "cuda", None, (LARGE, "ctranslate2")),
        (False, "cuda", None, (LARGE, "transformers")),  # CUDA 13 alone
        (False, "mps", None, (SMALL, "transformers")),
        (True, "cuda", "onnx", (SMALL, "onnx")),
        (True, "cpu", "transformers", (SMALL, "transformers")),
    ],
)
def test_the_model_and_the_engine_suit_the_machine(monkeypatch, cuda, torch, asked, expected):
    monkeypatch.setattr(loading, "has_cuda", lambda: cuda)
    monkeypatch.setattr(loading, "torch_device", lambda: torch)
    assert loading.choose(None, asked) == expected


def test_the_hub_is_asked_once_for_an_optional_model_unless_told_to_ask_again(monkeypatch, tmp_path):
    asked = []

    def download(name, **_):
        asked.append(name)
        if len(asked) == 1:
            raise OSError("403")
        return tmp_path

    monkeypatch.setattr(hub, "snapshot_download", download)
    monkeypatch.setattr(hub, "cached_assets_path", lambda *_: tmp_path)
    answers = [hub.obtainable("a/b", ["c"], ask_again=again) for again in (False, False, True, False)]
    assert (answers, len(asked)) == ([False, False, True, True], 2)
