"""Downloads of corpora and models, from a server on loopback."""

import hashlib
import os
import subprocess
import sys
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from giron.models.errors import GironError
from giron.models.training import downloads


@pytest.fixture
def address(tmp_path, monkeypatch):
    (tmp_path / "cache").mkdir()
    monkeypatch.setattr(downloads, "cached_assets_path", lambda *_: tmp_path / "cache")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_a_file_is_checked_and_fetched_once(address, tmp_path):
    (tmp_path / "corpus").write_bytes(b"words")
    with pytest.raises(GironError, match="not the file"):
        downloads.download(address + "corpus", "text/kept", "0" * 64)
    with pytest.raises(GironError, match="404"):
        downloads.download(address + "gone", "text/kept")
    downloads.download(address + "corpus", "text/kept", hashlib.sha256(b"words").hexdigest())
    assert downloads.download(address + "gone", "text/kept").read_bytes() == b"words"


def test_only_the_listed_voices_are_kept(address, tmp_path, monkeypatch):
    names = downloads.VOICES.read_text("utf-8").split()
    (tmp_path / "sound").write_bytes(b"flac")
    with tarfile.open(tmp_path / "all.tar.gz", "w:gz") as archive:
        for name in [*names, "1-2-3"]:
            archive.add(tmp_path / "sound", f"LibriSpeech/train-clean-100/1/2/{name}.flac")
    monkeypatch.setattr(downloads, "LIBRISPEECH", address + "all.tar.gz")
    assert sorted(path.stem for path in downloads.download_voices().iterdir()) == sorted(names)


def test_a_time_out_of_years_does_not_stop_a_model_s_download(address, tmp_path):
    years = dict.fromkeys(("HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"), "1500000000")
    ask = f"import giron.models, huggingface_hub as hub; hub.get_hf_file_metadata('{address}model')"
    (tmp_path / "model").write_bytes(b"weights")
    done = subprocess.run([sys.executable, "-c", ask], env=os.environ | years, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
