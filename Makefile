PYTHON ?= python3
BIN := .venv/bin
CARGO_FLAGS := --manifest-path peano/Cargo.toml
RUST := $(shell find peano -name target -prune -o -name '*.rs' -print)
ENGINE := $(RUST) $(wildcard peano/Cargo.toml peano/*/Cargo.toml)
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --system-certs --python $(BIN)/python

.PHONY: run agent test quick lint wheel setup tools

## A short real run that visibly learns. Add overrides with ARGS="theory=groups seed=1".
run: setup
	$(BIN)/lemmata bootstrap --config-name bootstrap_quick $(ARGS)

## The shipped agent, from random weights. If it is stopped, the same command goes on.
agent: setup
	$(BIN)/lemmata generate outputs/generated -n 520 \
		--kinds algebra algebra predicate algebra logic >/dev/null
	$(BIN)/lemmata generate outputs/programs -n 40 --kinds program >/dev/null
	$(BIN)/lemmata bootstrap --config-name bootstrap_pretrain \
		$(if $(wildcard outputs/agent/run.json),+continue,hydra.run.dir)=outputs/agent
	@# A last stretch at a low rate settles the weights.
	$(BIN)/lemmata bootstrap +continue=outputs/agent iterations=730 agent.policy.lr=8e-4
	$(BIN)/python .ci/ship_agent.py outputs/agent

test: tools
	cargo test $(CARGO_FLAGS) --workspace --exclude peano-python
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

## The Python tests that run no whole command.
quick: .venv/.dev setup
	$(BIN)/pytest -m "not slow"

lint: tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python .ci/rust_rings.py peano/*/src
	@# `cargo fmt` would miss the modules that a macro declares.
	rustfmt --edition 2024 --check $(RUST)
	PYO3_PYTHON=$(abspath $(BIN)/python) cargo clippy $(CARGO_FLAGS) --workspace --all-targets -- -D warnings

wheel: tools
	bash .ci/wheel

## Only what a run needs.
setup: .venv/.engine

## All that tests and checks need: further packages, and programs besides Python and Rust.
tools: .venv/.dev setup
	bash .ci/tools

$(BIN)/uv:
	@command -v cargo >/dev/null || { echo "Rust is missing: see https://rustup.rs" >&2; exit 1; }
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))' || \
		{ echo "Python 3.11 to 3.13 is needed: try make PYTHON=python3.12" >&2; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check 'uv>=0.13'

# Triton is a gigabyte, and only serves GPUs.
.venv/.packages: pyproject.toml | $(BIN)/uv
	@echo "Installing PyTorch and building the engine"
	{ command -v nvidia-smi >/dev/null || echo triton; } >.venv/excluded.txt
	$(INSTALL) --excludes .venv/excluded.txt --editable .
	touch $@ .venv/.engine

.venv/.dev: .venv/.packages
	$(INSTALL) --excludes .venv/excluded.txt --requirements pyproject.toml --all-extras
	touch $@

.venv/.engine: .venv/.packages $(ENGINE)
	@test $@ -nt $(firstword $(shell ls -t $(ENGINE))) || \
		$(INSTALL) --no-deps --reinstall-package lemmata --editable .
	touch $@
