"""Released features never change, and the manual's tables are those of the declarations."""

import json
import os
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from rummy500.agents import Decisions, load_agent, move_features
from rummy500.agents.features.columns import Column, Columns
from rummy500.agents.features.v1.columns import HAND_COLUMNS
from rummy500.agents.features.v2.columns import TRUTH_COLUMNS
from rummy500.agents.features.versions import FEATURE_SETS
from rummy500.agents.trained.networks import Networks
from rummy500.agents.trained.weights import champion_weights, load_weights, with_features
from rummy500.env import Game, Rules, action_id
from rummy500.env.games.game import game_records
from rummy500.train import train

ROOT = Path(__file__).parents[3]
SAMPLES = ROOT / "tests" / "data" / "formats"
MANUAL = ROOT / "docs" / "features.md"


def golden_values(version):
    return safetensors.numpy.load_file(SAMPLES / f"features-{version}.safetensors")


def golden_games(version):
    stored = json.loads(golden_values(version)["games"].tobytes())
    return [Game.from_position(Rules.from_dict(each["rules"]), each["position"]) for each in stored]


def values_today(version):
    """The features in the golden games, and the moves of the champion that reads them."""
    champion = load_agent(f"champion-v{version}")
    found = defaultdict(list)
    for game in golden_games(version):
        view = game.view()
        inputs = champion.networks.inputs(Decisions.from_views([view]))
        found["moves"].append(inputs.moves)
        found["critic"].append(champion.networks.critic_inputs(inputs.state, game_records(game), np.zeros(1, np.int64)))
        found["moves_without_belief"].append(move_features(view, version).moves)
        found["champion"].append([champion.act(view)])
    return {name: np.concatenate(parts) for name, parts in found.items()}


@pytest.mark.parametrize("version", [1, 2])
def test_a_version_gives_the_values_and_moves_that_it_was_released_with(version):
    golden = golden_values(version)
    for name, values in values_today(version).items():  # Other processors round the belief a little differently.
        np.testing.assert_allclose(values, golden[name], atol=1e-4, err_msg=name)
    assert golden["moves"].any(axis=0).all() and golden["critic"].any(axis=0).all()


def test_versions_differ_in_size_which_is_how_their_names_are_found():
    assert len({(known.moves.size, known.state.size) for known in FEATURE_SETS.values()}) == len(FEATURE_SETS)


def test_another_version_lives_beside_the_first(monkeypatch, tmp_path):
    first = FEATURE_SETS[1]

    def encode(views, chances, offsets, actions, state, moves):
        old = first.moves.empty(len(actions))
        first.encode(views, chances, offsets, actions, state, old)
        moves[:] = np.column_stack([old, actions % 2])

    columns = Columns(*first.moves.columns, Column("odd", "The action's id is odd."))
    monkeypatch.setitem(FEATURE_SETS, 99, first._replace(version=99, moves=columns, encode=encode))
    train(tmp_path, features=99, games=32, steps=8, minibatches=2, decisions=1, judge="champion", judge_matches=8)
    view = Game(seed=1).view()
    assert load_weights(tmp_path).design.features == 99
    assert load_agent(f"search:32:{tmp_path}").act(view) in view.legal_actions()
    assert move_features(view, 99).move_names == (*move_features(view).move_names, "odd")


def test_weights_move_to_a_later_version_without_changing_their_play():
    old = champion_weights("champion-v1")
    decisions = Decisions.from_views([game.view() for game in golden_games(1) if game.rules == Rules()])
    before, after = (Networks(weights).scores(decisions) for weights in (old, with_features(old, 2)))
    assert with_features(old, 2).design.features == 2
    assert after == pytest.approx(before, abs=1e-3)


def version_2_values(position):
    """Gives the unscaled value of a move's column. Both seats have melded, and 4H 5H 6H are on the table."""
    melds = [{"cards": ["4H", "5H", "6H"], "owners": [0, 0, 0]}]
    table = {"melds": melds, "phase": "play", "opened": [True, True]}
    features = move_features(Game.from_position(Rules(jokers=0), table | position).view(), 2)

    def value(move, name):
        row = features.actions.tolist().index(action_id(move))
        column = features.move_names.index(name)
        return features.moves[row, column] * FEATURE_SETS[2].moves.scales[column]

    return value


