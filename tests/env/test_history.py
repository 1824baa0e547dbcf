"""A view has its round's moves, wherever it comes from, and equal views hash alike."""

import pickle
import random

import pytest
from model.chance import STYLES, choose, moments

from rummy500.env import BatchEnv, Game, MatchRecord, Rules, Rummy500Error, env
from rummy500.env.games.history import NO_MOVE

RULES = Rules.preset("danish", 3, max_rounds=2, target=100_000)


def test_a_game_its_copies_the_environment_and_a_replay_tell_the_rounds_moves():
    game = Game(RULES, seed=1)
    table = env(RULES)
    table.reset(seed=1)
    rng = random.Random(0)
    moves = []
    played = []
    told = []
    while not game.over:
        earlier = game.view()
        rounds = len(game.round_scores)
        played.append(choose(rng, game.legal_actions(), STYLES["goes out"]))
        moves.append((game.current_player, played[-1]))
        game.apply(played[-1])
        table.step(played[-1])
        assert earlier.history == moves[:-1]
        if len(game.round_scores) > rounds:
            assert game.last_round.view().history == moves
            moves = moves if game.over else []
        copies = (game, game.clone(), pickle.loads(pickle.dumps(game)), game.view(1).sample(0), table.game)
        assert all(copy.view(2).history == moves for copy in copies)
        assert table.view("player_0").history == moves
        told.append(list(moves))
    assert [step.after.view().history for step in MatchRecord.from_moves(RULES, 1, played).steps()] == told


def test_a_clone_a_refused_move_and_a_changed_list_leave_the_history_alone():
    game = Game(seed=0)
    game.clone().apply(0)
    game.apply(1)
    with pytest.raises(Rummy500Error):
        game.apply(0)
    view = game.view()
    view.history.clear()
    assert view.history == [(0, 1)]


def test_after_a_position_the_history_starts_there_and_is_no_part_of_equality():
    game = Game(seed=0)
    game.apply(0)
    loaded = Game.from_position(game.rules, game.position())
    assert (loaded.view().history, loaded.view()) == ([], game.view())


@pytest.mark.parametrize("options", [{"history": 5, "output": "compact", "threads": 2}, {"episode": "round"}])
def test_a_batch_tells_what_its_games_would(options):
    batch = BatchEnv(3, RULES, **options)
    batch.reset(seed=0)
    games = [batch.game(index) for index in range(batch.size)]
    lengths = []
    for _ in range(700):
        actions = batch.random_actions()
        out = batch.step(actions)
        for index, game in enumerate(games):
            game.apply(actions[index])
            moves = [] if out.done[index] else game.view().history
            assert batch.view(index).history == moves
            games[index] = batch.game(index)
            if "history" in options:
                latest = [[(seat - out.player[index]) % 3, action] for seat, action in moves]
                assert batch.history[index].tolist() == ([[NO_MOVE] * 2] * 5 + latest)[-5:]
            lengths.append(len(moves))
    assert max(lengths) > 128 and 0 in lengths  # The log has grown, and started again.
    batch.reset(seed=0)
    assert batch.view(0).history == []


def test_the_array_must_be_asked_for():
    batch = BatchEnv(2)
    assert len(batch.reset(seed=0)) == 6
    with pytest.raises(Rummy500Error, match="history=16"):
        _ = batch.history


@pytest.mark.slow
def test_equal_views_hash_alike_and_others_seldom_do():
    views = []
    for game in moments(0, 600):
        view = game.view(len(views) % game.rules.players)
        loaded = Game.from_position(game.rules, game.position()).view(view.seat)
        assert len({view, loaded, view.sample(0).view(view.seat)}) == 1
        views.append(view)
    assert len(set(map(hash, views))) > 0.99 * len({str(view.to_dict()) for view in views})


def test_views_that_differ_only_in_the_piles_order_are_unequal():
    views = [
        Game.from_position(Rules(), {"hands": [["2C"], ["3C"]], "pile": pile}).view()
        for pile in (["4C", "5C"], ["5C", "4C"])
    ]
    assert len(set(views)) == 2
