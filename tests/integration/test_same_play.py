"""The AEC environment, `BatchEnv` and `Game` are one game."""

import numpy as np
import pytest

from rummy500.env import BatchEnv, Rules, env

GAMES, STEPS = 5, 400
RULES = [
    Rules.preset("danish", target=40, max_rounds=2, reshuffles=1, hand_size=3),
    Rules.preset("pagat", players=5, target=40, max_rounds=2),
    Rules.preset("wikibooks", players=8, target=40, max_rounds=2, hand_size=3, reshuffles=0),
]


def expected_rewards(game, episode, reward):
    """From the scores of a `Game` that has just ended a round."""
    scores = np.array(game.round_scores[-1], float)
    if reward == "points":
        return scores
    if reward == "margin":
        return scores - (scores.sum() - scores) / (len(scores) - 1)
    won = scores == scores.max() if episode == "round" else np.arange(len(scores)) == game.winner
    return np.where(won, 1 / won.sum(), -1 / (~won).sum()) if 0 < won.sum() < len(won) else 0 * scores


@pytest.mark.parametrize("rules", RULES, ids=lambda rules: rules.name)
@pytest.mark.parametrize(
    ("episode", "reward", "threads"),
    [("match", "win", 1), ("match", "points", 2), ("round", "margin", 3), ("round", "win", 8)],
)
def test_same_observations_masks_and_rewards(rules, episode, reward, threads):
    batch = BatchEnv(GAMES, rules, episode=episode, reward=reward, threads=threads)
    out, endings = batch.reset(seed=1), 0
    tables = [env(rules, episode=episode, reward=reward) for _ in range(GAMES)]
    for index, table in enumerate(tables):
        table.reset(seed=batch.game(index).seed)
    games = [table.game for table in tables]
    for _ in range(STEPS):
        for index, (table, game) in enumerate(zip(tables, games, strict=True)):
            assert out.player[index] == game.current_player == table.possible_agents.index(table.agent_selection)
            for observation, mask in (table.last()[0].values(), game.view().observe()):
                assert (observation == out.observation[index]).all()
                assert (mask == out.action_mask[index]).all()
        actions = batch.random_actions()
        out = batch.step(actions)
        for index, (table, game) in enumerate(zip(tables, games, strict=True)):
            rounds = len(game.round_scores)
            table.step(actions[index])
            game.apply(actions[index])
            scored = len(game.round_scores) > rounds
            assert list(table.rewards.values()) == out.rewards[index].tolist()
            assert np.allclose(out.rewards[index], expected_rewards(game, episode, reward) if scored else 0)
            _, _, terminated, truncated, _ = table.last(observe=False)
            assert (terminated or truncated) == out.done[index] == (scored if episode == "round" else game.over)
            assert truncated == out.truncated[index] == (game.over and game.winner is None)
            if out.done[index]:
                table.reset()
                games[index], endings = table.game, endings + 1
    assert endings > 0


def test_threads_change_nothing():
    batches = [BatchEnv(37, episode="round", reward="margin", threads=threads) for threads in (1, 2, 7)]
    for batch in batches:
        batch.reset(seed=2)
    for _ in range(STEPS):
        first, *others = (batch.step(batch.random_actions()) for batch in batches)
        assert all((a == b).all() for other in others for a, b in zip(first, other, strict=True))
