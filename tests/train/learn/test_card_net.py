"""The network for cards: its symmetry, what it can see, and that its three forms agree."""

import itertools
import re

import numpy as np
import pytest
import torch
from selfplay import played_games

from rummy500.agents import Decisions, load_agent
from rummy500.agents.moves import rows_of
from rummy500.env import ACTION_COUNT, Game, Rules, Rummy500Error, action_name, observation_layout
from rummy500.train import CardNet, save_weights

SUITS = "CDHS"
TABLES = [Rules(), Rules.preset("pagat", 5), Rules.preset("wikibooks", 3), Rules.preset("danish", 8, jokers=4)]


def random_network(players, **shape):
    torch.manual_seed(0)
    network = CardNet(players, **shape)
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter, std=0.2)
    return network


def decisions_under(rules):
    games = played_games(rules, 12 * rules.players)
    return games.arena.decisions(games.waiting)


def with_suits(text, order):
    return re.sub(r"(?<=[\dTAJQK])[CDHS]", lambda suit: order[SUITS.index(suit[0])], text)


def permuted_actions(order):
    """For each action, its id after the suits are renamed. Worked out from the names alone."""

    def key(name):
        verb, *words = name.split()
        return verb, frozenset(words)

    names = [action_name(action) for action in range(ACTION_COUNT)]
    ids = {key(name): action for action, name in enumerate(names)}
    return [ids[key(with_suits(name, order))] for name in names]


def permuted_places(order, players):
    """Likewise for each place in the observation."""
    layout = observation_layout(players)
    places = np.arange(max(part.stop for part in layout.values()))
    cards = np.array([SUITS.index(suit) * 13 + rank for suit in order for rank in range(13)])
    for name, part in layout.items():
        if part.stop - part.start >= 52:
            for start in range(part.start, part.stop - 51, 52 if name == "pile_order" else 53):
                places[start : start + 52] = start + cards
    return places


@pytest.mark.parametrize("rules", TABLES[:2], ids=str)
@torch.no_grad()
def test_permuting_the_suits_permutes_the_logits(rules):
    network = random_network(rules.players)
    decisions = decisions_under(rules).take(np.arange(40))
    observations, masks = decisions.observations(), decisions.masks()
    logits, values = network(observations)
    assert logits.std(dim=1).min() > 0.5
    for order in itertools.permutations(SUITS):
        actions = permuted_actions(order)
        renamed, legal = np.empty_like(observations), np.empty_like(masks)
        renamed[:, permuted_places(order, rules.players)] = observations
        legal[:, actions] = masks
        found, found_values = network(renamed)
        assert torch.allclose(found[:, actions], logits, atol=1e-3)
        assert torch.allclose(found_values, values, atol=1e-3)
        assert torch.allclose(network(renamed, legal)[0][:, actions][masks == 1], logits[masks == 1], atol=1e-3)
        assert (order == tuple(SUITS)) == torch.allclose(found, logits, atol=1e-3)


def test_hidden_cards_cannot_reach_the_logits(tmp_path):
    network = random_network(2)
    save_weights(network, tmp_path / "net.safetensors")
    agent = load_agent(tmp_path / "net.safetensors")
    game = Game(seed=3)
    redealt = 0
    for seed in range(60):
        twin = game.view().sample(seed)
        redealt += twin.position()["hands"] != game.position()["hands"]
        assert torch.equal(network(twin.view().observe()[0])[0], network(game.view().observe()[0])[0])
        assert agent.policy(twin.view()) == agent.policy(game.view())
        game.apply(agent.act(game.view()))
    assert redealt > 50


@pytest.mark.parametrize("rules", TABLES, ids=str)
def test_all_cards_the_picked_cards_and_compiled_code_agree(rules, tmp_path):
    network = random_network(rules.players, width=37, depth=3, table_width=70)
    decisions = decisions_under(rules)
    moves = rows_of(decisions.offsets), decisions.actions
    gradients = []
    for masks in (None, decisions.masks()):
        logits, values = network(decisions.observations(), masks)
        gradients.append(torch.autograd.grad(logits[moves].mean() + values.mean(), network.card)[0])
    every_logit, every_value = network(decisions.observations())
    assert torch.allclose(logits[moves], every_logit[moves], atol=1e-3) and torch.allclose(
        values, every_value, atol=1e-3
    )
    assert torch.allclose(*gradients, atol=1e-3)
    assert (logits[decisions.masks() == 0] == -1e8).all()
    save_weights(network, tmp_path / "net.safetensors", rules)
    networks = load_agent(tmp_path / "net.safetensors").networks
    scores, compiled_values = networks.policy.scores_and_values(networks.inputs(decisions))
    assert scores == pytest.approx(logits[moves].detach().numpy(), abs=1e-3)
    assert compiled_values[:, 0] == pytest.approx(values.detach().numpy(), abs=1e-3)
    alone = [networks.scores(decisions.take(np.array([index]))) for index in range(len(decisions))]
    assert np.concatenate(alone).tolist() == scores.tolist()


def test_a_deep_draw_is_weighed_at_the_card_that_it_reaches():
    network = CardNet(2, depth=2)
    for parameter in network.parameters():
        torch.nn.init.zeros_(parameter)
    with torch.no_grad():
        network.card[-14:, 0] = torch.arange(14.0)  # The card's rank, from the ace's 0 to the joker's 13.
        network.from_card[0, 0] = 1
        network.last[0] = 1
    position = {"hands": [["7H"], ["8H"]], "pile": ["KC", "*", "3S", "5D"]}
    observation, _ = Game.from_position(Rules.preset("pagat"), position).view().observe()
    assert network(observation)[0][3:6].tolist() == [2, 13, 12]


def test_it_takes_any_leading_axes_and_any_numbers():
    network = random_network(2)
    observation, mask = Game(seed=1).view().observe()
    for leading in [(), (0,), (2, 3)]:
        for masks in (None, np.broadcast_to(mask, (*leading, ACTION_COUNT)).copy()):
            logits, values = network(np.broadcast_to(observation, (*leading, len(observation))).copy(), masks)
            assert (logits.shape, values.shape) == ((*leading, ACTION_COUNT), leading)
    wild = np.random.default_rng(0).normal(0, 100, (4, len(observation)))
    assert network(wild, np.ones((4, ACTION_COUNT)))[0].isfinite().all() and network(wild)[0].isfinite().all()
    with pytest.raises(Rummy500Error, match="table's number of players"):
        network(Game(Rules(players=3)).view().observe()[0])
    with pytest.raises(Rummy500Error, match="masks must have shape"):
        network(observation, mask[1:])


def test_saved_weights_load_as_the_same_network(tmp_path):
    network = random_network(3, width=9, depth=3, table_width=10)
    save_weights(network, tmp_path / "new" / "net.safetensors")
    observations = Decisions.from_views([Game(Rules(players=3), 1).view()]).observations()
    assert torch.equal(CardNet.load(tmp_path / "new" / "net.safetensors")(observations)[0], network(observations)[0])
    with pytest.raises(Rummy500Error, match="holds no CardNet"):
        CardNet.load("champion")
    with pytest.raises(Rummy500Error, match="for 3 players, but the rules are for 2"):
        save_weights(network, tmp_path / "other.safetensors", Rules())
