# `make integrations`: every example against its real library, then our lowest declared PettingZoo and Gymnasium.
# Each gets an environment of its own, since their pins clash. `make integration-rllib` runs just one.
INTEGRATION_VENVS ?= .venv-integrations
INTEGRATION_ARGS ?= --steps 20000 --matches 100

TORCH := $(shell grep '^torch==' constraints.txt)
NEEDS_sb3 := $(TORCH) sb3-contrib
NEEDS_torchrl := $(TORCH) torchrl moviepy
NEEDS_tianshou := $(TORCH) tianshou
NEEDS_rllib := $(TORCH) "ray[rllib]"
NEEDS_lowest := $(shell sed -nE 's/^ *"(gymnasium|pettingzoo)>=([0-9.]+)",/\1==\2/p' pyproject.toml) moviepy

TESTS_sb3 := tests/integration/test_sb3.py -k subprocesses
TESTS_torchrl := tests/integration/test_aec_adapters.py tests/train/gym/test_gym_env.py -k "torchrl or video"
TESTS_tianshou := tests/integration/test_aec_adapters.py -k tianshou
TESTS_rllib := tests/integration/test_aec_adapters.py -k rllib
TESTS_lowest := tests/train/gym/test_gym_env.py tests/env/test_pettingzoo.py tests/env/drawing/test_picture.py

.PHONY: integrations
.PRECIOUS: $(INTEGRATION_VENVS)/%/.ready

integrations: $(addprefix integration-,sb3 torchrl tianshou rllib lowest)

integration-%: $(INTEGRATION_VENVS)/%/.ready
	$(foreach example,$(wildcard examples/$*_*.py),$(<D)/bin/python $(example) $(INTEGRATION_ARGS))
	$(<D)/bin/pytest --quiet $(TESTS_$*)

$(INTEGRATION_VENVS)/%/.ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --disable-pip-version-check --no-compile $(NEEDS_$*) pytest -e .
	touch $@
