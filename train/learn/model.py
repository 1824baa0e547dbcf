"""What is trained: a policy, a critic, and a belief about the hidden hands."""

import torch
from torch import nn

from rummy500.agents.plugins import Plugin
from rummy500.agents.trained.networks import Networks
from rummy500.agents.trained.torch_policy import TorchPolicy, load_network, make_network
from rummy500.agents.trained.weights import Design, Weights
from rummy500.env import Rules
from rummy500.train.learn.devices import has_fast_bfloat16
from rummy500.train.learn.networks import POLICIES, Mlp

_WIDEST_COMPILED = 256  # Beyond this, torch scores the moves more quickly than our own code.


class Model(nn.Module):
    """`network` is the user's class, if the design has one."""

    def __init__(self, design: Design, tables: tuple[Rules, ...], network: Plugin | None = None) -> None:
        super().__init__()
        self.design = design
        self.tables = tables
        self.name = network.name if network else design.network
        shapes = design.shapes(tables[0].players)
        if network:
            self.policy = make_network(network, design, tables[0].players)
        else:
            self.policy = POLICIES[design.network](shapes["policy"])
        self.critic = Mlp(shapes["critic"], last_scale=0.1)
        # Until the belief is trained, every deal is as likely.
        self.belief = Mlp(shapes["belief"], last_scale=0) if "belief" in shapes else None
        self.scores = TorchPolicy(self.policy, self.name)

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

    def weights(self) -> Weights:
        tensors = {name: tensor.detach().cpu().numpy().copy() for name, tensor in self.state_dict().items()}
        return Weights(self.design, self.tables, tensors)

    def load(self, weights: Weights) -> None:
        load_network(self.policy, weights, self.name)
        for name, net in (("critic", self.critic), ("belief", self.belief)):
            if net is not None:
                net.load_state_dict({part: torch.tensor(weights.of(name)[part]) for part in net.state_dict()})
