"""What the examples on Gymnasium share: their flags, the environment, the networks and the final score."""

import argparse
import time

import gymnasium
import torch
from torch import Tensor, nn

from rummy500.eval import evaluate

ENV_ID = "rummy500.env:Rummy500Moves-v0"
FLAT_ENV_ID = "rummy500.env:Rummy500-v0"
SLOTS = 20  # Few decisions have more moves, and the trainers copy the empty slots too.
# A round's margin says far more about a move than the match's winner does.
ROUNDS = {"opponents": "svaer", "episode": "round", "reward": "margin"}
OPTIONS = ROUNDS | {"slots": SLOTS, "skip_forced": True}
REWARD_SCALE = 0.01  # The margin is some tens of points.
WIDTH = 64


def set_up(description: str, minutes: float, networks: tuple[str, ...] = ()) -> argparse.Namespace:
    """Read the flags, and seed torch."""
    parser = argparse.ArgumentParser(description=description)
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--minutes", type=float, default=minutes, help="time to train for")
    length.add_argument("--steps", type=int, help="moves to train for instead")
    parser.add_argument("--matches", type=int, default=2000, help="matches against each opponent")
    parser.add_argument("--seed", type=int, default=0)
    if networks:
        parser.add_argument("--network", choices=networks, default=networks[0])
    args = parser.parse_args()
    if not (args.minutes > 0 and args.matches > 0 and args.seed >= 0 and (args.steps is None or args.steps > 0)):
        parser.error("--minutes, --steps and --matches must be above 0, and --seed at least 0")
    torch.manual_seed(args.seed)
    torch.set_num_threads(1)  # The networks are too small to gain from more.
    torch.distributions.Distribution.set_default_validate_args(False)  # The checks cost as much as the networks.
    return args


class Budget:
    """How much of the training is left, by `--steps` or by `--minutes`. The trainer keeps `steps` up to date."""

    def __init__(self, args: argparse.Namespace) -> None:
        self.steps = 0
        self._args = args
        self.start()

    def start(self) -> None:
        """Start the clock anew, after a set-up that needed the budget. Setting up can take seconds."""
        self._start_time = time.perf_counter()

    @property
    def remaining(self) -> float:
        """From 1 down to 0."""
        used = self.steps / self._args.steps if self._args.steps else self._seconds() / (60 * self._args.minutes)
        return max(1 - used, 0)

    def __str__(self) -> str:
        return f"Trained for {self.steps:,} steps in {self._seconds():.0f} s."

    def _seconds(self) -> float:
        return time.perf_counter() - self._start_time


def make_envs(num_envs: int, flat: bool = False, **options) -> gymnasium.vector.VectorEnv:
    """The native vector environment, which runs no Python for each game. A `flat` one has no slots."""
    if flat:
        envs = gymnasium.make_vec(FLAT_ENV_ID, num_envs, **(ROUNDS | options))
    else:
        envs = gymnasium.make_vec(ENV_ID, num_envs, **(OPTIONS | options))
    return gymnasium.wrappers.vector.TransformReward(envs, lambda points: points * REWARD_SCALE)


class Scorer(nn.Module):
    """The logits of the slots: one small network scores every move, from its features and the state."""

    def __init__(self, move_size: int, state_size: int) -> None:
        super().__init__()
        self.from_move = nn.Linear(move_size, WIDTH)
        self.from_state = nn.Linear(state_size, WIDTH)
        self.score = nn.Sequential(nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1))

    def forward(self, moves: Tensor, state: Tensor) -> Tensor:
        used = moves.amax(-1) > 0  # The action mask, since only an empty slot has no positive feature.
        places = used.flatten().nonzero().squeeze(1)  # Most slots are empty, and are not worth scoring.
        from_move = self.from_move(moves.flatten(end_dim=-2).index_select(0, places))
        from_state = self.from_state(state).reshape(-1, WIDTH).index_select(0, places // used.shape[-1])
        return torch.full_like(used, -1e8, dtype=moves.dtype).masked_scatter(used, self.score(from_move + from_state))


def make_critic(state_size: int) -> nn.Module:
    return nn.Sequential(
        nn.Linear(state_size, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1)
    )


def sizes_of(space: gymnasium.spaces.Dict) -> tuple[int, int]:
    """The columns of a move, and of the state."""
    return space["moves"].shape[-1], space["state"].shape[-1]


def greedy(scorer: Scorer):
    """The policy that `SlotAgent` takes: the best slot for each row of the observations."""

    @torch.no_grad()
    def policy(observations, _masks):
        return scorer(torch.from_numpy(observations["moves"]), torch.from_numpy(observations["state"])).argmax(-1)

    return policy


def score(agent, args: argparse.Namespace) -> None:
    """Training against Svær alone exploits its habits, so the wins against it flatter. The champion's are the check."""
    for opponent in ("svaer", "champion-v1"):
        print(evaluate(agent, opponent, matches=args.matches, seed=args.seed))
