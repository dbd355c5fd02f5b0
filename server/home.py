"""The user's data folder and access token."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

from ..models.errors import GironError


def data_folder() -> Path:
    folder = Path(os.environ.get("GIRON_HOME") or user_data_path("giron", appauthor=False)).expanduser()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise GironError(f"The data folder {folder} could not be made ({error.strerror}).") from None
    return folder


def private(path: str, flags: int) -> int:
    """An `opener` for files that only their owner may read."""
    return os.open(path, flags, 0o600)


def given_token() -> str | None:
    token = os.environ.get("GIRON_TOKEN", "").strip()
    if not (token.isascii() and token.isprintable()):
        raise GironError("GIRON_TOKEN may hold only printable ASCII characters.")
    return token or None


def access_token() -> str:
    """`GIRON_TOKEN`, or else one that is generated once and kept in the data folder."""
    if token := given_token():
        return token
    path = data_folder() / "token"
    with FileLock(f"{path}.lock", mode=0o600), open(path, "a+", encoding="utf-8", opener=private) as file:
        file.seek(0)
        if not (token := file.read().strip()):
            file.write(token := secrets.token_urlsafe(24))
    return token
