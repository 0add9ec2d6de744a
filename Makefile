# Both commands make their own environment in .venv.
PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

chapters: .venv/installed
	$(BIN)/bayesteps build derivations --out build

test: .venv/installed
	$(BIN)/pytest -n auto -rs

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[test]"
	$(BIN)/python -c "open('$@', 'w').close()"

.PHONY: chapters test
