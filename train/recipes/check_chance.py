"""Plots the chance of winning that an agent gives against how its self-play ends.

Usage: python check_chance.py AGENT OUT
The chance is the one that a rollout ends on: that of the scores, plus the critic's value at a seat's draw.
"""

import io
import sys

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from rummy500.agents import load_agent
from rummy500.agents.trained.chance import NEWEST_CHANCE
from rummy500.agents.trained.networks import Networks
from rummy500.agents.trained.rollouts import movers_values, policy_actions
from rummy500.env import Rules
from rummy500.env.engine.state import DRAW, Array
from rummy500.env.engine.streams import derive_seeds, new_streams
from rummy500.env.rules import PRESETS
from rummy500.env.support.files import write_atomically
from rummy500.eval.arena.loop import Arena

MATCHES = 3000
SEED = 2030
FIFTHS = 5


def said_and_won(networks: Networks, rules: Rules) -> tuple[Array, Array]:
    """For every draw in the matches: the mover's chance, and whether it went on to win."""
    arena = Arena(rules, [None], new_streams(SEED, MATCHES).reshape(-1, 1), skip_forced=True)
    games = arena.records
    arena.start(np.arange(MATCHES, dtype=np.int64), derive_seeds(SEED, MATCHES))
    arena.run()
    moments = []
    while len(rows := (~arena.ended).nonzero()[0]):
        drawing = rows[games["table"]["phase"][rows] == DRAW]
        _, chances = movers_values(networks, rules, games, drawing, NEWEST_CHANCE)
        moments.append((drawing, games["table"]["player"][drawing], chances))
        arena.play(rows, policy_actions(networks, arena.decisions(rows)))
        arena.run()
    matches, seats, said = map(np.concatenate, zip(*moments, strict=True))
    return said, games["table"]["winner"][matches] == seats


def main(agent: str, out: str) -> None:
    networks = load_agent(agent).networks
    figure = Figure(figsize=(8, 4), layout="constrained")
    for axes, players in zip(figure.subplots(1, 2, sharey=True), (2, 4), strict=True):
        axes.plot([0, 1], [0, 1], "--", color="grey")
        for preset in PRESETS:
            said, won = said_and_won(networks, Rules.preset(preset, players))
            fifth = np.minimum(said * FIFTHS, FIFTHS - 1).astype(np.int64)
            means = [np.bincount(fifth, values) / np.bincount(fifth) for values in (said, won)]
            print(preset, players, "won less said, in points:", (100 * (means[1] - means[0])).round(1), flush=True)
            axes.plot(*means, "o-", markersize=4, linewidth=1, label=preset)
        axes.set(title=f"{players} players", xlabel="chance given", xlim=(0, 1), ylim=(0, 1))
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(alpha=0.3)
    figure.axes[0].set_ylabel("matches won")
    figure.axes[0].legend()
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=100)
    write_atomically(out, picture.getvalue())


if __name__ == "__main__":
    main(*sys.argv[1:])
