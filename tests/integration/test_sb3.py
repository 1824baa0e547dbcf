import functools

import gymnasium
import pytest
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.callbacks import MaskableEvalCallback
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import SubprocVecEnv


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Rummy500-v0", "Rummy500Moves-v0"])
def test_subprocesses_and_the_evaluation_callback_keep_to_the_mask(name, tmp_path):
    make = functools.partial(gymnasium.make, f"rummy500.env:{name}", episode="round", illegal="raise")
    tables = make_vec_env(make, 2, seed=0, vec_env_cls=SubprocVecEnv)
    callback = MaskableEvalCallback(tables, eval_freq=32, n_eval_episodes=2, best_model_save_path=str(tmp_path))
    policy = "MultiInputPolicy" if "Moves" in name else "MlpPolicy"
    try:
        MaskablePPO(policy, tables, n_steps=32, n_epochs=1, seed=0, device="cpu").learn(64, callback)
    finally:
        tables.close()
    assert -1 <= callback.last_mean_reward <= 1
    assert (tmp_path / "best_model.zip").is_file()
