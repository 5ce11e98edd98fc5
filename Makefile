PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin

.PHONY: demo test lint messages

demo: .venv/product
	$(BIN)/crisismark demo --port $(PORT)

test: lint
	$(BIN)/python -m compileall -q annotate benchmarks inference learning
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/tools node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx tsc

# Needs GNU gettext. The compiled catalogues are committed, so installing does not.
EXTRACT := --settings tests.settings --all --no-location --no-obsolete $(addprefix --ignore ,node_modules vendor tests benchmarks)
messages: .venv/product
	$(BIN)/python -m django makemessages --domain django $(EXTRACT)
	$(BIN)/python -m django makemessages --domain djangojs $(EXTRACT)
	cd annotate && ../$(BIN)/python -m django compilemessages

.venv/product: pyproject.toml $(wildcard requirements/*.txt)
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/tools: .venv/product
	$(BIN)/pip install --quiet --requirement requirements/dev.txt
	touch $@

node_modules/.package-lock.json: package.json package-lock.json
	npm ci --no-audit --no-fund
