# Each target makes the virtual environment it needs, with the versions in constraints.txt.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PACKAGES := env agents eval train play cli
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: demo play test installs champion proof lint links

demo: $(VENV)/.train
	run=runs/demo-$$(date +%Y%m%d-%H%M%S) && \
	$(BIN)/rummy500 train --minutes 1 --seed 1 --out $$run && \
	$(BIN)/rummy500 eval $$run --against let,mellem,svaer --matches 1000 --seed 1

play: $(VENV)/.base
	$(BIN)/rummy500 play

test: $(VENV)/.dev
	$(BIN)/pytest $(ARGS)

# The engine against its model and its invariants, at length: see docs/rules.md.
proof: $(VENV)/.base
	cd tests && $(abspath $(BIN))/python -m model.long_run $(ARGS)

installs: $(VENV)/.dev
	$(BIN)/python .ci/check_install.py $(ARGS)

# Trains the shipped agent anew: see docs/champion.md.
champion: $(VENV)/.train
	$(BIN)/rummy500 train --config train/recipes/champion-1.toml --threads 1 --out runs/champion-1
	$(BIN)/rummy500 train --config train/recipes/champion-2.toml --threads 1 --out runs/champion-2 \
		--init runs/champion-1/last.safetensors
	$(BIN)/python train/recipes/average.py runs/champion.safetensors \
		runs/champion-1/last.safetensors runs/champion-2/last.safetensors

lint: $(VENV)/.dev links
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	MYPYPATH=build/src $(BIN)/mypy -p rummy500

# The folders under the names that they install as, since mypy cannot follow pyproject.toml's mapping.
links:
	@mkdir -p build/src/rummy500
	@for name in $(PACKAGES); do ln -sfn ../../../$$name build/src/rummy500/$$name; done

$(VENV)/.base: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(INSTALL) -e .
	touch $@

$(VENV)/.train: $(VENV)/.base
	$(INSTALL) -e ".[train]"
	touch $@

$(VENV)/.dev: $(VENV)/.train
	$(INSTALL) -e ".[train,dev]"
	touch $@

include examples/integrations.mk
