"""A seat learns nothing of the cards it cannot see, and `sample` deals them fairly."""

import pickle
import random
from collections import Counter

import numpy as np
import pytest
from model.chance import STYLES, choose, moments
from model.melds import PACK
from model.referee import without
from scipy.stats import chisquare

from rummy500.env import Game, PositionError, Rules, action_id, env
from rummy500.env.games.game import view_records
from rummy500.env.rules import PRESETS

UNLIKELY = 1e-4  # A fair dealer fails a test of fit this seldom.


def redealt(position, seat, rng):
    """The position with the cards that the seat cannot see shuffled among their places."""
    hands, known = position["hands"], position["known"]
    hidden = [[] if other == seat else without(hand, known[other]) for other, hand in enumerate(hands)]
    stock = [] if position["reshuffled"] else position["stock"]  # A reshuffled stock's cards were seen.
    pool = [card for cards in hidden for card in cards] + stock
    rng.shuffle(pool)
    hands = [without(hand, cards) + [pool.pop() for _ in cards] for hand, cards in zip(hands, hidden, strict=True)]
    return position | {"hands": hands, "stock": pool or rng.sample(position["stock"], len(position["stock"]))}


def all_that_is_shown(table, position, seat, seed):
    table.reset(seed=seed, options={"position": position})
    agent = table.possible_agents[seat]
    view, seen = table.view(agent), table.observe(agent)
    arrays = (seen["observation"], seen["action_mask"], *view.observe(), view_records(view))
    return (
        [array.tobytes() for array in arrays],
        (table.infos[agent], view.to_dict(), str(view), view.legal_actions()),
        (view.sample(1).position(), view.sample(1).seed),
    )


def stage(position):
    return "duty" if position["duty"] else "top taken" if position["top_taken"] else position["phase"]


@pytest.mark.parametrize("players", [2, 6])
@pytest.mark.parametrize("preset", PRESETS)
def test_shuffling_the_hidden_cards_changes_nothing_that_a_seat_is_shown(preset, players):
    rules, rng, covered = Rules.preset(preset, players), random.Random(0), set()
    table, seen = env(rules), Counter()
    for game in moments(0, 1500, rules):
        position = game.position()
        situation = stage(position), bool(position["reshuffled"]), bool(position["melds"])
        seen[situation] += 1
        for seat in range(players) if seen[situation] in (1, 5, 25) else ():
            other = redealt(position, seat, rng)
            try:
                shown = all_that_is_shown(table, other, seat, seed=1)
            except PositionError:
                assert position["duty"]  # The mover was dealt a hand that could not have taken the pile.
                continue
            hands = table.game.position()["hands"]
            assert shown == all_that_is_shown(table, position, seat, seed=2)
            if hands != position["hands"]:
                covered.add((stage(position), seat == position["player"]))
    stages = ["draw", "play", "duty"] + ["top taken"] * (preset == "pagat")
    assert covered == {(name, to_move) for name in stages for to_move in (False, True)}


@pytest.mark.parametrize("preset", PRESETS)
def test_the_history_and_the_text_do_not_tell_what_others_hold_or_drew(preset):
    """Two games with different hidden cards, in which the same moves are played, look the same."""
    rules, rng, longest = Rules.preset(preset, 3), random.Random(0), 0
    for seed in range(10):
        position = Game(rules, seed).position()
        other = redealt(position, 2, rng)
        games = [Game.from_position(rules, start) for start in (position, other)]
        while games[0].view(2).hand == games[1].view(2).hand and not games[0].round_scores:
            first, second = (game.view(2) for game in games)
            assert (first.history, str(first), hash(first)) == (second.history, str(second), hash(second))
            assert pickle.dumps(first) == pickle.dumps(second)
            longest = max(longest, len(first.history))
            shared = sorted(set(games[0].legal_actions()) & set(games[1].legal_actions()))
            if not shared:
                break
            action = rng.choice(shared)
            for game in games:
                game.apply(action)
    assert longest >= 4


