"""The network for cards in torch. `agents/nets/cards.py` runs the same weights without it."""

import contextlib
import math
from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn

from rummy500.agents.moves import offsets_of, rows_of
from rummy500.agents.names import agent_name, named_weights
from rummy500.agents.nets.card_layout import CARD_OUTPUTS, PILE_ORDER_CARDS, TERMS, THE_JOKER, wiring
from rummy500.agents.nets.cards import ELSEWHERE, GROUPS, SUM_SCALE, pick_cards, read_cards
from rummy500.agents.nets.mlp import MAX_WIDTH
from rummy500.agents.trained.weights import CARDS, MARGIN_VALUE, Design
from rummy500.env.engine.actions import ACTION_COUNT
from rummy500.env.engine.cards import KINDS_OF_CARD
from rummy500.env.engine.state import MAX_CARDS, MAX_SEATS, Array
from rummy500.env.errors import Rummy500Error, whole_number
from rummy500.env.observations.layout import observation_size
from rummy500.env.support.files import StrPath

ILLEGAL = -1e8  # The logit of a move that the mask forbids. Minus infinity would make the entropy NaN.
_ACTIVE_INPUTS = 16  # Most of a card's inputs are zero.
_LOGIT_SPREAD = 0.002  # Of the first weights, so that all moves begin about as likely.
_VALUE_SPREAD = 0.01
# In bfloat16 torch compiles a product for each new shape, so rows of zeros keep the shapes few.
_CARD_BLOCK = 256
_DECISION_BLOCK = 32


