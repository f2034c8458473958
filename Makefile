PYTHON ?= python3
BIN := .venv/bin
BIOME := npx --yes @biomejs/biome@2.6.11

.PHONY: demo test check bench pins

# The floor needs more than a table does.
demo: .venv/$(if $(findstring --tables,$(ARGS)),dev,runtime)
	$(BIN)/tablemgr demo $(ARGS)

# The tests start many processes, and each would compile the source if Python kept no bytecode.
# A third worker uses the time in which the others wait for a disk or a browser.
test: .venv/dev
	env -u PYTHONDONTWRITEBYTECODE $(BIN)/pytest -n 3 --dist worksteal $(ARGS)

check: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	shellcheck -x .ci/run deploy/*.sh tests/*.sh
	$(BIOME) ci --error-on-warnings

bench: .venv/dev
	for name in tests/bench/bench_*.py; do $(BIN)/python -m tests.bench.$$(basename $$name .py) || exit 1; done

# Needs uv. Run it after a change to the dependencies in pyproject.toml.
pins:
	uv pip compile -q --universal --no-header --no-annotate --python-version 3.11 \
		--all-extras pyproject.toml -o requirements-dev.txt
	uv pip compile -q --universal --no-header --no-annotate --python-version 3.11 \
		-c requirements-dev.txt pyproject.toml -o requirements.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' \
		|| { echo "tablemgr needs Python 3.11 or later: make PYTHON=python3.11"; exit 2; }
	$(PYTHON) -m venv .venv

.venv/runtime: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -r requirements.txt
	$(BIN)/pip install -q --no-deps -e .
	touch $@

.venv/dev: requirements-dev.txt .venv/runtime
	$(BIN)/pip install -q -r requirements-dev.txt
	touch $@
