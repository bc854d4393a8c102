# Each target does its own set-up, and needs only Python 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
EXTRAS ?=
INSTALLED := .venv/installed$(EXTRAS)

.PHONY: demo test quick lint benchmark setup setup-dev

demo: $(INSTALLED)
	$(BIN)/scorehouse demo

# The tests start hundreds of processes, so the source is compiled once. The long files go first.
test: $(INSTALLED)-dev
	$(BIN)/python -m compileall -q python
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

quick: $(INSTALLED)-dev
	$(BIN)/python -m compileall -q python
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile tests/unit

lint: $(INSTALLED)-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	home=$$(mktemp -d) && SCOREHOUSE_HOME=$$home $(BIN)/sqlfluff lint models tests/data; \
		status=$$?; rm -r $$home; exit $$status

benchmark: $(INSTALLED)-benchmark
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/proof.py

setup: $(INSTALLED)

setup-dev: $(INSTALLED)-dev

# uv, kept inside the environment, installs many times faster than pip.
$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv

INSTALL = $(BIN)/uv pip install --quiet --python $(BIN)/python --constraint constraints.txt \
	--editable ".$(if $(EXTRAS),[$(EXTRAS)])"

$(INSTALLED): pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL)
	touch $@

$(INSTALLED)-%: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --group $*
	touch $@
