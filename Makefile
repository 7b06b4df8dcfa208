PYTHON ?= python3
VENV ?= .venv
BIN := $(CURDIR)/$(VENV)/bin
export PATH := $(BIN):$(PATH)
export DVC_NO_ANALYTICS := 1

.PHONY: repro test test-slow lint lock

repro: $(VENV)/installed
	"$(BIN)/dvc" repro

test: $(VENV)/installed
	"$(BIN)/pytest" -n auto -m "not slow"

test-slow: $(VENV)/installed
	"$(BIN)/pytest" -n auto -m slow

lint: $(VENV)/installed
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"

$(VENV)/installed: requirements.lock pyproject.toml
	$(PYTHON) -m venv $(VENV)
	"$(BIN)/python" -m pip install --quiet --no-deps -r requirements.lock
	"$(BIN)/python" -m pip install --quiet --no-deps --no-build-isolation -e .
	touch $@

# Needs uv. The lock holds versions and no addresses.
lock:
	uv pip compile --quiet --universal --fork-strategy fewest --python-version 3.11 --extra dev \
		--no-header --no-annotate pyproject.toml -o requirements.lock
