PYTHON ?= python3
BIN := .venv/bin

.PHONY: run setup test lint lock

run: setup
	$(BIN)/python -m ingest run

setup: .venv/installed

test: .venv/installed-for-tests
	$(BIN)/pytest -n 2 --dist worksteal $(ARGS)

lint: .venv/installed-for-tests
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	WAREHOUSE_PATH=target/lint.duckdb DBT_TARGET=duckdb $(BIN)/sqlfluff lint models tests/data

# constraints.txt pins every version for every system. It needs uv, and only maintainers run it.
lock:
	uv pip compile pyproject.toml --all-extras --group dev --universal --python-version 3.11 --no-header --no-annotate -q -o constraints.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install -q -c constraints.txt -e ".[postgres,oracle,mysql,odbc]"
	touch $@

# Dependency groups need pip 25.1.
.venv/installed-for-tests: .venv/installed
	$(BIN)/python -m pip install -q "pip>=25.1"
	$(BIN)/python -m pip install -q -c constraints.txt --group dev
	touch $@
