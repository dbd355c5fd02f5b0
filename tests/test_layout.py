import ast
import subprocess
import sys

import pytest
from media import ROOT

MAY_IMPORT = {
    "models": {"models"},
    "agent": {"agent", "models"},
    "server": {"server", "agent", "models"},
    "clients": {"clients", "server", "agent", "models", "samples"},
}


def imports(folder):
    """Every module that the folder's code imports, as a list of names from the top."""
    for path in (ROOT / folder).rglob("*.py"):
        package = ["giron", *path.relative_to(ROOT).parts[:-1]]
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".") for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = package[: len(package) - node.level + 1] if node.level else []
                yield from ([*base, *(node.module.split(".") if node.module else []), a.name] for a in node.names)


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_run_one_way(folder):
    assert {name[1] for name in imports(folder) if name[0] == "giron"} == MAY_IMPORT[folder]


def test_the_agent_has_no_sockets_disk_or_clock():
    outside = {"asyncio", "datetime", "os", "pathlib", "socket", "sqlalchemy", "threading", "time", "websockets"}
    assert not {name[0] for name in imports("agent")} & outside


@pytest.mark.parametrize(
    ("module", "unwanted"), [("cli", "numpy pydantic fastapi"), ("hosting", "torch transformers sklearn")]
)
def test_commands_import_only_what_they_need(module, unwanted):
    code = f"import sys, giron.clients.{module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not set(loaded) & set(unwanted.split())
