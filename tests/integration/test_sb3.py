import functools
import re
import subprocess
import sys
from pathlib import Path

import gymnasium
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.callbacks import MaskableEvalCallback
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import SubprocVecEnv

EXAMPLE = Path(__file__).parents[2] / "examples" / "sb3_maskable_ppo.py"


def test_the_example_learns_to_beat_random():
    command = [sys.executable, EXAMPLE, "--steps", "30000", "--matches", "100"]
    output = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=True).stdout
    lower_bounds = {name: float(low) for low, name in re.findall(r"\(([\d.]+)% to .* against (\w+)", output)}
    assert list(lower_bounds) == ["random", "let", "mellem", "svaer"]
    assert lower_bounds["random"] > 80


def test_subprocesses_and_the_evaluation_callback_keep_to_the_mask(tmp_path):
    make = functools.partial(gymnasium.make, "rummy500.env:Rummy500-v0", episode="round", illegal="raise")
    tables = make_vec_env(make, 2, seed=0, vec_env_cls=SubprocVecEnv)
    callback = MaskableEvalCallback(tables, eval_freq=32, n_eval_episodes=2, best_model_save_path=str(tmp_path))
    try:
        MaskablePPO("MlpPolicy", tables, n_steps=32, n_epochs=1, seed=0, device="cpu").learn(64, callback)
    finally:
        tables.close()
    assert -1 <= callback.last_mean_reward <= 1
    assert (tmp_path / "best_model.zip").is_file()
