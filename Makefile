PYTHON ?= python3
BIN := .venv/bin
CORE := $(shell find tuios_py/vt tuios_py/paint -name '*.py')

.PHONY: real-agents run build test lint bench chaos faults fuzz fuzz-parsers plant-faults measure-fuzzer check-install screenshot clean
.PHONY: lint-page glass parity tmux-diff difftest mutants vt-coverage

run: build
	@$(BIN)/tuios

build: .venv/built

test: build
	$(BIN)/pytest -q -n 4 --dist worksteal
	$(BIN)/tuios --e2e --jobs 4

lint: .venv/installed lint-page
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --cache-dir .venv/mypy
	$(BIN)/lint-imports

# Node is for checking the page's scripts only. They are served as they are.
lint-page: tuios_py/web/node_modules
	npm --prefix tuios_py/web run --silent lint

bench: build
	$(BIN)/python -m bench

fuzz: build
	$(BIN)/python -m tuios_py.e2e.fuzz --corpus build/findings $(ARGS)

chaos: build
	$(BIN)/python -m tuios_py.e2e.chaos $(ARGS)

faults: build
	$(BIN)/python -m tools.faults $(ARGS)

parity: build
	$(BIN)/python -m tools.parity $(ARGS)

tmux-diff: build .venv/conda
	$(BIN)/python -m tools.tmux_diff $(ARGS)

glass: build
	$(BIN)/python -m tools.glass $(ARGS)

fuzz-parsers: build
	$(BIN)/python -m tools.fuzz_parsers --findings build/findings $(ARGS)

plant-faults: build
	$(BIN)/python -m tools.plant_faults $(ARGS)

measure-fuzzer: build
	$(BIN)/python tests/fuzz/tui/measure.py
	$(BIN)/python tests/fuzz/tui/measure_depth.py

check-install:
	tools/check-install $(PYTHON)

difftest: build
	$(BIN)/python -m tools.interpreted vt diff --out build/findings $(ARGS)
	$(BIN)/tuios vt diff --cases 20000 --out build/findings $(ARGS)

mutants: build
	$(BIN)/python -m tools.mutants $(ARGS)

vt-coverage: build
	$(BIN)/coverage run --source tuios_py/vt -m tools.interpreted vt fuzz --cases 2000 $(ARGS)
	$(BIN)/coverage report --fail-under 95

# Needs npm, unshare and ip. The agents go into a temporary folder.
real-agents: build
	set -e; d=$$(mktemp -d); trap 'rm -rf $$d' EXIT; \
	npm install --prefix $$d @openai/codex@0.177.3 @google/gemini-cli@0.72.0 opencode-ai@1.19.5; \
	$(PYTHON) -m venv $$d/aider; $$d/aider/bin/pip install -q aider-chat==0.86.2; \
	ln -s $$d/aider/bin/aider $$d/node_modules/.bin/; \
	$(BIN)/python -m tools.real_agents $$d/node_modules/.bin; \
	$(BIN)/python -m tools.real_agents $$d/node_modules/.bin --hooks --cols 48

screenshot: build
	$(BIN)/python -m tools.screenshot

clean:
	rm -rf .venv build *.egg-info tuios_py/web/node_modules
	find tuios_py -name '*.so' -delete

tuios_py/web/node_modules: tuios_py/web/package-lock.json
	npm --prefix tuios_py/web ci --no-audit --no-fund
	touch $@

# CC=false: compiling is the next rule's job, and once is enough.
.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	CC=false $(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@

# Debian has no lazygit, and too old a tmux for the shim and fzf for --tmux.
.venv/conda: | .venv/installed
	micromamba create --quiet --yes --prefix $(CURDIR)/$@ --channel conda-forge tmux=3.6a 'fzf>=0.60' lazygit

# A .so shadows its .py, so none may outlive an edit or a failed build.
.venv/built: .venv/installed setup.py $(CORE)
	find tuios_py -name '*.so' -delete
	$(BIN)/python setup.py --quiet build_ext --inplace --build-lib .venv/core --build-temp .venv/core
	find tuios_py -name '*.so' -exec touch {} +
	touch $@
