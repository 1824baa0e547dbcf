"""What is trained: a policy, a critic, and a belief about the hidden hands."""

import contextlib

import torch
from torch import Tensor, nn

from rummy500.agents.decisions import decision_of
from rummy500.agents.nets.mlp import MlpShape
from rummy500.agents.plugins import Plugin
from rummy500.agents.trained.networks import Inputs, Networks
from rummy500.agents.trained.torch_policy import TorchPolicy, arrays_of, drawing_from, load_network, make_network
from rummy500.agents.trained.weights import CARDS, Design, Weights
from rummy500.env import Game, Rules
from rummy500.env.engine.state import Array
from rummy500.train.learn.card_net import CardNet
from rummy500.train.learn.devices import has_fast_bfloat16
from rummy500.train.learn.networks import POLICIES, Mlp
from rummy500.train.learn.optimizers import hidden_matrices

_WIDEST_COMPILED = 256  # Beyond this, torch works out a flat network more quickly than our own code.


def _mlp(shape: MlpShape | None, last_scale: float, generator: torch.Generator) -> Mlp | None:
    return None if shape is None else Mlp(shape, last_scale, generator)


class Model(nn.Module):
    """`network` is the user's class, if the design has one. A `CardNet` is its own critic."""

    def __init__(self, design: Design, tables: tuple[Rules, ...], network: Plugin | None = None, seed: int = 0) -> None:
        super().__init__()
        self.design = design
        self.tables = tables
        self.name = network.name if network else design.network
        players = tables[0].players
        shapes = design.mlp_shapes(players)
        generator = torch.Generator().manual_seed(seed)
        if network:
            with drawing_from(generator):
                self.policy = make_network(network, design, players)
        elif design.network == CARDS:
            self.policy = CardNet(players, design.width, design.depth, design.critic_width, generator=generator)
        else:
            self.policy = POLICIES[design.network](shapes["policy"], generator=generator)
        self.critic = _mlp(shapes.get("critic"), 0.1, generator)
        self.belief = _mlp(shapes.get("belief"), 0, generator)  # Until it is trained, every deal is as likely.
        self.scores = TorchPolicy(self.policy, self.name, ours=network is None)

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @property
    def plays_compiled(self) -> bool:
        design = self.design
        return design.network == CARDS or (not design.custom and design.width <= _WIDEST_COMPILED)

    def outputs(self, inputs: Inputs) -> tuple[Tensor, Tensor | None]:
        """A score for each move, and from a network that is its own critic, each decision's values."""
        if isinstance(self.policy, CardNet):
            return self.policy._score_moves(inputs.state, inputs.offsets, inputs.actions)
        return self.scores(inputs), None

    def move_to(self, device: torch.device) -> None:
        self.to(device)
        for net in (self.policy, self.critic):
            if isinstance(net, Mlp | CardNet):
                net.in_bfloat16 = has_fast_bfloat16(device)

    def networks(self) -> Networks:
        """For playing with the weights as they are now."""
        wide_critic = self.critic is not None and self.design.critic_width > _WIDEST_COMPILED
        return Networks(
            self.weights(), None if self.plays_compiled else self.scores, self._values if wide_critic else None
        )

    @torch.no_grad()
    def _values(self, critic_inputs: Array) -> Array:
        assert self.critic is not None
        return self.critic.outputs(torch.from_numpy(critic_inputs).to(self.device)).cpu().numpy()

    def hidden_matrices(self) -> list[nn.Parameter]:
        """Those of the hidden layers, which one decision's pass through the policy shows."""
        inputs = self.networks().inputs(decision_of(Game(self.tables[0], seed=0).view()))
        self.policy.eval()
        # Compiled by torch, a whole network is one step of the pass.
        with torch.compiler.set_stance("force_eager") if self.design.custom else contextlib.nullcontext():
            return hidden_matrices(self, self.outputs(inputs)[0])

    def weights(self) -> Weights:
        return Weights(self.design, self.tables, arrays_of(self))

    def load(self, weights: Weights) -> None:
        """Weights from a user's own loop have no critic and no belief, so those stay as they are."""
        load_network(self.policy, weights, self.name)
        for name, net in (("critic", self.critic), ("belief", self.belief)):
            if net is not None and (stored := weights.of(name)):
                net.load_state_dict({part: torch.tensor(stored[part]) for part in net.state_dict()})
