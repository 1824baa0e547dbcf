"""Runs the network for cards in compiled code, so that playing needs no torch. `CardNet` is the same one in torch.

Only the cards in the hand, in the pile or named by a legal move can affect a legal move's logit. That is about ten of
the 53, so only those are picked out and worked on.
"""

from typing import NamedTuple

import numpy as np

from rummy500.agents.nets.card_layout import (
    CARD_OUTPUTS,
    FROM_PILE,
    MOST_TERMS,
    PILE_ORDER_CARDS,
    TERMS,
    THE_JOKER,
    Terms,
    Wiring,
    wiring,
)
from rummy500.agents.nets.products import add_product, copy_values
from rummy500.env.compiling.intrinsics import scratch
from rummy500.env.compiling.jit import entry, kernel
from rummy500.env.engine.actions import ACTION_COUNT
from rummy500.env.engine.cards import KINDS_OF_CARD
from rummy500.env.engine.state import MAX_CARDS, MAX_JOKERS, Array, as_int

IN_HAND, IN_PILE, ELSEWHERE = range(3)
GROUPS = 3
SUM_SCALE = 0.25  # Brings a sum over a hand near the size of one card's values.
_NOT_PICKED = -1
_MOST_PICKED = (2 * MAX_JOKERS + 1) * KINDS_OF_CARD  # For one decision, whatever numbers its observation holds.


class CardWeights(NamedTuple):
    """Contiguous float32 arrays, in the order in which they are used. The matrices are in panels."""

    card: Array  # Each card by itself, from its inputs.
    card_bias: Array
    card_hidden: Array  # layers × width × width
    card_hidden_bias: Array
    table: Array  # The whole table, from the sums over the hand and over the pile, and the observation's numbers.
    table_bias: Array
    table_hidden: Array
    table_hidden_bias: Array
    value: Array
    value_bias: Array
    from_table: Array  # Each card again, now with what is known of the table.
    from_table_bias: Array
    from_card: Array
    last: Array
    last_bias: Array


class CardShape(NamedTuple):
    players: int
    width: int
    depth: int  # A card's hidden layers. All but the last come before it hears of the table.
    table_width: int
    values: int

    def tensors(self) -> dict[str, tuple[int, ...]]:
        """The shape of each of the arrays of `CardWeights`, as stored: a matrix has a row an input."""
        width = self.width
        table = self.table_width
        wires = wiring(self.players)
        numbers = wires.size - wires.numbers
        layers = {
            "card": (wires.constants.shape[1], width),
            "card_hidden": (self.depth - 2, width, width),
            "table": (2 * width + numbers, table),
            "table_hidden": (table, table),
            "value": (table, self.values),
            "from_table": (table, width),
            "last": (width, CARD_OUTPUTS),
        }
        biases = {f"{name}_bias": (*shape[:-2], shape[-1]) for name, shape in layers.items()}
        return layers | biases | {"from_card": (width, width)}


class Picked(NamedTuple):
    """The cards that matter to some decisions' moves. A card that is held twice is picked twice."""

    cards: Array
    groups: Array  # For each card: its decision × GROUPS, plus IN_HAND, IN_PILE or ELSEWHERE.
    term_moves: Array  # For each term of a logit: the row of its move.
    term_places: Array  # For each term: its card's row × CARD_OUTPUTS, plus its output.


@kernel
def _pick_copies(observation: Array, plane: int, group: int, picked: Picked, rows: Array, count: int) -> int:
    for card in range(KINDS_OF_CARD):
        copies = 0
        while copies < MAX_JOKERS and copies < observation[plane + card]:
            picked.cards[count] = card
            picked.groups[count] = group
            rows[card] = count
            count += 1
            copies += 1
    return count


@kernel
def _card_at_depth(observation: Array, pile_order: int, depth: int) -> int:
    for place in range(MAX_CARDS):
        if abs(observation[pile_order + place] * depth - 1) * depth < 0.25:  # It holds 1 / depth.
            return PILE_ORDER_CARDS[place]
    return THE_JOKER


