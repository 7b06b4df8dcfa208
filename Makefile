PYTHON ?= python3
VENV ?= .venv
BIN := $(CURDIR)/$(VENV)/bin
export PATH := $(BIN):$(PATH)
export DVC_NO_ANALYTICS := 1

# Tests already run side by side, so idle threads must not spin.
test test-slow: export OPENBLAS_NUM_THREADS := 1
test test-slow: export OMP_WAIT_POLICY := passive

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
	"$(BIN)/python" -m compileall -q src
	touch $@

# Needs uv. The lock holds versions and no addresses.
lock:
	uv pip compile --quiet --universal --upgrade --fork-strategy fewest --python-version 3.14 \
		--extra dev --no-header --no-annotate pyproject.toml -o requirements.lock