def test_version_2_sees_which_moves_let_the_next_seat_go_out():
    hands = [["7H", "3H", "KC", "2D"], ["8H", "QS"]]
    value = version_2_values({"hands": hands, "known": [[], hands[1]], "pile": ["9C"]})
    moves = "lay 7H high", "discard 7H", "lay 3H low", "discard 3H", "discard KC"
    assert [value(move, "reply_goes_out") for move in moves] == [1, 1, 0, 0, 0]
    assert [value(move, "reply_points") for move in moves] == pytest.approx([5, 0, 0, 0, 0])


@pytest.mark.parametrize(("scores", "wins"), [([490, 400], True), ([400, 490], False)])
def test_version_2_sees_what_going_out_would_do_to_the_match(scores, wins):
    melds = [{"cards": ["4H", "5H", "6H"], "owners": [0, 0, 0]}, {"cards": ["QC", "QD", "QH"], "owners": [1, 1, 1]}]
    value = version_2_values({"hands": [["7H", "KC"], ["2S"]], "pile": ["9C"], "melds": melds, "scores": scores})
    assert value("lay 7H high", "out_ends_match") > 0.7
    assert (value("lay 7H high", "gain_if_out") > 0.05) == wins
    assert (value("lay 7H high", "gain_if_out") < -0.05) != wins
    assert (value("lay 7H high", "gain_if_caught") > 0) == wins
    if wins:  # Being caught is reckoned with more doubt, which lifts it slightly where the match is lost either way.
        assert value("lay 7H high", "gain_if_caught") < value("lay 7H high", "gain_if_out")


def test_version_2_looks_one_draw_ahead():
    value = version_2_values({"hands": [["KC", "KS", "2D"], ["9S"]], "pile": ["KD", "8C"]})
    unseen = 52 - 3 - 2 - 3
    # 3H and 7H are laid off. The king of hearts makes a meld only beside a card to close with.
    assert value("discard 2D", "draw_gain") == pytest.approx(2 * 5 / unseen)
    assert value("discard 2D", "draw_leaves_two") == pytest.approx(2 / unseen)
    assert value("discard KC", "fit_chance") == pytest.approx(2 / unseen)
    assert value("discard 2D", "later_pile_gain") == pytest.approx(30) == value("discard KC", "later_pile_gain")
    assert value("discard 2D", "next_takes") < value("discard KC", "next_takes")


def table(columns, skip=0):
    scales = {1: "", 1 / 3: "⅓"}
    rows = [f"| `{name}` | {text} | {scales.get(scale, scale)} |" for name, text, scale in columns.columns[skip:]]
    return "\n".join(["| column | meaning | scale |", "|---|---|--:|", *rows]) + "\n"


def tables():
    """A version that only adds columns lists just those."""
    found = {}
    for part, title in (("moves", "Moves"), ("state", "State"), ("context", "The belief's context")):
        earlier = ()
        for number, known in FEATURE_SETS.items():
            columns = getattr(known, part)
            kept = len(earlier) * (columns.names[: len(earlier)] == earlier)
            found[f"{title}, {'added in ' * bool(kept)}version {number}"] = table(columns, kept)
            earlier = columns.names
    return found | {
        "The critic's hands": table(HAND_COLUMNS),
        "The critic's endings, added in version 2": table(TRUTH_COLUMNS),
    }


def test_the_manual_has_the_declared_columns():
    """RUMMY500_RECORD=1 writes them."""
    manual = MANUAL.read_text(encoding="utf-8")
    declared = "".join(f"\n## {title}\n\n{text}" for title, text in tables().items())
    expected = manual.partition("\n## Moves, version 1")[0] + declared
    if os.environ.get("RUMMY500_RECORD"):
        MANUAL.write_text(manual := expected, encoding="utf-8")
    assert manual == expected