class CardNet(nn.Module):
    """From the observation of `env()` to a logit for each of the 1,099 actions, and a value.

    1. The same layers describe each card from its own values in the observation and those of its neighbours.
    2. Their sums over the hand and over the pile, with the observation's other numbers, describe the table.
    3. One more shared layer gives each card its outputs, from its own description and the table's.

    A move's logit is a sum of outputs of the cards that it names. Permuting the suits permutes the logits alike.
    """

    def __init__(
        self,
        players: int = 2,
        width: int = 64,
        depth: int = 3,
        table_width: int = 64,
        *,
        generator: torch.Generator | None = None,
    ) -> None:
        super().__init__()
        self.players = whole_number("players", players, 2, MAX_SEATS)
        self.design = Design(CARDS, width, depth, whole_number("table_width", table_width, 1, MAX_WIDTH))
        self.in_bfloat16 = False  # The trainer sets it where that is quicker.
        shapes = self.design.card_shape(self.players).tensors()

        def weights(name: str, spread: float | None = None) -> nn.Parameter:
            spread = spread or math.sqrt(2 / shapes[name][-2])  # He's, for a layer with a ReLU.
            return nn.Parameter(torch.empty(shapes[name], dtype=torch.float32).normal_(0, spread, generator=generator))

        def bias(name: str) -> nn.Parameter:
            return nn.Parameter(torch.zeros(shapes[f"{name}_bias"], dtype=torch.float32))

        self.card = weights("card", math.sqrt(2 / _ACTIVE_INPUTS))
        self.card_bias = bias("card")
        self.card_hidden = weights("card_hidden")
        self.card_hidden_bias = bias("card_hidden")
        self.table = weights("table")
        self.table_bias = bias("table")
        self.table_hidden = weights("table_hidden")
        self.table_hidden_bias = bias("table_hidden")
        self.value = weights("value", _VALUE_SPREAD)
        self.value_bias = bias("value")
        self.from_table = weights("from_table")
        self.from_table_bias = bias("from_table")
        self.from_card = weights("from_card")
        self.last = weights("last", _LOGIT_SPREAD)
        self.last_bias = bias("last")

    @classmethod
    def load(cls, name: StrPath) -> "CardNet":
        """From `cards-v1`, or from the folder or weights file of a run with the network `cards`."""
        weights = named_weights(agent_name(name))
        design = weights.design
        if design.network != CARDS:
            raise Rummy500Error(f"{name} holds no CardNet. Give cards-v1, or a run with --network cards.")
        network = cls(weights.rules[0].players, design.width, design.depth, design.critic_width)
        network.load_state_dict({part: torch.tensor(array) for part, array in weights.of("policy").items()})
        return network

    def forward(self, observations: Tensor | Array, masks: Tensor | Array | None = None) -> tuple[Tensor, Tensor]:
        """Logits and values for one observation, or for an array with any leading axes.

        With the action `masks`, an illegal move's logit is -1e8. That is several times quicker, since most cards then
        need no work, but it gives the observations no gradient.
        """
        if isinstance(observations, Mapping):
            raise Rummy500Error('Give CardNet the two parts: observation["observation"], observation["action_mask"].')
        observations = torch.as_tensor(observations, dtype=self.card.dtype, device=self.card.device)
        size = observation_size(self.players)
        if observations.shape[-1:] != (size,):
            raise Rummy500Error(
                f"CardNet(players={self.players}) reads observations of {size} values, not of shape "
                f"{tuple(observations.shape)}. Give it the table's number of players."
            )
        leading = observations.shape[:-1]
        rows = observations.reshape(-1, size)
        if masks is None:
            logits, values = self._all_logits(rows)
        elif np.shape(masks) == (*leading, ACTION_COUNT):
            logits, values = self._legal_logits(rows, torch.as_tensor(masks).reshape(-1, ACTION_COUNT))
        else:
            raise Rummy500Error(f"The masks must have shape {(*leading, ACTION_COUNT)}, not {tuple(np.shape(masks))}.")
        return logits.reshape(*leading, ACTION_COUNT), values[:, MARGIN_VALUE].reshape(leading)

    def _describe_cards(self, inputs: Tensor) -> Tensor:
        cards = torch.addmm(self.card_bias, inputs, self.card).relu_()
        for weights, bias in zip(self.card_hidden, self.card_hidden_bias, strict=True):
            cards = torch.addmm(bias, cards, weights).relu_()
        return cards

    def _describe_table(self, sums: Tensor, numbers: Tensor) -> Tensor:
        summary = torch.cat([sums * SUM_SCALE, numbers.to(sums.dtype)], dim=1)
        table = torch.addmm(self.table_bias, summary, self.table).relu_()
        return torch.addmm(self.table_hidden_bias, table, self.table_hidden).relu_()

    def _outputs(self, cards: Tensor, table: Tensor, decisions: Tensor) -> Tensor:
        """`decisions` has each card's row of `table`."""
        context = torch.addmm(self.from_table_bias, table, self.from_table).index_select(0, decisions)
        return torch.addmm(self.last_bias, torch.addmm(context, cards, self.from_card).relu_(), self.last)

    def _values(self, table: Tensor) -> Tensor:
        with torch.autocast(table.device.type, enabled=False):  # An advantage is a small difference of two values.
            return torch.addmm(self.value_bias, table.to(self.value.dtype), self.value)

    def _tensor(self, array: Array) -> Tensor:
        kind = self.card.dtype if array.dtype == np.float32 else torch.int64
        return torch.as_tensor(array).to(self.card.device, kind)

    def _all_logits(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        """From all 53 cards, in torch alone."""
        wires = wiring(self.players)
        count = len(observations)
        size = wires.constants.shape[1]
        targets = self._tensor(rows_of(wires.starts) * size + wires.targets)
        inputs = self._tensor(wires.constants).view(1, -1).expand(count, -1)
        inputs = inputs.index_add(1, targets, observations[:, self._tensor(wires.sources.astype(np.int64))])
        cards = self._describe_cards(inputs.view(-1, size))
        copies = torch.stack([observations[:, at : at + KINDS_OF_CARD] for at in (wires.hand, wires.pile)], dim=1)
        sums = copies @ cards.view(count, KINDS_OF_CARD, self.design.width)
        table = self._describe_table(sums.flatten(1), observations[:, wires.numbers :])
        decisions = torch.arange(count, device=cards.device).repeat_interleave(KINDS_OF_CARD)
        outputs = self._outputs(cards, table, decisions).view(count, KINDS_OF_CARD * CARD_OUTPUTS)
        named = self._named_cards(observations[:, wires.pile_order :][:, :MAX_CARDS])[:, self._tensor(TERMS.cards)]
        terms = outputs.gather(1, named * CARD_OUTPUTS + self._tensor(TERMS.outputs)).to(observations.dtype)
        logits = terms.new_zeros(count, ACTION_COUNT).index_add(1, self._tensor(rows_of(TERMS.starts)), terms)
        return logits, self._values(table)

    def _named_cards(self, pile_order: Tensor) -> Tensor:
        """What the terms' cards stand for: the 53 cards themselves, then the card at each depth of the pile."""
        depths = torch.where(pile_order > 0, 1 / pile_order.detach(), 0).round().clamp(max=MAX_CARDS).long()
        by_depth = depths.new_full((len(depths), MAX_CARDS + 1), THE_JOKER)
        by_depth.scatter_(1, depths, self._tensor(PILE_ORDER_CARDS).expand_as(depths))
        cards = torch.arange(KINDS_OF_CARD, device=depths.device).expand(len(depths), -1)
        return torch.cat([cards, by_depth[:, 1:]], dim=1)

    def _legal_logits(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        places = np.flatnonzero(masks.cpu().numpy() != 0)
        offsets = offsets_of(np.bincount(places // ACTION_COUNT, minlength=len(masks)))
        rows = observations.detach().to("cpu", torch.float32).numpy()
        scores, values = self._score_moves(rows, offsets, places % ACTION_COUNT)
        logits = scores.new_full((masks.numel(),), ILLEGAL).index_put_((self._tensor(places),), scores)
        return logits, values

    def _score_moves(self, observations: Array, offsets: Array, actions: Array) -> tuple[Tensor, Tensor]:
        """The logits of packed moves, and a row of the critic's values a decision, from only the cards that matter."""
        wires = wiring(self.players)
        observations = np.ascontiguousarray(observations, np.float32)
        picked = pick_cards(wires, observations, offsets, actions)
        count = len(observations)
        inputs = np.empty((_padded(len(picked.cards), _CARD_BLOCK), wires.constants.shape[1]), np.float32)
        inputs[len(picked.cards) :] = 0
        read_cards(wires, observations, picked, inputs)
        groups = np.full(len(inputs), ELSEWHERE, np.int64)
        groups[: len(picked.cards)] = picked.groups
        numbers = np.zeros((_padded(count, _DECISION_BLOCK), observations.shape[1] - wires.numbers), np.float32)
        numbers[:count] = observations[:, wires.numbers :]
        device = self.card.device.type
        with torch.autocast(device, torch.bfloat16) if self.in_bfloat16 else contextlib.nullcontext():
            cards = self._describe_cards(self._tensor(inputs))
            sums = cards.new_zeros(len(numbers) * GROUPS, cards.shape[1]).index_add_(0, self._tensor(groups), cards)
            sums = sums.view(len(numbers), GROUPS * cards.shape[1])[:, : ELSEWHERE * cards.shape[1]]
            table = self._describe_table(sums, self._tensor(numbers))
            outputs = self._outputs(cards, table, self._tensor(groups // GROUPS))
        terms = outputs.view(-1).index_select(0, self._tensor(picked.term_places)).to(self.card.dtype)
        scores = terms.new_zeros(len(actions)).index_add_(0, self._tensor(picked.term_moves), terms)
        return scores, self._values(table[:count])


def _padded(count: int, block: int) -> int:
    return count + -count % block
