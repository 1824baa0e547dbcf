"""Released features never change, and the manual's tables are those of the declarations."""

import json
import os
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from rummy500.agents import Decisions, SlotAgent, batch_move_features, load_agent, move_features
from rummy500.agents.features.feature_set import Column, Columns
from rummy500.agents.features.v1.columns import HAND_COLUMNS
from rummy500.agents.features.v2.columns import TRUTH_COLUMNS
from rummy500.agents.features.versions import FEATURE_SETS
from rummy500.agents.trained.networks import Networks
from rummy500.agents.trained.weights import champion_weights, load_weights, with_features
from rummy500.env import BatchEnv, Game, Rules, Rummy500Error, action_id
from rummy500.env.games.game import game_records
from rummy500.env.rules import HOUSE_FIELDS, PRESETS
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
@pytest.mark.golden
def test_a_version_gives_the_values_and_moves_that_it_was_released_with(version):
    golden = golden_values(version)
    today = values_today(version)
    assert golden.keys() == {"games", *today}
    for name, values in today.items():  # Other processors round the belief a little differently.
        np.testing.assert_allclose(values, golden[name], atol=1e-4, err_msg=name)
    assert golden["moves"].any(axis=0).all() and golden["critic"].any(axis=0).all()


def test_a_version_is_not_told_by_its_sizes(monkeypatch):
    first = FEATURE_SETS[1]
    renamed = Columns(*(column._replace(name=column.name.upper()) for column in first.moves.columns))
    monkeypatch.setitem(FEATURE_SETS, 99, first._replace(version=99, moves=renamed))
    view = Game(seed=1).view()
    assert [move_features(view, version).move_names[0] for version in (1, 99)] == ["stock", "STOCK"]
    features = move_features(view, 2)
    assert len(features._replace(moves=features.moves[:, :3]).state_names) == len(features.state)


def test_a_version_is_any_librarys_whole_number():
    view = Game(seed=1).view()
    for two in (np.int64(2), np.uint8(2), np.array(2)):
        assert type(version := move_features(view, two).version) is int and version == 2
    for wrong in (True, np.True_, 1.0, np.float32(2), "2", 0, [1]):
        with pytest.raises(Rummy500Error, match="no feature version"):
            move_features(view, wrong)


@pytest.mark.parametrize(
    ("rules", "version"),
    [
        *((Rules.preset(name), 1) for name in PRESETS),
        *((Rules(aces=aces), 2) for aces in ("high", "low")),
        (Rules(top_only=True), 2),
        (Rules(top_must_be_laid=True), 2),
    ],
    ids=str,
)
def test_the_default_version_follows_the_rules(rules, version):
    game = Game(rules, 1)
    game.apply(action_id("draw stock"))
    view = game.view()
    batch = BatchEnv(2, rules=rules)
    batch.reset(seed=1)
    for features in (move_features(view), Decisions.from_views([view]).features(), batch_move_features(batch)):
        assert (features.version, features.state.shape[-1]) == (version, FEATURE_SETS[version].state.size)
    assert move_features(view, 1).version == 1

    shown = []
    for given in (None, 1):
        SlotAgent(lambda seen, _: shown.append(seen["state"][0]) or 0, features=given).act(view)
    assert [state.tolist() for state in shown] == [move_features(view, each).state.tolist() for each in (version, 1)]


OTHER_VALUES = {
    **{"decks": 2, "jokers": 2, "hand_size": 9, "pile_draw": "all", "pile_penalty": 50, "aces": "high"},
    **{"low_ace_points": 5, "joker_points": 15, "going_out_bonus": 25, "reshuffles": 0, "target": 300},
    **{"stall_turns": 10, "max_rounds": 5},
}


@pytest.mark.parametrize("rule", HOUSE_FIELDS)
def test_the_default_features_show_each_rule(rule):
    """A new house rule fails here until a version shows it, and `default_version` chooses that version."""
    position = {"hands": [["AH", "2H", "3H", "*", "9C"], ["KS"]], "pile": ["4S"], "phase": "play", "idle_turns": 3}
    changed = Rules(**{rule: OTHER_VALUES.get(rule, not getattr(Rules(), rule))})
    version = move_features(Game(changed, 0).view()).version
    seen = []
    for rules in (Rules(), changed):
        dealt = Game(rules, 0).view()
        placed = Game.from_position(rules, position | {"first_turn": [False, False]}).view()
        seen.append([move_features(view, version).state.tolist() for view in (dealt, placed)])
    assert (seen[0] == seen[1]) == (rule in ("quiet_first_turn", "max_rounds"))  # The manual names these two.


@pytest.mark.slow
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
