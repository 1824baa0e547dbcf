"""The rules, stated as plainly as possible. Moves and cards are text, and nothing comes from the engine.

The model has no chance of its own. When cards are to be shuffled or dealt it says so in `waiting_for`, and checks
the outcome that it is given.
"""

from typing import NamedTuple

from model.melds import JOKER, PACK, changes, held, is_set, named, rank_line, whole_melds


class Duty(NamedTuple):
    taken: list  # From the pile, the deepest first.
    before: list  # The hand before the draw.
    way: str  # "top" for the top card alone, or else the rules' pile_draw.


def without(cards, taken):
    rest = list(cards)
    for card in taken:
        rest.remove(card)
    return rest


class Referee:
    def __init__(self, rules, position):
        """`rules` is anything with the rule fields as attributes. The position holds no duty or ban."""
        self.rules = rules
        self.line = rank_line(rules)
        self.seats = range(rules.players)
        self.scores = list(position["scores"])
        self.round = position["round"]
        self.round_scores = []
        self.over = False
        self.winner = None
        self.waiting_for = None
        self.ending = None
        self._lay_out(position)
        self.melds = [tuple(meld["cards"]) for meld in position["melds"]]
        self.owners = [dict(zip(meld["cards"], meld["owners"], strict=True)) for meld in position["melds"]]
        self.player = position["player"]
        self.phase = position["phase"]
        self.opened = list(position["opened"])
        self.first_turn = list(position["first_turn"])
        self.stock_outs = position["stock_outs"]

    def _lay_out(self, cards):
        self.hands = [list(hand) for hand in cards["hands"]]
        self.pile = list(cards["pile"])
        self.stock = list(cards["stock"])
        self.seen = [[] for _ in self.seats]  # Taken in the open, and not yet played.
        self.penalties = [0 for _ in self.seats]
        self.duty = None  # A Duty, from a draw until it is met or failed.
        self.ban = None
        self.idle_turns = 0
        self.progress = False

    @property
    def hand(self):
        return self.hands[self.player]

    @property
    def quiet(self):
        return self.rules.quiet_first_turn and self.first_turn[self.player]

    # What is legal

    def legal_moves(self):
        if self.over:
            return set()
        if self.phase == "draw":
            return self._draws()
        plays = self.plays(self.hand)
        if self.duty and not self.rules.pile_penalty:
            return {move for move, cards in plays.items() if self._honours_duty(move, cards)}
        return set(plays) | {f"discard {card}" for card in self.hand if card != self.ban}

    def _draws(self):
        moves = {"draw stock"}
        if self.rules.pile_draw != "all" and not self.rules.top_must_be_laid:
            moves.add("draw top")
        for move, duty in ({} if self.quiet else self._dutiful_draws()).items():
            if self.rules.pile_penalty or self._can_settle(self.hand + duty.taken, duty):
                moves.add(move)
        return moves

    def _dutiful_draws(self):
        way = self.rules.pile_draw
        offers = {}
        if self.rules.top_must_be_laid:
            offers["draw top"] = Duty(self.pile[-1:], self.hand, "top")
        if self.rules.top_only:
            return offers
        if way == "deep":
            for count in range(2, len(self.pile) + 1):
                offers[f"draw {count}"] = Duty(self.pile[-count:], self.hand, way)
        elif way == "all" or len(self.pile) >= 2:
            offers["draw pile"] = Duty(self.pile, self.hand, way)
        return offers

    def plays(self, hand):
        """Each meld, lay-off and swap open to this hand, any duty aside, as {move: the cards it takes}."""
        if self.quiet:
            return {}
        melds = whole_melds(hand, self.line, self.rules.sets, openings_only=True)
        plays = {"meld " + " ".join(meld): [held(card) for card in meld] for meld in melds}
        may = {"lay": self.opened[self.player] or not self.rules.layoff_needs_meld, "swa": self.rules.joker_swap}
        for meld in self.melds:
            for move, (card, _) in changes(meld, self.line).items():
                if card in hand and may[move[:3]]:
                    plays[move] = [card]
        if self.rules.closing_discard:
            return {move: cards for move, cards in plays.items() if self.may_keep(self._after(hand, move, cards))}
        return plays

    def may_keep(self, hand):
        return not self.rules.closing_discard or hand not in ([], [JOKER])

    def _after(self, hand, move, cards):
        return without(hand, cards) + ([JOKER] if move.startswith("swap") else [])

    def settles(self, move, cards, duty):
        taken, before, way = duty
        if way in ("top", "deep"):
            return move.startswith(("meld", "lay")) and taken[0] in cards
        if not move.startswith("meld"):
            return False
        if way == "all":
            return any(card in taken and other in before for card in cards for other in without(cards, [card]))
        return True

    def _can_settle(self, hand, duty):
        return any(self.settles(move, cards, duty) for move, cards in self.plays(hand).items())

    def _honours_duty(self, move, cards):
        if self.settles(move, cards, self.duty):
            return True
        return self.duty.way == "top_or_all" and self._can_settle(self._after(self.hand, move, cards), self.duty)

    # What a move does

    def takers(self, move):
        """The melds that would take a lay-off or swap, oldest first."""
        return [index for index, meld in enumerate(self.melds) if move in changes(meld, self.line)]

    def play(self, move, meld=None):
        verb, *words = move.split()
        if verb == "draw":
            self._draw(words[0])
            return
        cards = [held(card) for card in (words if verb == "meld" else words[:1])]
        self._account_for_duty(move, cards)
        self.hands[self.player] = without(self.hand, cards)
        for card in cards:
            if card in self.seen[self.player]:
                self.seen[self.player].remove(card)
        if verb == "discard":
            self.pile += cards
        elif verb == "meld":
            self.melds.append(tuple(words))
            self.owners.append(dict.fromkeys(words, self.player))
            self.opened[self.player] = True
        else:
            index = self.takers(move)[0] if meld is None else meld
            self.melds[index] = changes(self.melds[index], self.line)[move][1]
            self.owners[index][words[0]] = self.player
        if verb == "swap":
            self._take([JOKER])
        self.progress = self.progress or verb != "discard"
        if self.ban in cards or set(self.hand) == {self.ban}:
            self.ban = None
        if verb == "discard" or not self.hand:
            self._end_turn()

    def _take(self, cards):
        self.hands[self.player] = self.hand + cards
        self.seen[self.player] += cards

    def _draw(self, what):
        self.phase = "play"
        if what == "stock" and not self.stock:
            self._end_round("empty stock")
        elif what == "stock":
            self.hand.append(self.stock.pop())
            self.progress = True
        else:
            count = {"top": 1, "pile": len(self.pile)}.get(what) or int(what)
            taken = self.pile[-count:]
            self.pile = self.pile[:-count]
            if what != "top":
                self.duty = Duty(taken, list(self.hand), self.rules.pile_draw)
            elif self.rules.top_must_be_laid:
                self.duty = Duty(taken, list(self.hand), "top")
            elif self.rules.pile_draw == "deep" and taken[0] not in self.hand:
                self.ban = taken[0]
            self._take(taken)

    def _account_for_duty(self, move, cards):
        if self.duty and self.settles(move, cards, self.duty):
            self.duty = None
        elif self.duty and self.duty.way != "top_or_all":
            self._fail_duty()

    def _fail_duty(self):
        self.penalties[self.player] += self.rules.pile_penalty
        self.duty = None

    def _end_turn(self):
        if self.duty:
            self._fail_duty()
        self.first_turn[self.player] = False
        self.idle_turns = 0 if self.progress else self.idle_turns + 1
        self.ban = None
        self.progress = False
        if not self.hand:
            self._end_round("out")
        elif self.idle_turns >= self.rules.stall_turns:
            self._end_round("stall")
        else:
            self.player = (self.player + 1) % len(self.seats)
            self.phase = "draw"
            if self.rules.reshuffles and not self.stock:
                self._run_out()

    def _run_out(self):
        self.stock_outs += 1
        if self.stock_outs > self.rules.reshuffles or len(self.pile) == 1:
            self._end_round("stock ran out")
        else:
            self.waiting_for = "shuffle"

    # Scoring

    def value(self, card):
        if held(card) == JOKER:
            return self.rules.joker_points
        rank = named(card)[0]
        if rank in "23456789":
            return int(rank) if self.rules.face_values else 5
        return 15 if rank == "A" else 10

    def laid_points(self, seat):
        points = 0
        for meld, owners in zip(self.melds, self.owners, strict=True):
            for card in meld:
                if owners[card] == seat:
                    low_ace = card[0] == "A" and card == meld[0] and not is_set(meld)
                    points += self.rules.low_ace_points if low_ace else self.value(card)
        return points

    def _round_score(self, seat):
        bonus = 0 if self.hands[seat] else self.rules.going_out_bonus
        return self.laid_points(seat) - sum(map(self.value, self.hands[seat])) + bonus - self.penalties[seat]

    def _end_round(self, ending):
        self.ending = ending
        self.round_scores.append([self._round_score(seat) for seat in self.seats])
        self.scores = [old + new for old, new in zip(self.scores, self.round_scores[-1], strict=True)]
        self.round += 1
        best = max(self.scores)
        if best >= self.rules.target and self.scores.count(best) == 1:
            self.over = True
            self.winner = self.scores.index(best)
        elif self.round >= self.rules.max_rounds:
            self.over = True
        else:
            self.waiting_for = "deal"

    # Chance

    def accept(self, cards):
        """Take the outcome of a shuffle or a deal from a position, having checked that it is a possible one."""
        if self.waiting_for == "shuffle":
            assert sorted(cards["stock"]) == sorted(self.pile[:-1]), "the new stock is not the pile less its top"
            self.stock = list(cards["stock"])
            self.pile = self.pile[-1:]
        else:
            self._deal(cards)
        self.waiting_for = None

    def _deal(self, cards):
        self._lay_out(cards)
        dealt = [card for hand in self.hands for card in hand] + self.pile + self.stock
        assert sorted(dealt) == sorted(PACK * self.rules.decks + [JOKER] * self.rules.jokers), "the deal is no deck"
        assert [len(hand) for hand in self.hands] == [self.rules.hand_size for _ in self.seats], "wrong hand sizes"
        assert len(self.pile) == 1, "the pile does not start with one card"
        self.melds = []
        self.owners = []
        self.player = self.round % len(self.seats)
        self.phase = "draw"
        self.opened = [False for _ in self.seats]
        self.first_turn = [True for _ in self.seats]
        self.stock_outs = 0
