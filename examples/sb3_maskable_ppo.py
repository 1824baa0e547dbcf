"""sb3-contrib's MaskablePPO against Svær. Needs: pip install sb3-contrib

It trains a scorer of moves on Rummy500Moves-v0, or with `--network cards` a CardNet on the observation of Rummy500-v0.
"""

import common
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.vec_env import VecEnv
from torch import nn

from rummy500.agents import PolicyAgent, SlotAgent
from rummy500.train import CardNet

NUM_ENVS = 256
LEARNING_RATE = 3e-3


class NativeVecEnv(VecEnv):
    """Our vector environment under SB3's own interface. `DummyVecEnv` works too, but steps the games one by one."""

    def __init__(self, envs):
        self.envs = envs
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)

    def reset(self):
        observations, _ = self.envs.reset(seed=self._seeds)
        self._reset_seeds()
        return observations

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        observations, rewards, terminated, truncated, info = self.envs.step(self.actions)
        infos = [{} for _ in range(self.num_envs)]
        for game in (truncated & ~terminated).nonzero()[0]:
            infos[game] = {"terminal_observation": info["final_obs"][game], "TimeLimit.truncated": True}
        return observations, rewards, terminated | truncated, infos

    def env_method(self, method_name, *args, indices=None, **kwargs):
        """This is how MaskablePPO gets `action_masks()`."""
        return getattr(self.envs.unwrapped, method_name)(*args, **kwargs)

    def get_attr(self, attr_name, indices=None):
        return [getattr(self.envs.unwrapped, attr_name)] * self.num_envs

    def set_attr(self, attr_name, value, indices=None):
        setattr(self.envs.unwrapped, attr_name, value)

    def env_is_wrapped(self, wrapper_class, indices=None):
        return [False] * self.num_envs

    def close(self):
        self.envs.close()


class Networks(nn.Module):
    """In the place of SB3's `MlpExtractor`. It gives the logits and the value themselves."""

    def __init__(self, move_size, state_size):
        super().__init__()
        self.scorer = common.Scorer(move_size, state_size)
        self.critic = common.make_critic(state_size)

    def forward(self, observations):
        return self.forward_actor(observations), self.forward_critic(observations)

    def forward_actor(self, observations):
        return self.scorer(observations["moves"], observations["state"])

    def forward_critic(self, observations):
        return self.critic(observations["state"])


class ScorerPolicy(MaskableActorCriticPolicy):
    """SB3's stock policy has an output for each slot, and would have to learn the same thing in each."""

    def make_features_extractor(self):
        extractor = nn.Identity()
        extractor.features_dim = 0
        return extractor

    def _build(self, lr_schedule):
        self.mlp_extractor = Networks(*common.sizes_of(self.observation_space))
        self.action_net = nn.Identity()
        self.value_net = nn.Identity()
        self.optimizer = self.optimizer_class(self.parameters(), lr=lr_schedule(1), **self.optimizer_kwargs)


class CardPolicy(MaskableActorCriticPolicy):
    """CardNet gives the logits and the value in one pass, and is far quicker when it is shown the masks."""

    def _build(self, lr_schedule):
        self.network = CardNet(players=2)
        self.optimizer = self.optimizer_class(self.parameters(), lr=lr_schedule(1), **self.optimizer_kwargs)

    def _policy_and_values(self, observations, masks):
        logits, values = self.network(observations, masks)
        return self.action_dist.proba_distribution(logits), values[:, None]

    def forward(self, obs, deterministic=False, action_masks=None):
        policy, values = self._policy_and_values(obs, action_masks)
        actions = policy.get_actions(deterministic)
        return actions, values, policy.log_prob(actions)

    def evaluate_actions(self, obs, actions, action_masks=None):
        policy, values = self._policy_and_values(obs, action_masks)
        return values, policy.log_prob(actions), policy.entropy()

    def get_distribution(self, obs, action_masks=None):
        return self._policy_and_values(obs, action_masks)[0]

    def predict_values(self, obs):
        return self._policy_and_values(obs, None)[1]


def main():
    args = common.set_up(__doc__, minutes=2, networks=("scorer", "cards"))
    cards = args.network == "cards"
    budget = common.Budget(args)
    model = MaskablePPO(
        CardPolicy if cards else ScorerPolicy,
        NativeVecEnv(common.make_envs(NUM_ENVS, flat=cards, autoreset_mode="SameStep")),
        learning_rate=lambda _: LEARNING_RATE * budget.remaining,
        n_steps=32,
        batch_size=1024,
        n_epochs=2,
        gamma=1.0,
        gae_lambda=0.85,
        ent_coef=0.01,
        seed=args.seed,
        device="cpu",
    )

    def keep_going(*_):
        budget.steps = model.num_timesteps
        return budget.remaining > 0

    budget.start()
    model.learn(10**12, callback=keep_going)
    print(budget)

    def policy(observations, masks):
        return model.predict(observations, action_masks=masks, deterministic=True)[0]

    common.score(PolicyAgent(policy, batched=True) if cards else SlotAgent(policy, slots=common.SLOTS), args)


if __name__ == "__main__":
    main()
