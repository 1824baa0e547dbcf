"""PettingZoo's own checks, which `make integrations` also runs on the lowest version that we declare."""

import pytest
from pettingzoo.test import api_test, seed_test

from rummy500.env import env


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_api_and_seeding():
    api_test(env(episode="round"), num_cycles=300)
    seed_test(env, num_cycles=100)
