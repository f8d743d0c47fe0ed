PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e

.PHONY: run test lint train windows check-windows

run:
	$(PYTHON) start.py play $(ARGS)

test:
	$(PYTHON) start.py test $(ARGS)

lint: .venv/dev .venv/train node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/python -m scripts.declare_replies --check
	npm run --silent lint

train: .venv/train
	$(BIN)/python -m models.training $(ARGS)

windows: .venv/dev
	.ci/install-packages nsis
	$(BIN)/python -m installer.build

check-windows: windows
	.ci/install-packages wine wine64 gcc-mingw-w64-x86-64-win32
	$(BIN)/python -m installer.check

node_modules: package.json
	npm install --silent --no-audit --no-fund
	touch $@

$(BIN)/pip:
	$(PYTHON) -c "import start; start.make_environment()"

.venv/dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) ".[dev]"
	touch $@

# Most of torch's modules are never imported, and compiling them all takes a minute.
.venv/train: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) ".[train]" --no-compile
	touch $@
