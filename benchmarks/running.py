"""Runs the real command, for the benchmarks and the tests."""

import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from giron.models.audio import RATE, Floats, to_pcm

GIRON = shutil.which("giron", path=sysconfig.get_path("scripts")) or "giron"


@dataclass
class Running:
    process: subprocess.Popen[str]
    address: str
    token: str

    def read_until(self, pattern: str) -> re.Match[str]:
        return _read_until(self.process, pattern)


@contextmanager
def running(home: Path, *arguments: str, command: str = GIRON, **environment: str) -> Iterator[Running]:
    """Starts `giron serve` or `giron demo` on a free port, and stops it as Ctrl-C would."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIRON_")}
    with subprocess.Popen(
        [command, *arguments, "--port", "0"],
        env={**inherited, "GIRON_HOME": str(home), **environment},
        cwd=home,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        preexec_fn=None if sys.platform == "win32" else lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            address, token = _read_until(process, r"ready at (\S+)/#token=(\S+)").groups()
            yield Running(process, address, token)
        finally:
            process.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)
            try:
                process.communicate(timeout=60)
            finally:
                process.kill()


def paced_frames(samples: Floats) -> Iterator[bytes]:
    """A tenth of a second each, sent when its last sample would have been spoken."""
    began = time.monotonic()
    for first in range(0, len(samples), RATE // 10):
        time.sleep(max(0, began + first / RATE + 0.1 - time.monotonic()))
        yield to_pcm(samples[first : first + RATE // 10])


def _read_until(process: subprocess.Popen[str], pattern: str) -> re.Match[str]:
    for line in process.stdout:
        if found := re.search(pattern, line):
            return found
    raise RuntimeError(f"giron ended with status {process.wait()} before it printed {pattern}")
