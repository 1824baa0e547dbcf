# `make integrations`: every example against its real library, then the tests with our lowest declared versions.
# Each gets an environment of its own, since their pins clash. `make integration-rllib` runs just one.
INTEGRATION_VENVS ?= .venv-integrations
INTEGRATION_ARGS ?= --steps 20000 --matches 100

TORCH := "$(shell grep '^torch==' constraints.txt)"
NEEDS_sb3 := $(TORCH) sb3-contrib
NEEDS_torchrl := $(TORCH) torchrl moviepy
NEEDS_tianshou := $(TORCH) tianshou
NEEDS_rllib := $(TORCH) "ray[rllib]"

TESTS_sb3 := tests/integration/test_sb3.py
TESTS_torchrl := tests/integration/test_aec_adapters.py tests/train/gym/test_gym_env.py -k "torchrl or video"
TESTS_tianshou := tests/integration/test_aec_adapters.py -k tianshou
TESTS_rllib := tests/integration/test_aec_adapters.py -k rllib

.PHONY: integrations
.PRECIOUS: $(INTEGRATION_VENVS)/%/.ready

integrations: $(addprefix integration-,sb3 torchrl tianshou rllib) lowest

integration-lowest: lowest ;

integration-%: $(INTEGRATION_VENVS)/%/.ready
	$(foreach example,$(wildcard examples/$*_*.py),$(<D)/bin/python $(example) $(INTEGRATION_ARGS))
	$(<D)/bin/pytest --quiet $(TESTS_$*)

$(INTEGRATION_VENVS)/%/.ready: pyproject.toml constraints.txt
	@$(PYTHON) .ci/make_venv.py $(@D)
	$(@D)/bin/python -m pip install --quiet --disable-pip-version-check --no-compile $(NEEDS_$*) pytest -e .
	touch $@
