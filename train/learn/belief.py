"""Teaches the belief network from games in which the hands are known."""

import numpy as np
import torch
from torch import Tensor

from rummy500.agents.features.belief import BeliefExamples
from rummy500.env.engine.state import Array
from rummy500.train.learn.networks import Mlp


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
    """The cross-entropy for each unseen card."""
    logits = belief_logits(net, examples)
    unseen = torch.as_tensor(examples.unseen, device=logits.device)
    held = torch.as_tensor(examples.held, device=logits.device)
    total = torch.nn.functional.binary_cross_entropy_with_logits(
        logits, held / unseen.clamp(min=1), unseen, reduction="sum"
    )
    return total / unseen.sum().clamp(min=1)