@entry
def _pick(
    wires: Wiring, terms: Terms, observations: Array, offsets: Array, actions: Array, picked: Picked
) -> tuple[int, int]:
    """Returns the numbers of cards and of terms."""
    rows = scratch(KINDS_OF_CARD, np.int64)  # Where each card has been picked for this decision.
    count = 0
    term_count = 0
    for i in range(len(observations)):
        for card in range(KINDS_OF_CARD):
            rows[card] = _NOT_PICKED
        count = _pick_copies(observations[i], wires.hand, i * GROUPS + IN_HAND, picked, rows, as_int(count))
        count = _pick_copies(observations[i], wires.pile, i * GROUPS + IN_PILE, picked, rows, count)
        for move in range(offsets[i], offsets[i + 1]):
            for term in range(terms.starts[actions[move]], terms.starts[actions[move] + 1]):
                card = terms.cards[term]
                if card > FROM_PILE:
                    card = _card_at_depth(observations[i], wires.pile_order, card - FROM_PILE)
                if rows[card] == _NOT_PICKED:
                    picked.cards[count] = card
                    picked.groups[count] = i * GROUPS + ELSEWHERE
                    rows[card] = count
                    count += 1
                picked.term_moves[term_count] = move
                picked.term_places[term_count] = rows[card] * CARD_OUTPUTS + terms.outputs[term]
                term_count += 1
    return count, term_count


def _check_moves(wires: Wiring, observations: Array, offsets: Array, actions: Array) -> None:
    """A user's learner can change a batch before it is scored, and compiled code trusts what it is given."""
    fits = observations.shape == (len(offsets) - 1, wires.size) and offsets[0] == 0 and offsets[-1] == len(actions)
    if not fits or (offsets[1:] < offsets[:-1]).any() or ((actions < 0) | (actions >= ACTION_COUNT)).any():
        raise ValueError("the batch's state, offsets and actions do not belong together")


def pick_cards(wires: Wiring, observations: Array, offsets: Array, actions: Array) -> Picked:
    """Decision i has row i of the observations, and the moves `actions[offsets[i] : offsets[i + 1]]`."""
    _check_moves(wires, observations, offsets, actions)
    cards, groups = np.empty((2, _MOST_PICKED * len(observations)), np.int32)
    moves, places = np.empty((2, MOST_TERMS * len(actions)), np.int64)
    count, terms = _pick(wires, TERMS, observations, offsets, actions, Picked(cards, groups, moves, places))
    return Picked(cards[:count], groups[:count], moves[:terms], places[:terms])


@entry
def read_cards(wires: Wiring, observations: Array, picked: Picked, out: Array) -> None:
    """Fill a row of inputs for each picked card."""
    for row in range(len(picked.cards)):
        observation = observations[picked.groups[row] // GROUPS]
        card = picked.cards[row]
        inputs = out[row]
        copy_values(wires.constants[card], inputs, len(inputs))
        for link in range(np.uint64(wires.starts[card]), np.uint64(wires.starts[card + 1])):  # Unsigned is quicker.
            inputs[wires.targets[link]] += observation[wires.sources[link]]


@entry
def _add_product(inputs: Array, weights: Array, out: Array, relu: bool) -> None:
    add_product(inputs, weights, as_int(0), out, relu)


def _layer(inputs: Array, weights: Array, bias: Array, relu: bool = True) -> Array:
    out = np.empty((len(inputs), bias.shape[-1]), np.float32)
    out[:] = bias
    _add_product(inputs, weights, out, relu)
    return out


@entry
def _sum_groups(cards: Array, groups: Array, out: Array) -> None:
    """Add each card of a hand or a pile to that group's columns in its decision's row."""
    width = cards.shape[1]
    for row in range(len(cards)):
        group = groups[row] % GROUPS
        if group != ELSEWHERE:
            sums = out[groups[row] // GROUPS, group * width :]
            for j in range(width):
                sums[j] += np.float32(SUM_SCALE) * cards[row, j]


def run_cards(
    net: CardWeights, wires: Wiring, observations: Array, offsets: Array, actions: Array
) -> tuple[Array, Array]:
    """A logit for each move, and a row of values for each decision."""
    picked = pick_cards(wires, observations, offsets, actions)
    inputs = np.empty((len(picked.cards), net.card.shape[1]), np.float32)
    read_cards(wires, observations, picked, inputs)
    cards = _layer(inputs, net.card, net.card_bias)
    for weights, bias in zip(net.card_hidden, net.card_hidden_bias, strict=True):
        cards = _layer(cards, weights, bias)

    summary = np.zeros((len(observations), net.table.shape[1]), np.float32)
    _sum_groups(cards, picked.groups, summary)
    summary[:, 2 * cards.shape[1] :] = observations[:, wires.numbers :]
    table = _layer(_layer(summary, net.table, net.table_bias), net.table_hidden, net.table_hidden_bias)

    context = _layer(table, net.from_table, net.from_table_bias, relu=False)
    cards = _layer(cards, net.from_card, context.take(picked.groups // GROUPS, axis=0))
    outputs = _layer(cards, net.last, net.last_bias, relu=False)
    logits = np.bincount(picked.term_moves, outputs.take(picked.term_places), len(actions))
    return logits.astype(np.float32), _layer(table, net.value, net.value_bias, relu=False)
