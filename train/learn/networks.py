"""The networks in torch. `agents/nets/mlp.py` runs the same weights without it."""

import math

import numpy as np
import torch
from torch import Tensor, nn

from rummy500.agents.features.v1.belief import CONTEXT_NAMES
from rummy500.agents.nets.mlp import MlpShape
from rummy500.agents.trained.weights import Design, Weights
from rummy500.env import Rules
from rummy500.env.engine.state import Array
from rummy500.train.collect.experience import Decisions

_ACTIVE_INPUTS = 128  # The observation is longer, but nearly all zeros.
_DECISION_BLOCK = 64
_MOVE_BLOCK = 256


class Mlp(nn.Module):
    def __init__(self, shape: MlpShape, last_scale: float) -> None:
        super().__init__()
        arrays = [nn.Parameter(torch.zeros(size)) for size in shape.arrays()]
        self.first, self.first_bias, self.hidden, self.hidden_bias, self.last, self.last_bias = arrays
        nn.init.normal_(self.first, std=math.sqrt(2 / min(shape.inputs, _ACTIVE_INPUTS)))
        nn.init.normal_(self.hidden, std=math.sqrt(2 / shape.width))
        nn.init.normal_(self.last, std=last_scale / math.sqrt(shape.width))

    def forward(self, inputs: Tensor) -> Tensor:
        return self.finish(torch.addmm(self.first_bias, inputs, self.first))

    def finish(self, sums: Tensor) -> Tensor:
        """The outputs, from the first layer's sums."""
        for weights, bias in zip(self.hidden, self.hidden_bias, strict=True):
            sums = torch.addmm(bias, sums.relu_(), weights)
        with torch.autocast(sums.device.type, enabled=False):  # Close scores need full precision.
            return nn.functional.linear(sums.relu_().float(), self.last, self.last_bias)


class Model(nn.Module):
    """A policy that scores legal moves, a critic, and for the move scorer a belief about hidden hands."""

    def __init__(self, design: Design, tables: tuple[Rules, ...], device: torch.device) -> None:
        super().__init__()
        self.design = design
        self.tables = tables
        self.device = device
        shapes = design.shapes(tables[0].players)
        self.policy = Mlp(shapes["policy"], 0.01)
        self.critic = Mlp(shapes["critic"], 0.1)
        if "belief" in shapes:
            self.belief = Mlp(shapes["belief"], 0.0)  # Until it is trained, every deal is as likely.
        self._half = _has_fast_bfloat16(device)
        self.to(device)

    def tensor(self, array: Array) -> Tensor:
        return torch.from_numpy(array).to(self.device)

    def rows(self, decisions: Decisions) -> Tensor:
        """For each move, its decision."""
        return self.tensor(np.repeat(np.arange(len(decisions.counts)), decisions.counts))

    def forward(self, decisions: Decisions) -> tuple[Tensor, Tensor]:
        """A score for each legal move, and the critic's values for each decision."""
        count = len(decisions.counts)
        rows = self.rows(decisions)
        state = self._padded(decisions.state, _DECISION_BLOCK)
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self._half):
            values = self.critic(torch.cat([state, self._padded(decisions.hidden, _DECISION_BLOCK)], dim=1))[:count]
            if self.design.network == "plain":
                return self.policy(state)[rows, self.tensor(decisions.actions)], values
            moves = self._padded(decisions.moves, _MOVE_BLOCK)
            for_state, for_move = self.policy.first.split([state.shape[1], moves.shape[1]])
            shared = torch.addmm(self.policy.first_bias, state, for_state)
            shared = shared.index_select(0, nn.functional.pad(rows, (0, len(moves) - len(rows))))
            return self.policy.finish(torch.addmm(shared, moves, for_move))[: len(rows), 0], values

    def _padded(self, array: Array, block: int) -> Tensor:
        """With rows of zeros up to a multiple of `block`, since torch compiles a product for each new shape."""
        dtype = torch.bfloat16 if self._half else torch.float32
        padded = torch.empty((len(array) - len(array) % -block, array.shape[1]), dtype=dtype, device=self.device)
        padded[: len(array)] = torch.from_numpy(array)
        padded[len(array) :] = 0
        return padded

    def belief_logits(self, contexts: Tensor, clues: Tensor) -> Tensor:
        """The log odds that the next seat holds each card. `clues` is examples × cards × clues."""
        for_context, for_clues = self.belief.first.split([contexts.shape[1], clues.shape[2]])
        sums = clues @ for_clues + torch.addmm(self.belief.first_bias, contexts, for_context)[:, None]
        return self.belief.finish(sums)[..., 0] + contexts[:, CONTEXT_NAMES.index("even_logit"), None]

    def weights(self) -> Weights:
        tensors = {name: tensor.detach().cpu().numpy().copy() for name, tensor in self.state_dict().items()}
        return Weights(self.design, self.tables, tensors)

    def load(self, weights: Weights) -> None:
        self.load_state_dict({name: torch.tensor(weights.tensors[name]) for name in self.state_dict()})


def _has_fast_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported()
    return bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())


def log_softmax(scores: Tensor, rows: Tensor, decisions: int) -> Tensor:
    """Over each decision's own moves."""
    zeros = scores.new_zeros(decisions)
    scores = scores - zeros.scatter_reduce(0, rows, scores.detach(), "amax", include_self=False)[rows]
    return scores - zeros.index_add(0, rows, scores.exp()).log().index_select(0, rows)
