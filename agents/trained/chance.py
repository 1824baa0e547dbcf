"""The chance of winning a match from the scores between two rounds, for rewards, search and advice alike.

A small network corrects a rough guess. `train/recipes/chance.py` fits it to the outcomes of the champion's self-play.
A released fit never changes, since the play of `search` depends on it. A new one is `chance-vN.safetensors` beside it.
"""

import functools
from pathlib import Path

import numpy as np

from rummy500.agents.nets.mlp import Mlp, TiledMlp, pick_outputs, tiled
from rummy500.agents.nets.tensor_file import unpack
from rummy500.env.engine.state import MATCH_OVER, NOBODY, Array
from rummy500.env.rules import Rules

FILE_KIND = "chance"
FILE_FORMAT = 1
NEWEST_CHANCE = 1  # The version that training is rewarded by. Search names its own, in `SearchParams`.
_ROUND_GAIN = 90.0  # Roughly the points that the leader gains in a round.
_ROUND_SPREAD = 75.0  # The logistic scale of one round's margin.
_LAST_ROUND = 0.5  # It is played out, however near the target is.
_LARGEST_GAP = 1500.0  # Beyond what the network has seen, the guess carries on alone.
_LOWEST_GUESS = -6.0


def _rule_inputs(rules: Rules) -> list[float]:
    stakes = [min(points / 50, 3) for points in (rules.pile_penalty, rules.going_out_bonus)]
    sizes = [2 / rules.players, rules.players / 8, rules.decks - 1, rules.jokers / 3, min(rules.hand_size / 10, 2)]
    draws = [rules.pile_draw == "all", rules.pile_draw == "deep", rules.top_only, rules.top_must_be_laid]
    return [*stakes, *sizes, *draws, rules.closing_discard, rules.face_values, rules.sets, rules.reshuffles > 0]


def chance_inputs(rules: Rules, scores: Array, rounds: Array) -> tuple[Array, Array]:
    """For matches × seats of scores after so many rounds: each seat's guessed logit, and its row of inputs."""
    best = scores.max(axis=1, keepdims=True)
    rounds_left = (rules.target - best).clip(min=0) / _ROUND_GAIN + _LAST_ROUND
    guess = (scores - best) / (_ROUND_SPREAD * np.sqrt(rounds_left))
    turn = (np.arange(rules.players) - rounds[:, None]) % rules.players
    gaps = [np.sqrt((rules.target - points).clip(0, _LARGEST_GAP) / 200) for points in (scores, best)]
    columns = [guess.clip(min=_LOWEST_GUESS), *gaps, turn == 0, turn / rules.players]
    constant = _rule_inputs(rules)
    inputs = np.empty((*scores.shape, len(columns) + len(constant)), np.float32)
    for place, column in enumerate(columns):
        inputs[..., place] = column
    inputs[..., len(columns) :] = constant
    return guess, inputs


@functools.cache
def _network(version: int) -> TiledMlp:
    tensors, _ = unpack(FILE_KIND, FILE_FORMAT, Path(__file__).with_name(f"chance-v{version}.safetensors"))
    return tiled(Mlp(*(np.array(tensors[part]) for part in Mlp._fields)))


def chances_from_scores(rules: Rules, scores: Array, rounds: Array, version: int = NEWEST_CHANCE) -> Array:
    """matches × seats, for matches that go on."""
    guess, inputs = chance_inputs(rules, scores, rounds)
    correction = np.empty(guess.size, np.float32)
    offsets = np.arange(guess.size + 1, dtype=np.int64)
    pick_outputs(_network(version), inputs.reshape(-1, inputs.shape[2]), offsets, np.zeros_like(offsets), correction)
    logits = guess + correction.reshape(guess.shape)
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def win_chances(rules: Rules, games: Array, rows: Array, version: int = NEWEST_CHANCE) -> Array:
    """Each seat's chance in these games, by their finished rounds. A match that was cut off favours nobody."""
    tables = games["table"]
    scores = tables["seats"]["score"][rows, : rules.players].astype(np.float64)
    chances = chances_from_scores(rules, scores, tables["round"][rows], version)
    over = tables["phase"][rows] == MATCH_OVER
    winners = tables["winner"][rows[over], None]
    chances[over] = np.where(winners == NOBODY, 1 / rules.players, winners == np.arange(rules.players))
    return chances
