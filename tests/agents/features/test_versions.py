"""Released features never change, and the manual's tables are those of the declarations."""

import json
import os
from pathlib import Path

import numpy as np
import safetensors.numpy

from rummy500.agents import Decisions, load_agent, move_features
from rummy500.agents.features.columns import Column, Columns
from rummy500.agents.features.v1.columns import CONTEXT_COLUMNS, HAND_COLUMNS
from rummy500.agents.features.versions import FEATURE_SETS
from rummy500.agents.trained.weights import load_weights
from rummy500.env import Game, Rules
from rummy500.env.game import game_records
from rummy500.train import train

ROOT = Path(__file__).parents[3]
GOLDEN = ROOT / "tests" / "data" / "formats" / "features-1.safetensors"
MANUAL = ROOT / "docs" / "features.md"


def test_version_1_gives_the_values_and_moves_of_the_first_release():
    golden = safetensors.numpy.load_file(GOLDEN)
    champion = load_agent("champion")
    search = load_agent("search:64", seed=3)
    found = {name: [] for name in golden if name != "games"}
    for stored in json.loads(golden["games"].tobytes()):
        game = Game.from_position(Rules.from_dict(stored["rules"]), stored["position"])
        view = game.view()
        inputs = champion.networks.inputs(Decisions.from_views([view]))
        found["moves"].append(inputs.moves)
        found["critic"].append(champion.networks.critic_inputs(inputs.state, game_records(game), np.zeros(1, np.int64)))
        found["moves_without_belief"].append(move_features(view).moves)
        found["champion"].append([champion.act(view)])
        found["search"].append([search.act(view)])
    for name, parts in found.items():  # Other processors round the belief a little differently.
        np.testing.assert_allclose(np.concatenate(parts), golden[name], atol=1e-4, err_msg=name)
    assert golden["moves"].any(axis=0).all() and golden["critic"].any(axis=0).all()


def test_versions_differ_in_size_which_is_how_their_names_are_found():
    assert len({(known.moves.size, known.state.size) for known in FEATURE_SETS.values()}) == len(FEATURE_SETS)


def test_another_version_lives_beside_the_first(monkeypatch, tmp_path):
    first = FEATURE_SETS[1]

    def encode(belief, views, offsets, actions, state, moves):
        old = first.moves.empty(len(actions))
        first.encode(belief, views, offsets, actions, state, old)
        moves[:] = np.column_stack([old, actions % 2])

    columns = Columns(*first.moves.columns, Column("odd", "The action's id is odd."))
    monkeypatch.setitem(FEATURE_SETS, 99, first._replace(version=99, moves=columns, encode=encode))
    train(tmp_path, features=99, games=32, steps=8, minibatches=2, decisions=1, judge="champion", judge_matches=8)
    view = Game(seed=1).view()
    assert load_weights(tmp_path).design.features == 99
    assert load_agent(f"search:32:{tmp_path}").act(view) in view.legal_actions()
    assert move_features(view, 99).move_names == (*move_features(view).move_names, "odd")


def table(columns):
    scales = {1: "", 1 / 3: "⅓"}
    rows = [f"| `{name}` | {meaning} | {scales.get(scale, scale)} |" for name, meaning, scale in columns.columns]
    return "\n".join(["| column | meaning | scale |", "|---|---|--:|", *rows]) + "\n"


TABLES = {
    **{f"Moves, version {number}": known.moves for number, known in FEATURE_SETS.items()},
    **{f"State, version {number}": known.state for number, known in FEATURE_SETS.items()},
    "The critic's hands, version 1": HAND_COLUMNS,
    "The belief's context, version 1": CONTEXT_COLUMNS,
}


def test_the_manual_has_the_declared_columns():
    """RUMMY500_RECORD=1 writes them."""
    manual = MANUAL.read_text(encoding="utf-8")
    tables = "".join(f"\n## {title}\n\n{table(columns)}" for title, columns in TABLES.items())
    expected = manual.partition("\n## Moves, version 1")[0] + tables
    if os.environ.get("RUMMY500_RECORD"):
        MANUAL.write_text(manual := expected, encoding="utf-8")
    assert manual == expected
