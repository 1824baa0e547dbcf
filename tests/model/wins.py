"""Certain wins by plain enumeration on `Game` clones, against the search for them.

The long form is `python -m model.wins 2000`, in `tests/`.
"""

import random
import sys
from collections import Counter

from model.chance import NAMES, STYLES, choose, random_rules
from rummy500.agents import load_agent
from rummy500.agents.hands.going_out import certain_wins
from rummy500.agents.trained.finisher import Finisher
from rummy500.env import Game
from rummy500.env.games.game import view_records

MOST_GAMES = 1500  # A position that needs more is too large to enumerate in Python.
MOST_CARDS = 8

LAID = [{"cards": ["QC", "QD", "QH"], "owners": 0}, {"cards": ["9C", "9D", "9H"], "owners": 0}]
MISSED_BY_THE_POLICY = {
    "pagat": {"hand": "3C 4C 6H *", "pile": "KD", "hand_sizes": [4, 13], "scores": [460, 485]}
    | {"melds": LAID, "phase": "play"},
    "danish": {"hand": "AC 3C 5C QD QS * *", "pile": "2S KC 6C", "hand_sizes": [7, 7], "scores": [450, 450]},
}


class TooLargeError(Exception):
    pass


def points(rules, card):
    if card == "*":
        return rules.joker_points
    return 15 if card[0] == "A" else 10 if card[0] in "TJQK" else int(card[0]) if rules.face_values else 5


def hidden_cards(position, seat):
    return Counter(position["hands"][seat]) - Counter(position["known"][seat])


def unseen_cards(position, mover):
    """Those that could be in the stock, and those that must be in a hand."""
    unseen = Counter(position["stock"])
    for seat in set(range(len(position["hands"]))) - {mover}:
        unseen += hidden_cards(position, seat)
    in_stock = unseen & Counter(position["reshuffled"]) if position["reshuffled"] else unseen
    return in_stock, unseen - in_stock


def reliefs(game):
    """For each opponent, how many points cheaper its hand could be than it is."""
    position, mover = game.position(), game.current_player
    in_stock, in_hands = unseen_cards(position, mover)

    def costs(cards):
        return sorted(points(game.rules, card) for card in cards.elements())

    possible = sorted(costs(in_hands) + costs(in_stock)[: in_stock.total() - len(position["stock"])])
    hidden = {seat: hidden_cards(position, seat) for seat in range(game.rules.players) if seat != mover}
    return {seat: sum(costs(cards)) - sum(possible[: cards.total()]) for seat, cards in hidden.items()}


def is_sure(ended, mover, relief):
    return ended.winner == mover and all(ended.scores[seat] + relief[seat] < ended.scores[mover] for seat in relief)


def endings(game, budget):
    """Every game in which this turn ends the round, without a card from the stock."""
    for action in game.legal_actions():
        if NAMES[action] == "draw stock" and game.view().stock_size:
            continue
        if next(budget, None) is None:
            raise TooLargeError
        after = game.clone()
        after.apply(action)
        if after.round_scores:
            yield after
        elif not NAMES[action].startswith("discard"):
            yield from endings(after, budget)


def stock_draws(game):
    """A game for each card that the mover could draw from the stock, after that draw."""
    position = game.position()
    if position["phase"] != "draw" or not position["stock"]:
        return
    for card in unseen_cards(position, game.current_player)[0]:
        deals = (game.view().sample(seed).position() for seed in range(10_000))
        dealt = position if card in position["stock"] else next(deal for deal in deals if card in deal["stock"])
        stock = list(dealt["stock"])
        stock.remove(card)
        drawn = Game.from_position(game.rules, dealt | {"stock": [*stock, card]})
        drawn.apply(NAMES.index("draw stock"))
        yield drawn


def best_win(game):
    """The most that the mover can be sure to score while it wins the match this turn, or None."""
    mover, relief = game.current_player, reliefs(game)
    ends = endings(game, iter(range(MOST_GAMES)))
    found = [ended.round_scores[0][mover] for ended in ends if is_sure(ended, mover, relief)]
    by_stock = []
    for drawn in stock_draws(game):
        by_stock.append(best_win(drawn))
        if by_stock[-1] is None:
            return max(found, default=None)
    return max(found + sorted(by_stock)[:1], default=None)


def positions(seed):
    """The last decisions of rounds under random rules, with scores that put the match on a knife's edge."""
    rng = random.Random(seed)
    while True:
        game = Game(random_rules(rng), rng.getrandbits(64))
        style = STYLES[rng.choice(["goes out"] * 4 + list(STYLES))]
        played = []
        while not game.round_scores:
            played.append(game.clone())
            game.apply(choose(rng, game.legal_actions(), style))
        for before in played[-5:]:
            position, mover = before.position(), before.current_player
            if len(position["hands"][mover]) <= MOST_CARDS:
                total = game.rules.target + rng.choice((-5, 0, 0, 5, 30))
                leads = [0 if seat == mover else rng.choice((0, 5, 20, 60, 200)) for seat in range(game.rules.players)]
                scores = [total - lead - score for lead, score in zip(leads, game.round_scores[0], strict=True)]
                yield Game.from_position(game.rules, position | {"scores": scores})


def follow(game, act):
    """The game after the mover has played its turn, one action at a time."""
    game, mover = game.clone(), game.current_player
    while not game.round_scores and game.current_player == mover:
        game.apply(act(game.view()))
    return game


def check_wins(wanted, seed=0, advise_every=1):
    """Check positions until so many had a certain win. Returns counts of what was met."""
    search, champion = load_agent("search:32", 0), load_agent("champion", 0)
    finisher = Finisher(champion.networks)
    champion.advice_rollouts = 32
    counts = Counter()
    for game in positions(seed):
        try:
            best = best_win(game)
        except TooLargeError:
            counts["too large"] += 1
            continue
        way = certain_wins(view_records(game.view())).get(0)
        assert (way.points if way else None) == best, (game.rules.to_dict(), game.position(), way, best)
        if way is None:
            counts["no win"] += 1
            continue
        counts.update(["wins", "first move: " + " ".join(filter(str.islower, NAMES[way.actions[0]].split()[:2]))])
        for agent in (search, finisher):
            assert follow(game, agent.act).winner == game.current_player
        if counts["wins"] % advise_every == 0:
            counts["advised"] += 1
            advice = champion.advise(game.view())
            assert advice.win_chance == 1 and [advice.action, *advice.turns[advice.action]] == way.actions
        if counts["wins"] == wanted:
            return counts


if __name__ == "__main__":
    print(dict(check_wins(int(sys.argv[1]), seed=1)))
