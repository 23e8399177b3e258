PYTHON ?= python3
BIN := .venv/bin
CARGO_FLAGS := --manifest-path peano/Cargo.toml
ENGINE := $(shell find peano -name target -prune -o \( -name '*.rs' -o -name Cargo.toml \) -print)

.PHONY: run test quick lint wheel setup tools

## A short real run that visibly learns. Add overrides with ARGS="theory=groups seed=1".
run: setup
	$(BIN)/lemmata bootstrap --config-name bootstrap_quick $(ARGS)

test: setup tools
	cargo test $(CARGO_FLAGS) --workspace --exclude peano-python
	$(BIN)/pytest --numprocesses 2 --dist loadfile

## The Python tests that run no whole command.
quick: setup
	$(BIN)/pytest -m "not slow"

lint: setup tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	cargo fmt $(CARGO_FLAGS) --all --check
	PYO3_PYTHON=$(abspath $(BIN)/python) cargo clippy $(CARGO_FLAGS) --workspace --all-targets -- -D warnings

wheel: setup tools
	bash .ci/wheel

setup: .venv/.engine

## The programs that tests and checks need besides Python and Rust.
tools: setup
	bash .ci/tools

.venv/.packages: pyproject.toml
	@command -v cargo >/dev/null || { echo "Rust is missing: see https://rustup.rs" >&2; exit 1; }
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))' || \
		{ echo "Python 3.11 to 3.13 is needed: try make PYTHON=python3.12" >&2; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --editable ".[dev]"
	touch $@ .venv/.engine

.venv/.engine: .venv/.packages $(ENGINE)
	@test $@ -nt $(firstword $(shell ls -t $(ENGINE))) || \
		$(BIN)/pip install --quiet --no-deps --editable .
	touch $@
