"""`giron demo`, from a built wheel outside the checkout."""

import os
import shutil
import subprocess
import sys

import httpx2
import pytest
from media import ROOT
from running import running

pytestmark = pytest.mark.real


def test_the_wheel_holds_all_that_the_demo_and_training_need(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "node_modules", "*.egg-info", "__pycache__")
    )
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", site, source], check=True)
    shutil.rmtree(source)
    where = [sys.executable, "-c", "import giron.clients as clients; print(clients.__file__)"]
    environment = {**os.environ, "PYTHONPATH": str(site)}
    assert str(site) in subprocess.run(where, env=environment, cwd=tmp_path, capture_output=True, text=True).stdout

    with running(tmp_path, "demo", "--no-browser", "--language", "ja", PYTHONPATH=str(site)) as demo:
        demo.read_until(r"Watch the sample at http\S+&meeting=\w+")
        demo.read_until(r"S1 .*屋上")
        for path in ("/", "/main.js", "/healthz"):
            assert httpx2.get(demo.address + path, trust_env=False).status_code == 200
    assert demo.process.returncode == 0
    files = (path for folder in ("models", "server", "clients") for path in (ROOT / folder).rglob("*.*"))
    own = {path.relative_to(ROOT) for path in files if path.suffix not in (".pyc", ".ts")}
    assert not [path for path in own if not (site / "giron" / path).exists()]
