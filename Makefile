PYTHON ?= python3
BIN := .venv/bin

.PHONY: book lab test test-quick lint refresh

book: .venv/book
	$(BIN)/phrasesim build

lab: | $(BIN)/uv
	$(BIN)/uv sync --frozen --inexact --compile-bytecode --no-dev --extra lab
	$(BIN)/phrasesim lab

refresh: .venv/book
	$(BIN)/phrasesim refresh

test: .venv/dev
	$(BIN)/pytest

test-quick: .venv/dev
	$(BIN)/pytest -m "not book"

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

# --inexact keeps uv itself, and anything else that you have added to the environment.
.venv/book: uv.lock | $(BIN)/uv
	$(BIN)/uv sync --frozen --inexact --compile-bytecode --no-dev --extra book
	touch $@

.venv/dev: uv.lock | $(BIN)/uv
	$(BIN)/uv sync --frozen --inexact --compile-bytecode --extra lab --extra train --extra parse --extra cluster --extra course
	touch $@
