# Each target makes the virtual environment it needs, with the versions in constraints.txt.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
NODE_BIN := .ci/page/node_modules/.bin
PACKAGES := env agents eval train play cli
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: demo play test quick unchecked installs cards champion champion-v1 champion-v2 proof lowest lint lint-page links webkit

demo: $(VENV)/.train
	run=runs/demo-$$(date +%Y%m%d-%H%M%S) && \
	$(BIN)/rummy500 train --minutes 1 --seed 1 --out $$run && \
	$(BIN)/rummy500 eval $$run --against let,mellem,svaer --matches 1000 --seed 1

play: $(VENV)/.base
	$(BIN)/rummy500 play

test: $(VENV)/.dev
	$(BIN)/pytest $(ARGS)

# All but the tests that are marked slow.
quick: $(VENV)/.dev
	$(BIN)/pytest -m "not slow" --numprocesses auto $(ARGS)

# The golden games, the pinned features and short trainings, on the machine code that users run.
unchecked: $(VENV)/.dev
	NUMBA_BOUNDSCHECK=0 $(BIN)/pytest -m golden $(ARGS)

# A whole match in WebKit. On Debian it needs: apt-get install webkit2gtk-driver xvfb xauth
webkit: $(VENV)/.dev
	$(INSTALL) selenium
	xvfb-run --auto-servernum $(BIN)/pytest tests/play/web/browser/in_webkit.py $(ARGS)

# The engine against its model and its invariants, at length: see docs/rules.md.
proof: $(VENV)/.base
	cd tests && $(abspath $(BIN))/python -m model.long_run $(ARGS)

# The tests with the lowest declared version of every dependency, for which PYTHON must be 3.11.
# LOWEST_EXCEPT=torch keeps the tested torch, which saves a download of several GB.
LOWEST := .venv-lowest
lowest:
	@$(PYTHON) .ci/make_venv.py $(LOWEST)
	$(LOWEST)/bin/python .ci/lowest.py $(LOWEST_EXCEPT) > $(LOWEST)/lowest.txt
	$(foreach name,$(LOWEST_EXCEPT),grep -i '^$(name)==' constraints.txt >> $(LOWEST)/lowest.txt;)
	$(LOWEST)/bin/python -m pip install --quiet --disable-pip-version-check -r $(LOWEST)/lowest.txt
	$(LOWEST)/bin/python -m pip install --quiet --disable-pip-version-check -r $(LOWEST)/lowest.txt \
		--use-pep517 --no-build-isolation -e ".[dev]" moviepy
	$(LOWEST)/bin/pytest --quiet $(ARGS)

installs: $(VENV)/.dev
	$(BIN)/python .ci/check_install.py $(ARGS)

# Trains the shipped agents anew: see docs/champion.md and docs/cards.md.
champion: $(VENV)/.train
	$(BIN)/python train/recipes/champion_v3.py runs/champion-v3

champion-v2: $(VENV)/.train
	$(BIN)/rummy500 train --config train/recipes/champion-v2/stage-1.toml --out runs/champion-v2-stage-1
	$(BIN)/rummy500 train --config train/recipes/champion-v2/stage-2.toml --out runs/champion-v2 \
		--init runs/champion-v2-stage-1/last.safetensors

cards: $(VENV)/.train
	$(BIN)/rummy500 train --config train/recipes/cards-v1.toml --threads 1 --out runs/cards-v1

champion-v1: $(VENV)/.train
	$(BIN)/rummy500 train --config train/recipes/champion-v1/stage-1.toml --out runs/champion-stage-1
	$(BIN)/rummy500 train --config train/recipes/champion-v1/stage-2.toml --out runs/champion-stage-2 \
		--init runs/champion-stage-1/last.safetensors
	$(BIN)/python train/recipes/average.py runs/champion-v1.safetensors \
		runs/champion-stage-1/last.safetensors runs/champion-stage-2/last.safetensors

lint: $(VENV)/.dev links lint-page
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	MYPYPATH=build/src $(BIN)/mypy -p rummy500

# Only these checks of the page's JavaScript need Node.
lint-page: $(NODE_BIN)
	$(NODE_BIN)/eslint --config .ci/page/eslint.config.js play/web/static/js
	$(NODE_BIN)/tsc --project play/web
	$(NODE_BIN)/prettier --check --print-width 120 play/web/static/js play/web/static/css

$(NODE_BIN): .ci/page/package-lock.json
	cd .ci/page && npm ci --no-audit --no-fund
	touch $@

# The folders under the names that they install as, since mypy cannot follow pyproject.toml's mapping.
links:
	@mkdir -p build/src/rummy500
	@for name in $(PACKAGES); do ln -sfn ../../../$$name build/src/rummy500/$$name; done

$(VENV)/.base: pyproject.toml constraints.txt
	@$(PYTHON) .ci/make_venv.py $(VENV)
	$(INSTALL) -e .
	touch $@

$(VENV)/.train: $(VENV)/.base
	$(INSTALL) -e ".[train]"
	touch $@

$(VENV)/.dev: $(VENV)/.train
	$(INSTALL) -e ".[train,dev]"
	touch $@

include examples/integrations.mk
