"""Each part of the observation says what the position says, and the position remembers what was played."""

import random

import numpy as np
import pytest
from model.chance import NAMES, choose, random_rules, random_style
from model.compare import Pair
from model.melds import JOKER, PACK, changes, held, named

from rummy500.env import Game, Rules, env, observation_layout
from rummy500.env.observations.layout import observation_bounds

CARDS = [*PACK, JOKER]


def counts(cards, kinds=CARDS):
    return [cards.count(card) for card in kinds]


def pile_order(pile):
    order, above = [0] * 108, []
    for depth, card in enumerate(reversed(pile), 1):
        copy = above.count(card)
        order[104 + copy if card == JOKER else PACK.index(card) + 52 * copy] = 1 / depth
        above.append(card)
    return order


def expected_parts(model, position, seat):
    rules = model.rules
    seats = [(seat + offset) % rules.players for offset in range(rules.players)]
    table = [card for meld in model.melds for card in meld]
    wanted = {move for meld in model.melds for move in changes(meld, model.line)}
    taken = model.duty.taken if model.duty else []
    duty_cards = {"top_or_all": [], "all": taken}.get(model.duty.way, taken[:1]) if model.duty else []
    return {
        "hand": counts(model.hands[seat]),
        "pile": counts(model.pile),
        "pile_order": pile_order(model.pile),
        "melded": counts([held(card) for card in table]),
        **{f"fits_{end}": [f"lay {card} {end}" in wanted for card in PACK] for end in ("low", "high", "set")},
        "joker_places": [JOKER + card in table for card in PACK],
        "known": [counts(model.seen[other]) for other in seats],
        "discarded": [counts(position["discarded"][other]) for other in seats],
        "reshuffled": counts(position["reshuffled"]),
        "duty_cards": counts(duty_cards),
        "banned": counts([model.ban] if seat == model.player else []),
        "to_move": [other == model.player for other in seats],
        "hand_sizes": [len(model.hands[other]) / 10 for other in seats],
        "laid": [model.laid_points(other) / 100 for other in seats],
        "penalties": [model.penalties[other] / 100 for other in seats],
        "scores": [model.scores[other] / 100 for other in seats],
        "opened": [model.opened[other] for other in seats],
        "first_turn": [model.first_turn[other] for other in seats],
        "phase": [model.phase == "draw", model.phase == "play"],
        "duty": [model.duty is not None],
        "stock_size": [len(model.stock) / 10],
        "pile_size": [len(model.pile) / 10],
        "stock_outs": [model.stock_outs / (rules.reshuffles + 1)],
        "idle_turns": [model.idle_turns / rules.stall_turns],
        "round": [model.round / rules.max_rounds],
    }


@pytest.mark.slow
def test_every_part_decodes_to_the_position():
    rng, used = random.Random(0), set()
    for seed in range(60):
        pair, style = Pair(Game(random_rules(rng), seed)), random_style(rng)
        players = pair.game.rules.players
        layout, (low, high) = observation_layout(players), observation_bounds(players)
        for _ in range(12):
            seat = rng.choice((pair.model.player, rng.randrange(players)))
            observation, mask = pair.game.view(seat).observe()
            expected = expected_parts(pair.model, pair.game.position(), seat)
            assert list(expected) == list(layout)
            for name, values in expected.items():
                assert np.allclose(observation[layout[name]], np.ravel(values)), name
            assert np.all((low <= observation) & (observation <= high))
            assert np.flatnonzero(mask).tolist() == (pair.legal_actions() if seat == pair.model.player else [])
            used |= {name for name, part in layout.items() if observation[part].any()}
            pair.play_on(rng, style, rng.randint(1, 15))
            if pair.game.over:
                break
    assert used == set(layout)


def remember(memory, model, move):
    """Note a move that the model is about to make."""
    seat, (verb, word, *_) = model.player, move.split()
    if verb == "draw":
        depth = {"stock": 0, "top": 1, "pile": len(model.pile)}.get(word)
        memory["passed"][seat] = set(model.pile[: len(model.pile) - (int(word) if depth is None else depth)])
    if verb == "discard":
        memory["discarded"][seat].add(word)
        memory["last_discard"][seat] = word
        offers = [move.split() for move in model.plays(PACK * 2) if not move.startswith("meld")]
        memory["unlaid"][seat] = {named(words[1]) for words in offers}


def test_the_position_remembers_what_each_seat_was_seen_to_do():
    rng, used = random.Random(0), set()
    for seed in range(20):
        pair, style = Pair(Game(random_rules(rng), seed)), random_style(rng)
        memory = {key: [set() for _ in pair.model.seats] for key in ("discarded", "passed", "unlaid")}
        memory |= {"last_discard": [None for _ in pair.model.seats], "reshuffled": []}
        while not pair.game.round_scores and pair.tally["moves"] < 120:
            position = pair.game.position()
            shown = {key: [set(cards) for cards in position[key]] for key in ("discarded", "passed", "unlaid")}
            shown |= {"last_discard": position["last_discard"], "reshuffled": sorted(position["reshuffled"])}
            assert shown == memory
            used |= {key for key, values in memory.items() if any(values)}
            action, shuffles = choose(rng, pair.legal_actions(), style), pair.tally["shuffle"]
            remember(memory, pair.model, NAMES[action])
            pair.play(action)
            if pair.tally["shuffle"] > shuffles:
                memory["reshuffled"] = sorted(pair.model.stock)
    assert used == set(memory)


@pytest.mark.parametrize("score", [10**9, -(10**9)])
def test_extreme_scores_stay_within_the_space(score):
    table = env(Rules.preset("wikibooks"))
    position = {"hands": [["2C"], ["3C"]], "pile": ["4C"], "scores": [score, 0], "penalties": [abs(score), 0]}
    table.reset(options={"position": position})
    assert table.observation_space("player_0").contains(table.observe("player_0"))
