"""Our networks in torch. `agents/nets/mlp.py` runs the same weights without it."""

import math

import numpy as np
import torch
from torch import Tensor, nn

from rummy500.agents.features.belief import BeliefExamples
from rummy500.agents.nets.mlp import MlpShape
from rummy500.agents.trained.weights import PLAIN, SCORER
from rummy500.env.engine.state import Array

_ACTIVE_INPUTS = 128  # The observation is longer, but nearly all zeros.
_ROW_BLOCK = 128


class Mlp(nn.Module):
    """With `in_bfloat16` set, its hidden layers are worked out in bfloat16."""

    def __init__(self, shape: MlpShape, last_scale: float = 0.01, generator: torch.Generator | None = None) -> None:
        super().__init__()
        arrays = [nn.Parameter(torch.zeros(size, dtype=torch.float32)) for size in shape.arrays()]
        self.first, self.first_bias, self.hidden, self.hidden_bias, self.last, self.last_bias = arrays
        nn.init.normal_(self.first, std=math.sqrt(2 / min(shape.inputs, _ACTIVE_INPUTS)), generator=generator)
        nn.init.normal_(self.hidden, std=math.sqrt(2 / shape.width), generator=generator)
        nn.init.normal_(self.last, std=last_scale / math.sqrt(shape.width), generator=generator)
        self.in_bfloat16 = False

    def outputs(self, inputs: Tensor) -> Tensor:
        with self._precision():
            return self.finish(torch.addmm(self.first_bias, self._padded(inputs), self.first))[: len(inputs)]

    def finish(self, sums: Tensor) -> Tensor:
        """The outputs, from the first layer's sums."""
        for weights, bias in zip(self.hidden, self.hidden_bias, strict=True):
            sums = torch.addmm(bias, sums.relu_(), weights)
        with torch.autocast(sums.device.type, enabled=False):  # Close scores need full precision.
            return nn.functional.linear(sums.relu_().float(), self.last, self.last_bias)

    def _precision(self) -> torch.autocast:
        return torch.autocast(self.first.device.type, torch.bfloat16, enabled=self.in_bfloat16)

    def _padded(self, rows: Tensor) -> Tensor:
        """In bfloat16 torch compiles a product for each new shape, so rows of zeros keep the shapes few."""
        if not self.in_bfloat16:
            return rows
        return torch.cat([rows, rows.new_zeros(-len(rows) % _ROW_BLOCK, *rows.shape[1:])])


class Scorer(Mlp):
    """Scores each move from its features and its decision's."""

    def forward(self, moves: Tensor, state: Tensor, rows: Tensor) -> Tensor:
        for_state, for_move = self.first.split([state.shape[1], moves.shape[1]])
        with self._precision():
            shared = torch.addmm(self.first_bias, self._padded(state), for_state).index_select(0, self._padded(rows))
            return self.finish(torch.addmm(shared, self._padded(moves), for_move))[: len(moves), 0]


class Plain(Mlp):
    """Has an output for each action. Its `state` is the observation."""

    def forward(self, moves: Tensor, state: Tensor, rows: Tensor, actions: Tensor) -> Tensor:
        return self.outputs(state)[rows, actions]


POLICIES = {SCORER: Scorer, PLAIN: Plain}


def _bits(boards: Array) -> Array:
    """Boards with a last axis added: one value a card."""
    return np.unpackbits(boards.astype("<i8")[..., None].view(np.uint8), axis=-1, bitorder="little")


def belief_logits(net: Mlp, examples: BeliefExamples) -> Tensor:
    """examples × cards: the log odds that the next seat holds each."""
    context = torch.as_tensor(np.ascontiguousarray(examples.context), device=net.first.device)
    clues = torch.as_tensor(_bits(examples.clues), device=net.first.device).transpose(1, 2).float()
    for_context, for_clues = net.first.split([context.shape[1], clues.shape[2]])
    sums = clues @ for_clues + torch.addmm(net.first_bias, context, for_context)[:, None]
    return net.finish(sums)[..., 0] + context[:, :1]


def belief_loss(net: Mlp, examples: BeliefExamples) -> Tensor:
    """The cross-entropy for each unseen card, in games where the hands are known."""
    logits = belief_logits(net, examples)
    unseen = torch.as_tensor(examples.unseen, device=logits.device)
    held = torch.as_tensor(examples.held, device=logits.device)
    total = torch.nn.functional.binary_cross_entropy_with_logits(
        logits, held / unseen.clamp(min=1), unseen, reduction="sum"
    )
    return total / unseen.sum().clamp(min=1)
