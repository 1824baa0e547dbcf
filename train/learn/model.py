"""What is trained: a policy, a critic, and a belief about the hidden hands."""

import contextlib

import torch
from torch import nn

from rummy500.agents.decisions import decision_of
from rummy500.agents.plugins import Plugin
from rummy500.agents.trained.networks import Networks
from rummy500.agents.trained.torch_policy import TorchPolicy, drawing_from, load_network, make_network
from rummy500.agents.trained.weights import Design, Weights
from rummy500.env import Game, Rules
from rummy500.train.learn.devices import has_fast_bfloat16
from rummy500.train.learn.networks import POLICIES, Mlp
from rummy500.train.learn.optimizers import hidden_matrices

_WIDEST_COMPILED = 256  # Beyond this, torch scores the moves more quickly than our own code.


class Model(nn.Module):
    """`network` is the user's class, if the design has one."""

    def __init__(self, design: Design, tables: tuple[Rules, ...], network: Plugin | None = None, seed: int = 0) -> None:
        super().__init__()
        self.design = design
        self.tables = tables
        self.name = network.name if network else design.network
        shapes = design.shapes(tables[0].players)
        generator = torch.Generator().manual_seed(seed)
        if network:
            with drawing_from(generator):
                self.policy = make_network(network, design, tables[0].players)
        else:
            self.policy = POLICIES[design.network](shapes["policy"], generator=generator)
        self.critic = Mlp(shapes["critic"], last_scale=0.1, generator=generator)
        # Until the belief is trained, every deal is as likely.
        self.belief = Mlp(shapes["belief"], last_scale=0, generator=generator) if "belief" in shapes else None
        self.scores = TorchPolicy(self.policy, self.name, ours=network is None)

    @property
    def device(self) -> torch.device:
        return self.critic.first.device

    @property
    def plays_compiled(self) -> bool:
        return not self.design.custom and self.design.width <= _WIDEST_COMPILED

    def move_to(self, device: torch.device) -> None:
        self.to(device)
        for net in (self.policy, self.critic):
            if isinstance(net, Mlp):
                net.in_bfloat16 = has_fast_bfloat16(device)

    def networks(self) -> Networks:
        """For playing with the weights as they are now."""
        return Networks(self.weights(), None if self.plays_compiled else self.scores)

    def hidden_matrices(self) -> list[nn.Parameter]:
        """Those of the hidden layers, which one decision's pass through the policy shows."""
        inputs = self.networks().inputs(decision_of(Game(self.tables[0], seed=0).view()))
        self.policy.eval()
        # Compiled by torch, a whole network is one step of the pass.
        with torch.compiler.set_stance("force_eager") if self.design.custom else contextlib.nullcontext():
            return hidden_matrices(self, self.scores(inputs))

    def weights(self) -> Weights:
        tensors = {name: tensor.detach().cpu().numpy().copy() for name, tensor in self.state_dict().items()}
        return Weights(self.design, self.tables, tensors)

    def load(self, weights: Weights) -> None:
        load_network(self.policy, weights, self.name)
        for name, net in (("critic", self.critic), ("belief", self.belief)):
            if net is not None:
                net.load_state_dict({part: torch.tensor(weights.of(name)[part]) for part in net.state_dict()})
