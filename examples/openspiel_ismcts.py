"""OpenSpiel's own information-set Monte Carlo tree search (IS-MCTS) against the baselines.

    python examples/openspiel_ismcts.py --simulations 50 --rounds 40

It needs the extra `openspiel`. The search knows nothing about the game: it judges a position by random play.
"""

import argparse

import numpy as np
import pyspiel
from open_spiel.python.algorithms import ismcts, mcts

import rummy500.env.openspiel  # noqa: F401 (registers the game)
from rummy500.env import Rules
from rummy500.eval import evaluate, playout

EXPLORATION = 50  # UCT's constant. A round's margin is some tens of points.
WORLDS = 10  # Resampled states for each move. The simulations share them, since a resample costs more than one.
PLAYOUTS = 8  # For each new node.


class CompiledRollouts(mcts.RandomRolloutEvaluator):
    """OpenSpiel's evaluator, with the rounds played out in our compiled code instead of move by move in Python."""

    def __init__(self, agent: str, generator: np.random.RandomState) -> None:
        super().__init__()
        self.agent = agent
        self.generator = generator

    def evaluate(self, state: pyspiel.State) -> np.ndarray:
        seed = self.generator.randint(2**31)
        games = [state.to_game(seed + index) for index in range(PLAYOUTS)]
        return playout(games, self.agent, seed=seed).mean(axis=0)


def make_bot(game: pyspiel.Game, simulations: int, rollouts: str, seed: int) -> pyspiel.Bot:
    generator = np.random.RandomState(seed)
    evaluator = CompiledRollouts(rollouts, generator)
    bot = ismcts.ISMCTSBot(game, evaluator, EXPLORATION, simulations, WORLDS, generator)
    # The bot's own resampler takes no seed.
    bot.set_resampler(lambda state, player: state.resample_from_infostate(player, generator.random))
    return bot


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--simulations", type=int, default=50, help="for each move")
    parser.add_argument("--rounds", type=int, default=40, help="against each opponent")
    parser.add_argument("--against", default="let,mellem,svaer")
    parser.add_argument("--rollouts", choices=("random", "let", "mellem", "svaer"), default="random")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if not (args.simulations > 1 and args.rounds > 0 and 0 <= args.seed < 2**32):
        parser.error("--simulations must be above 1, --rounds above 0, and --seed from 0 to 4294967295")

    game = pyspiel.load_game("rummy500")
    single_rounds = Rules.load(game.rules, max_rounds=1)  # The search is too slow for many whole matches.
    for opponent in args.against.split(","):
        bot = make_bot(game, args.simulations, args.rollouts, args.seed)
        result = evaluate(bot, opponent, rules=single_rounds, matches=args.rounds, seed=args.seed, progress=True)
        low, high = result.margin_ci95
        print(f"IS-MCTS scores {result.margin:+.1f} ({low:+.1f} to {high:+.1f}) points a round against {opponent}.")


if __name__ == "__main__":
    main()
