"""Plays the engine and the model side by side, and raises `Difference` where they part."""

import random
from collections import Counter

from model.chance import NAMES, choose, random_rules, random_style
from model.referee import Referee
from rummy500.env import Game

LONG_MELD = 8
LONGEST_MATCH = 2000  # Moves. Cutting the rare longer match short leaves room for more rule sets.


class Difference(AssertionError):
    pass


def _same(what, engine, model):
    if engine != model:
        raise Difference(f"{what}: the engine has {engine}, the model {model}")


def _compare_cards(position, model):
    _same("hands", [sorted(hand) for hand in position["hands"]], [sorted(hand) for hand in model.hands])
    _same("known cards", [sorted(cards) for cards in position["known"]], [sorted(cards) for cards in model.seen])
    melds = [
        {"cards": list(meld), "owners": [owners[card] for card in meld]}
        for meld, owners in zip(model.melds, model.owners, strict=True)
    ]
    _same("melds", position["melds"], melds)
    for key in ("pile", "stock", "penalties", "opened", "scores", "round"):
        _same(key, position[key], getattr(model, key))


def _compare_turn(position, model):
    for key in ("player", "phase", "first_turn", "stock_outs", "idle_turns"):
        _same(key, position[key], getattr(model, key))
    _same("having a duty", position["duty"] is not None, model.duty is not None)


class Pair:
    """One game in both the engine and the model. `tally` counts what has been compared."""

    def __init__(self, game, tally=None, referee=Referee):
        self.game = game
        self.model = referee(game.rules, game.position())
        self.tally = Counter() if tally is None else tally

    def legal_actions(self):
        actions = self.game.legal_actions()
        engine = {NAMES[action] for action in actions}
        model = self.model.legal_moves()
        _same("legal moves that the other lacks", engine - model, model - engine)
        _same("the order of the actions", actions, sorted(set(actions)))
        return actions

    def play(self, action, meld=None):
        game = self.game
        model = self.model
        rounds = model.round
        penalties = sum(model.penalties)
        game.apply(action, meld)
        model.play(NAMES[action], meld)
        self.tally.update(["moves", NAMES[action].split()[0]])
        self.tally["penalty"] += sum(model.penalties) > penalties
        self.tally["duty"] += model.duty is not None
        self.tally["duty for the top card"] += model.duty is not None and model.duty.way == "top"
        self.tally["ban"] += model.ban is not None
        _same("round scores", game.round_scores, model.round_scores)
        if model.round > rounds:
            self._compare_ending()
        position = game.position()
        if model.waiting_for:
            self.tally[model.waiting_for] += 1
            model.accept(position)
        _compare_cards(position, model)
        if not model.over:
            _compare_turn(position, model)

    def _compare_ending(self):
        game = self.game
        model = self.model
        _compare_cards(game.last_round.position(), model)
        _same("points laid", game.last_round.view().laid, [model.laid_points(seat) for seat in model.seats])
        _same("over and winner", (game.over, game.winner), (model.over, model.winner))
        self.tally[f"ending: {model.ending}"] += 1
        self.tally["long meld"] += sum(len(meld) >= LONG_MELD for meld in model.melds)
        if model.over:
            self.tally["match cut off" if model.winner is None else "match won"] += 1

    def play_on(self, rng, style, moves):
        for _ in range(moves):
            actions = self.legal_actions()
            if not actions:
                return
            action = choose(rng, actions, style)
            self.play(action, self._pick_meld(rng, action))

    def _pick_meld(self, rng, action):
        takers = self.model.takers(NAMES[action])
        _same("melds that take the move", self.game.view().melds_taking(action), takers)
        self.tally["rival melds"] += len(takers) > 1
        return rng.choice([None, *takers])


def compare_matches(moves, seed=0, referee=Referee):
    """Compare random matches under random rules for this many moves, and return the tally."""
    tally = Counter()
    while tally["moves"] < moves:
        tally["rule sets"] += 1
        rng = random.Random(f"{seed} {tally['rule sets']}")
        pair = Pair(Game(random_rules(rng), rng.getrandbits(64)), tally, referee)
        try:
            pair.play_on(rng, random_style(rng), min(moves - tally["moves"], LONGEST_MATCH))
        except Difference as difference:
            difference.add_note(f"Seed {seed}, match {tally['rule sets']}: {pair.game!r}\n{pair.game}")
            raise
    return tally
