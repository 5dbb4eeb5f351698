PYTHON ?= python3
BIN := .venv/bin

.PHONY: run site test check bench

run: .venv/.run
	$(BIN)/foreword serve

site: .venv/.run
	$(BIN)/foreword site _site

test: check .venv/.chromium
	$(BIN)/pytest -q

check: .venv/.test node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npm run --silent check

# TEXTS and CORPUS are folders of your own. See docs/figures.md.
bench: .venv/.test .venv/.chromium
	$(BIN)/python benchmarks/run.py --texts "$(TEXTS)" --corpus "$(CORPUS)" $(ONLY)

.venv/.run: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.test: .venv/.run
	$(BIN)/pip install --quiet --editable ".[dev,train]"
	touch $@

.venv/.chromium: .venv/.test
	[ -n "$$CHROMIUM" ] || command -v chromium \
	  || { [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -qqy chromium && command -v chromium; } \
	  || $(BIN)/playwright install chromium
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
