import os
import subprocess
from functools import partial

import cluster
import pytest
from giron.models.bundle import TextModels
from hypothesis import settings
from running import GIRON, running
from serving import client_on

os.environ.setdefault("OMP_WAIT_POLICY", "passive")  # Test files run side by side, and would spin against each other.
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def text_models():
    return TextModels.load()


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="session")
def giron(home):
    """Runs the real command. Whatever happens, it must show no traceback."""

    def run(*arguments, **environment):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIRON_")}
        done = subprocess.run(
            [GIRON, *map(str, arguments)],
            env={**inherited, "GIRON_HOME": str(home), **environment},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def server(home):
    """`giron serve` with its default models."""
    with running(home, "serve") as process:
        yield process


@pytest.fixture
def serve(tmp_path, text_models):
    """Starts the server in this process, on fake speech. Each time it has the same data folder."""
    return partial(client_on, tmp_path, text_models)


@pytest.fixture
def client(serve):
    with serve() as client:
        yield client


@pytest.fixture(scope="session")
def postgresql():
    with cluster.postgresql() as new_database:
        yield new_database
