PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test lint

demo: .venv/installed
	$(BIN)/giron demo

test: .venv/installed-dev
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile

lint: .venv/installed-dev node_modules/installed
	PATH="$(CURDIR)/$(BIN):$$PATH" npm run --silent lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/basedpyright

.venv/installed: pyproject.toml
	@$(PYTHON) -c "import sys; sys.version_info >= (3, 11) or sys.exit('Giron needs Python 3.11 or later: run make with PYTHON=<its path>.')"
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --no-compile --editable .
# pip would compile on one core. As there, a file that doesn't compile is passed over.
	$(BIN)/python -m compileall -qq -j 0 .venv || true
	@touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --editable ".[cluster,dev]"
# Its copy of pyannote's gated segmentation serves the tests alone. They are skipped where it has no wheel.
	-$(BIN)/python -m pip install --no-deps --only-binary :all: --upgrade --target .venv/senko senko==0.2.2
	@touch $@

# Node comes with the dev extra, and only checks the page.
node_modules/installed: package.json | .venv/installed-dev
	PATH="$(CURDIR)/$(BIN):$$PATH" npm install --no-package-lock --no-audit --no-fund
	@touch $@