def test_the_others_cannot_tell_whether_the_top_card_is_banned():
    """That would show whether the mover held its twin."""
    rules, games = Rules.preset("pagat", decks=2), []
    for held in ("9H", "4S"):
        games.append(Game.from_position(rules, {"hands": [[held, "2C"], ["KS"]], "pile": ["9H"]}))
        games[-1].apply(action_id("draw top"))
    assert [action_id("discard 9H") in game.legal_actions() for game in games] == [True, False]
    assert games[0].view(1) == games[1].view(1)
    assert str(games[0].view(1)) == str(games[1].view(1))
    assert np.array_equal(games[0].view(1).observe()[0], games[1].view(1).observe()[0])


def test_a_sample_fits_the_view_and_can_be_played():
    rng, covered = random.Random(0), Counter()
    for seed, game in enumerate(moments(1, 600, every=8)):
        view = game.view(rng.randrange(game.rules.players))
        sample = view.sample(seed)
        position = sample.position()
        assert sample.view(view.seat) == view
        assert all(not Counter(known) - Counter(position["hands"][seat]) for seat, known in enumerate(view.known))
        # This refuses a wrong deck, a stock of cards that were not reshuffled, and a mover without a move.
        assert Game.from_position(game.rules, position).position() == position
        sample.apply(choose(rng, sample.legal_actions(), STYLES["aimless"]))
        covered.update([stage(position), "reshuffled" * bool(position["reshuffled"])])
    assert set(covered) >= {"draw", "play", "duty", "top taken", "reshuffled"}


def small_world(rules, hands, stock, **more):
    """Seat 0's view of a game in which all cards but these lie in the pile."""
    pile = without(PACK * rules.decks + ["*"] * rules.jokers, " ".join([*hands, stock]).split())
    position = {"hands": [hand.split() for hand in hands], "stock": stock.split(), "pile": pile}
    return Game.from_position(rules, position | more).view(0)


def deals(view, count=1500):
    positions = (view.sample(seed).position() for seed in range(count))
    return Counter((*map(" ".join, position["hands"][1:]), " ".join(position["stock"])) for position in positions)


def assert_even(counts, ways):
    assert len(counts) == ways
    assert chisquare(list(counts.values())).pvalue > UNLIKELY


def test_every_deal_of_the_unseen_cards_is_as_likely():
    view = small_world(Rules.preset("danish", 3), ["KS", "2C 3C 9H", "4C"], "5C *", known=[[], ["9H"], []])
    assert_even(deals(view), ways=10 * 3 * 2)


def test_copies_count_as_separate_cards():
    counts = deals(small_world(Rules.preset("danish", decks=2), ["KS", "2C"], "2C 3C"))
    assert_even(counts, ways=3)
    assert {deal[0] for deal in counts} == {"2C", "3C"}


def test_after_a_reshuffle_the_stock_holds_only_cards_of_the_old_pile():
    more = {"reshuffled": ["4C", "5C", "6C", "KS"], "stock_outs": 1}
    counts = deals(small_world(Rules.preset("danish", 3), ["KS", "2C 4C", "3C"], "5C 6C", **more))
    assert {card for deal in counts for card in deal[-1].split()} == {"4C", "5C", "6C"}
    assert_even(counts, ways=3 * 2 * 3)


def test_a_mover_with_a_duty_gets_each_hand_that_can_settle_it_as_often():
    more = {"player": 1, "phase": "play", "duty": {"cards": ["6H"]}}
    counts = deals(small_world(Rules.preset("pagat"), ["KS", "5H 6H 7H"], "4H 8H", **more))
    assert {deal[0] for deal in counts} == {"4H 5H 6H", "5H 6H 7H", "6H 7H 8H"}
    assert_even(counts, ways=3 * 2)


def test_a_sample_does_not_know_the_later_deals():
    game = Game(Rules(), seed=1)
    assert len({game.seed, *(game.view().sample(seed).seed for seed in (1, 2, None, None))}) == 5


def test_a_fresh_deal_puts_any_card_on_the_pile_as_often():
    rules = Rules.preset("swedish")
    assert_even(Counter(Game(rules, seed).view().pile[0] for seed in range(2600)), ways=52)
