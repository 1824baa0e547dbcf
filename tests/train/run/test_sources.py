"""Where two sources of a setting meet, the user gets what they asked for, or a refusal that names both."""

import functools

import pytest

from rummy500.agents.nets.tensor_file import checksum
from rummy500.agents.trained.weights import CHAMPIONS, champion_weights
from rummy500.env import Rules, Rummy500Error
from rummy500.train import CardNet, train
from rummy500.train.run.config import make_config
from rummy500.train.run.folder import read_checkpoint
from rummy500.train.run.sources import gathered, new_config
from rummy500.train.run.start import first_checkpoint
from rummy500.train.run.user_code import UserCode

SHORT = {"games": 32, "steps": 16, "minibatches": 2, "judge": "let", "judge_matches": 8, "decisions": 1}
PAGAT = Rules.preset("pagat", 4, target=100)


@pytest.fixture(scope="module")
def pagat(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pagat")
    train(folder, **SHORT, rules=PAGAT, width=9, depth=3, critic_width=11, quiet=True)
    return folder


def test_init_brings_its_shape_and_rules_and_says_so(pagat, tmp_path, capsys):
    train(tmp_path, **SHORT, init=pagat)
    config = read_checkpoint(tmp_path).config
    assert (config.tables, config.design) == ((PAGAT,), read_checkpoint(pagat).config.design)
    assert f"from the weights of {pagat} on pagat, 4 players, target=100." in capsys.readouterr().err


@pytest.mark.parametrize(
    ("given", "rules", "features"),
    [
        ({"players": 2}, Rules.preset("pagat", 2, target=100), 1),
        ({"house": {"top_only": True}}, Rules.preset("pagat", 4, target=100, top_only=True), 2),
        ({"rules": "swedish"}, Rules.preset("swedish"), 1),
        ({"tables": [{"players": 3}], "features": 2}, Rules.preset("danish", 3), 2),
    ],
)
def test_other_rules_win_over_those_of_init(pagat, given, rules, features):
    config = new_config({"init": str(pagat), **given})
    assert (config.tables, config.settings.features, config.settings.width) == ((rules,), features, 9)
    assert first_checkpoint(config, UserCode()).weights.design == config.design


def test_init_keeps_the_shares_of_several_tables(tmp_path):
    train(tmp_path, **SHORT, tables=[{"share": 3}, {"preset": "swedish"}], quiet=True)
    assert new_config({"init": str(tmp_path / "last.safetensors")}).shares == (3, 1)


@pytest.mark.parametrize(("name", "version"), [*zip(CHAMPIONS, CHAMPIONS, strict=True), ("champion", CHAMPIONS[-1])])
def test_a_run_starts_from_a_champion_and_stores_its_version(name, version):
    config = new_config({"init": name})
    assert (config.settings.init, config.tables) == (version, (Rules(),))
    assert checksum(first_checkpoint(config, UserCode()).weights.tensors) == checksum(champion_weights(version).tensors)


@pytest.mark.parametrize("version", ["champion-v1", "champion-v2"])
def test_stored_settings_keep_the_champion_that_they_started_from(version):
    stored = {"format": 2, "init": "champion", "depth": champion_weights(version).design.depth}
    assert make_config(stored).settings.init == version


@pytest.mark.parametrize(
    ("given", "features"),
    [
        ({}, 1),
        ({"house": {"aces": "high", "top_only": True}}, 2),
        ({"tables": [{}, {"top_must_be_laid": True}]}, 2),
        ({"format": 1, "house": {"aces": "low"}}, 2),
        ({"house": {"aces": "high"}, "features": 1}, 1),
    ],
)
def test_the_default_features_see_the_rules(given, features):
    assert make_config(given).settings.features == features


@pytest.mark.parametrize(
    ("file", "given", "expected"),
    [
        ("decisions = 5", {"minutes": 3}, {"minutes": 3}),
        ("minutes = 3", {"decisions": 5}, {"decisions": 5}),
        ("format = 2\nminutes = 10\ndecisions = 5", {}, {"decisions": 5}),
        ("seeds = [1, 2]", {"seed": 7}, {"seed": 7}),
        ("players = 3", {"rules": {"preset": "pagat", "players": 4}}, {"rules": "pagat", "players": 4}),
        ("players = 3\nhouse = {wrap = true}", {"rules": "pagat"}, {"rules": Rules.preset("pagat", 3, wrap=True)}),
        ("house = {players = 3}", {"players": 4}, {"players": 4}),
        ("house = {target = 50}", {"rules": Rules(target=90)}, {"house": {"target": 90}}),
    ],
)
def test_what_is_given_wins_over_the_file(tmp_path, file, given, expected):
    (tmp_path / "s.toml").write_text(file)
    assert make_config(gathered(tmp_path / "s.toml", given)) == make_config(expected)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"minutes": 2}, "minutes is 2 and decisions is 1"),
        ({"seed": 0, "seeds": "1,2"}, "seed is 0 and seeds is 1,2"),
        ({"players": 3, "house": {"players": 4}}, "players is 3, but house has players=4"),
        ({"tables": [{}], "players": 3}, "either rules, players and house, or"),
        ({"learner": "dmc", "gae_lambda": 0.5}, "gae_lambda is 0.5, but the learner dmc has its own of 1.0"),
        ({"optimizer": "adam", "weight_decay": 0.5}, "weight_decay is 0.5, but the optimizer is adam"),
        ({"network": functools.partial(CardNet, width=8)}, "Shape it with --network cards"),
        ({"init": "champion-v2", "features": 1}, "has --features 2, but the settings say 1"),
        ({"init": "champion", "network": "plain"}, "has --network scorer, but the settings say plain"),
    ],
)
def test_what_cannot_both_hold_is_refused_with_both(tmp_path, given, message):
    with pytest.raises(Rummy500Error, match=message):
        train(tmp_path / "run", **SHORT | given)
    assert not (tmp_path / "run").exists()


def test_stored_settings_hold_only_the_length_that_counts(pagat):
    lines = (pagat / "settings.toml").read_text().splitlines()
    assert [line for line in lines if line.startswith(("minutes", "decisions"))] == ["decisions = 1"]


@pytest.mark.parametrize(
    "change", [{"house": {"top_only": True}}, {"players": 4}, {"learner": "dmc"}, {"network": "cards"}], ids=str
)
def test_the_defaults_in_a_runs_file_follow_what_is_changed(tmp_path, change):
    chosen = {"rules": "pagat", "clip": 0.3, "entropy": 0.5}
    (tmp_path / "settings.toml").write_text(make_config(chosen).to_toml())
    assert make_config(gathered(tmp_path / "settings.toml", change)) == make_config(chosen | change)
