PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt
# They load models, or try many inputs.
NOT_QUICK := dialtest tasks/nlu/neural test_fuzzing.py formats/editing/test_contract.py
unexport PYTHONDONTWRITEBYTECODE
export PATH := $(CURDIR)/$(BIN):$(CURDIR)/.tools/bin:$(PATH)

.PHONY: demo check test test-slow lint bench fuzz

demo: .venv/.package
	$(BIN)/goldsuite run --output .goldsuite/latest.txt
	$(BIN)/goldsuite diff v54_1 v54_2

check: .venv/.development lint
	$(BIN)/pytest --numprocesses 2 -m quick $(addprefix --ignore=tests/,$(NOT_QUICK))

test: .venv/.development lint
	$(BIN)/pytest --numprocesses 2

test-slow: .venv/.development
	$(BIN)/pytest -m slow

lint: .venv/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.development
	$(BIN)/python -m benchmarks.peers $(ARGS)

fuzz: .venv/.development
	$(BIN)/python -m tests.fuzzing $(ARGS)

.venv/.package: pyproject.toml
	$(PYTHON) -m venv .venv
	$(PIP) --editable .
	@touch $@

.venv/.development: .venv/.package requirements-dev.txt constraints.txt
	$(PIP) --editable ".[torch,huggingface,generate,cluster]" --requirement requirements-dev.txt
	@touch $@
