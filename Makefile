PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Packages are installed uncompiled, and the tests start hundreds of processes, so what they import must be cached.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint benchmark

demo: $(VENV)/.base
	$(BIN)/burstwatch demo

test: $(VENV)/.dev
	$(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist loadfile

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Ultralytics is AGPL: the benchmark uses it to build a peer, and the product never does.
benchmark: $(VENV)/.dev
	$(BIN)/pip install --quiet ultralytics
	$(BIN)/python benchmarks/throughput.py "$(BURSTWATCH_DATA)/fits"

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --editable ".[cluster,live,train,dev]"
	touch $@ $(VENV)/.base
