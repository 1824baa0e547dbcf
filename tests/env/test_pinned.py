"""What users build on: the action ids, the observation's layout, and how seeded games go.

To record the games afresh after a deliberate change: `python tests/env/test_pinned.py`.
"""

import hashlib
from pathlib import Path

import pytest

from rummy500.env import ACTION_COUNT, Game, Rules, action_name, observation_layout
from rummy500.env.rules import PRESETS

GAMES = Path(__file__).parents[1] / "data" / "games"
RECORDED = [(preset, players, seed) for preset in PRESETS for players, seed in ((2, 1), (3, 2), (6, 3))]
PARTS = {  # Sizes for two players, and the growth with each further seat.
    **{"hand": (53, 0), "pile": (53, 0), "pile_order": (108, 0), "melded": (53, 0)},
    **dict.fromkeys(("fits_low", "fits_high", "fits_set", "joker_places"), (52, 0)),
    **{"known": (106, 53), "discarded": (106, 53), "reshuffled": (53, 0), "duty_cards": (53, 0), "banned": (53, 0)},
    **dict.fromkeys(("to_move", "hand_sizes", "laid", "penalties", "scores", "opened", "first_turn"), (2, 1)),
    "phase": (2, 0),
    **dict.fromkeys(("duty", "stock_size", "pile_size", "stock_outs", "idle_turns", "round"), (1, 0)),
}


def test_the_action_ids_are_fixed():
    names = "\n".join(action_name(action) for action in range(ACTION_COUNT))
    assert (ACTION_COUNT, hashlib.sha256(names.encode()).hexdigest()[:16]) == (1099, "948863ebd80968bc")


@pytest.mark.parametrize("players", range(2, 9))
def test_the_observation_layout_is_fixed(players):
    start, expected = 0, {}
    for name, (size, growth) in PARTS.items():
        expected[name] = slice(start, start := start + size + growth * (players - 2))
    assert observation_layout(players) == expected
    assert Game(Rules.preset(players=players)).view().observe()[0].shape == (start,)


def pick(game, seed, number):
    """Lay what can be laid, and else vary. It uses no library's random numbers, which could change."""
    actions = game.legal_actions()
    laying = [action for action in actions if not action_name(action).startswith(("draw", "discard"))]
    options = laying or actions
    return options[hashlib.sha256(f"{seed} {number}".encode()).digest()[0] % len(options)]


def recording(preset, players, seed):
    """One round: the deal, a line a turn with the number of legal moves after each move's name, and the end."""
    game = Game(Rules.preset(preset, players, hand_size=5, max_rounds=1), seed)
    lines, turn, number = [f"{game.rules}; seed {seed}", "", str(game), ""], [], 0
    while not game.over:
        seat, action, number = game.current_player, pick(game, seed, number), number + 1
        drawn = (
            f" {game.position()['stock'][-1]}" if action_name(action) == "draw stock" and game.view().stock_size else ""
        )
        turn.append(f"{action_name(action)}{drawn} [{len(game.legal_actions())}]")
        game.apply(action)
        if game.over or game.current_player != seat:
            lines.append(f"seat {seat}: {', '.join(turn)}")
            turn = []
    return "\n".join([*lines, "", str(game), ""])


def path_of(preset, players):
    return GAMES / f"{preset}-{players}.txt"


@pytest.mark.parametrize(("preset", "players", "seed"), RECORDED)
@pytest.mark.golden
def test_a_recorded_game_goes_the_same_way(preset, players, seed):
    assert recording(preset, players, seed) == path_of(preset, players).read_text(encoding="utf-8")


if __name__ == "__main__":
    for preset, players, seed in RECORDED:
        path_of(preset, players).write_text(recording(preset, players, seed), encoding="utf-8", newline="\n")
