"""Fits the chance of winning to the outcomes of self-play. Usage: python chance.py AGENT OUT

To ship a fit, save it as the next `agents/trained/chance-vN.safetensors`, and raise `NEWEST_CHANCE`.

Two players' matches are played out, since there the agent's play depends much on the score. At larger tables, it is
close enough to play rounds once and then draw them at random into matches to any target.
"""

import sys
from typing import Any

import numpy as np
import torch

from rummy500.agents.nets.mlp import MlpShape
from rummy500.agents.nets.tensor_file import pack
from rummy500.agents.trained.chance import FILE_FORMAT, FILE_KIND, chance_inputs
from rummy500.env import Game, Rules
from rummy500.env.engine.episodes import ROUND
from rummy500.env.engine.state import MATCH_OVER, NOBODY, Array
from rummy500.env.engine.streams import derive_seeds, new_streams
from rummy500.env.rules import PRESETS
from rummy500.env.support.files import write_atomically
from rummy500.eval import playout
from rummy500.eval.arena.loop import Arena
from rummy500.eval.arena.seating import seated
from rummy500.train.learn.networks import Mlp

SEAT_ROUNDS = 5000  # Played at each table, as rounds × seats.
DRAWN_MATCHES = 4000  # For each table and target.
PLAYED_MATCHES = 600
TARGETS = (100, 250, 500, 500, 500, 1000)
STEPS = 15_000
TABLES_A_STEP = 6
STATES_A_TABLE = 512
HOUSE_RULES: tuple[dict[str, Any], ...] = (
    {"top_only": True},
    {"top_must_be_laid": True},
    {"hand_size": 10, "jokers": 0},
    {"sets": False, "closing_discard": False},
    {"face_values": True, "going_out_bonus": 25},
    {"pile_draw": "deep", "decks": 2, "reshuffles": 0},
)
TABLES = [Rules.preset(name, players) for name in PRESETS for players in (2, 2, 3, 4, 4, 5, 6, 8)]
TABLES += [Rules.preset("danish", 2 + index % 3, **house) for index, house in enumerate(HOUSE_RULES)]


def played_rounds(rules: Rules, agent: str, rng: np.random.Generator) -> Array:
    """rounds × seats of scores. Seat 0 begins."""
    games = [Game(rules, int(seed)) for seed in rng.integers(2**63, size=SEAT_ROUNDS // rules.players)]
    return playout(games, agent, reward="points")


def drawn_matches(rules: Rules, rounds: Array, rng: np.random.Generator) -> list[Array]:
    """Every state between two rounds of matches that get a winner: guessed logits, inputs, and that winner."""
    drawn = rounds[rng.integers(len(rounds), size=(DRAWN_MATCHES, rules.max_rounds))]
    turns = (np.arange(rules.players) - np.arange(rules.max_rounds)[:, None]) % rules.players
    points = np.take_along_axis(drawn, turns[None], axis=2)
    after = points.cumsum(axis=1)
    best = after.max(axis=2, keepdims=True)
    won = (best[..., 0] >= rules.target) & ((after == best).sum(axis=2) == 1)
    last = won.argmax(axis=1)
    match, finished = np.nonzero(won.any(axis=1)[:, None] & (np.arange(rules.max_rounds) <= last[:, None]))
    winner = after[match, last[match]].argmax(axis=1)
    return [*chance_inputs(rules, (after - points)[match, finished], finished), winner]


def played_matches(rules: Rules, agent: str, rng: np.random.Generator) -> list[Array]:
    """As `drawn_matches`, from the agent's own matches."""
    seed = int(rng.integers(2**63))
    seeds = derive_seeds(seed, PLAYED_MATCHES)
    arena = Arena(rules, [seated(agent, rules, 0)], new_streams(seed, PLAYED_MATCHES).reshape(-1, 1), ROUND)
    tables = arena.records["table"]
    running = np.arange(PLAYED_MATCHES, dtype=np.int64)
    arena.start(running, seeds)
    states = []
    while len(running):
        states.append((running, tables["seats"]["score"][running, : rules.players], tables["round"][running]))
        arena.run()
        running = running[tables["phase"][running] != MATCH_OVER]
        arena.go_on(running, seeds[running])
    match, scores, finished = map(np.concatenate, zip(*states, strict=True))
    winner = tables["winner"][match].astype(np.int64)
    won = winner != NOBODY
    return [*chance_inputs(rules, scores[won].astype(np.float64), finished[won]), winner[won]]


def examples_of(rules: Rules, agent: str, rng: np.random.Generator) -> list[torch.Tensor]:
    with_targets = [Rules.load(rules, target=target) for target in TARGETS]
    if rules.players == 2:
        parts = [played_matches(table, agent, rng) for table in with_targets]
    else:
        rounds = played_rounds(rules, agent, rng)
        parts = [drawn_matches(table, rounds, rng) for table in with_targets]
    return [torch.from_numpy(np.concatenate(arrays)) for arrays in zip(*parts, strict=True)]


def loss_of(net: Mlp, examples: list[torch.Tensor]) -> torch.Tensor:
    rows = torch.randint(len(examples[0]), (STATES_A_TABLE,))
    guess, inputs, winner = (tensor[rows] for tensor in examples)
    logits = guess.float() + net.outputs(inputs.flatten(end_dim=1)).view(guess.shape)
    return torch.nn.functional.cross_entropy(logits, winner)


def main(agent: str, out: str) -> None:
    rng = np.random.default_rng(0)
    torch.manual_seed(0)
    tables = [examples for rules in TABLES if len((examples := examples_of(rules, agent, rng))[0])]
    net = Mlp(MlpShape(inputs=tables[0][1].shape[2], width=32, depth=2, outputs=1))
    optimizer = torch.optim.Adam(net.parameters(), 1e-2)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.01, STEPS)
    for _ in range(STEPS):
        optimizer.zero_grad()
        torch.stack(
            [loss_of(net, tables[index]) for index in rng.integers(len(tables), size=TABLES_A_STEP)]
        ).mean().backward()
        optimizer.step()
        schedule.step()
    tensors = {name: tensor.numpy() for name, tensor in net.state_dict().items()}
    write_atomically(out, pack(FILE_KIND, FILE_FORMAT, tensors, {"agent": agent}))


if __name__ == "__main__":
    main(*sys.argv[1:])
