"""Fetches the public corpora from their homes, once, for those who have no copy."""

import hashlib
import logging
import shutil
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from typing import BinaryIO
from urllib.request import urlopen

from huggingface_hub import cached_assets_path

from ..errors import GironError

log = logging.getLogger(__name__)

AMI = "https://groups.inf.ed.ac.uk/ami/AMICorpusAnnotations/ami_public_manual_1.6.2.zip"
AMI_SHA256 = "b56e5babb2496b8795deeeda7e71178d7fbc9963f94276cf2a3f4b56ebbc9f9d"
TRANSLATION = "https://raw.githubusercontent.com/tsuruoka-lab/AMI-Meeting-Parallel-Corpus/HEAD/dev.json"
QMSUM = "https://raw.githubusercontent.com/Yale-LILY/QMSum/83d7768c1f2b4dfeb091385d3dc7e239b8e5bb7e/data/"
LIVEDOOR = "https://www.rondhuit.com/download/ldcc-20140209.tar.gz"
LIBRISPEECH = "https://www.openslr.org/resources/12/train-clean-100.tar.gz"
VOICES = Path(__file__).with_name("voices.txt")  # the utterances of it that are used


def download(url: str, name: str, sha256: str | None = None) -> Path:
    target = cached_assets_path("giron", "corpora") / name
    if not target.exists():
        with _opened(url) as response:
            content = response.read()
        if sha256 and hashlib.sha256(content).hexdigest() != sha256:
            raise GironError(f"{url} is not the file that Giron expects; give a copy of the corpus instead.")
        target.parent.mkdir(parents=True, exist_ok=True)
        (partial := target.with_suffix(".partial")).write_bytes(content)
        partial.replace(target)
    return target


def download_voices() -> Path:
    """LibriSpeech comes as one archive of 6 GB. It is read as it arrives, and 50 MB of it are kept."""
    folder = cached_assets_path("giron", "corpora") / "voices"
    if not folder.exists():
        wanted = {f"{name}.flac" for name in VOICES.read_text("utf-8").split()}
        (partial := folder.with_suffix(".partial")).mkdir(exist_ok=True)
        with _opened(LIBRISPEECH) as response, tarfile.open(fileobj=response, mode="r|gz") as archive:
            for member in archive:
                if (name := PurePosixPath(member.name).name) in wanted and (source := archive.extractfile(member)):
                    with (partial / name).open("wb") as file:
                        shutil.copyfileobj(source, file)
                    wanted.remove(name)
        if wanted:
            raise GironError(f"{LIBRISPEECH} lacks {min(wanted)}; give a copy of the recordings with --data.")
        partial.rename(folder)
    return folder


@contextmanager
def _opened(url: str) -> Iterator[BinaryIO]:
    log.info("Downloading %s (first use only)", url)
    try:
        with urlopen(url, timeout=60) as response:
            yield response
    except (OSError, HTTPException, tarfile.TarError) as error:
        raise GironError(f"{url} could not be downloaded ({error}); try again, or give a copy with --data.") from None
