"""Runs a torch network as a policy. It is imported only for training, and for weights of a user's own network."""

import contextlib
import inspect
import threading
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from rummy500.agents.features.versions import feature_set
from rummy500.agents.moves import rows_of
from rummy500.agents.plugins import Plugin, blamed_on
from rummy500.agents.trained.networks import Inputs
from rummy500.agents.trained.weights import Design, Weights
from rummy500.env.engine.state import Array
from rummy500.env.errors import Rummy500Error, whole_number
from rummy500.env.games.history import MAX_HISTORY
from rummy500.env.observations.layout import observation_size

EXTRA_INPUTS = ("actions", "observation", "history")  # Given by name, to a `forward` that has them.
USUAL_HISTORY = 32

_shared_generator = threading.RLock()


@contextlib.contextmanager
def drawing_from(generator: torch.Generator) -> Iterator[None]:
    """Lends this generator's numbers to code that draws from torch's own, and then puts the caller's back.

    All threads share torch's generator, so they take turns.
    """
    with _shared_generator, torch.random.fork_rng(devices=[]):
        torch.set_rng_state(generator.get_state())
        yield
        generator.set_state(torch.get_rng_state())


def make_network(plugin: Plugin, design: Design, players: int) -> nn.Module:
    features = feature_set(design.features)
    sizes = features.moves.size, features.state.size
    network = plugin.make("network", *sizes, observation_size=observation_size(players))
    check_storable(network, plugin.name)
    return network


def check_storable(network: object, name: str) -> None:
    if not isinstance(network, nn.Module) or not list(network.parameters()):
        raise Rummy500Error(f"The network {name} must be a torch.nn.Module with parameters to train.")
    if any(map(nn.parameter.is_lazy, network.parameters())):
        raise Rummy500Error(f"The network {name} has a lazy layer. Give each layer the size of its input.")
    if any(tensor.dtype == torch.bfloat16 for tensor in network.state_dict().values()):
        raise Rummy500Error(f"The network {name} holds bfloat16, which its file cannot. Use float32.")


def arrays_of(network: nn.Module, prefix: str = "") -> dict[str, Array]:
    return {name: tensor.cpu().numpy().copy() for name, tensor in network.state_dict(prefix=prefix).items()}


def load_network(network: nn.Module, weights: Weights, name: str) -> None:
    stored = weights.of("policy")
    own = {key: tuple(tensor.shape) for key, tensor in network.state_dict().items()}
    for key in sorted(own.keys() | stored.keys()):
        in_file = stored[key].shape if key in stored else None
        if own.get(key) != in_file:
            raise Rummy500Error(
                f"The network {name} does not fit these weights: its {key} is {own.get(key, 'missing')}, and theirs "
                f"{in_file or 'missing'}. Give {weights.design.network}, as it was in training."
            )
    network.load_state_dict({key: torch.tensor(array) for key, array in stored.items()})


def _argument_names(network: nn.Module) -> list[str]:
    """Those that its `forward` spells out."""
    if isinstance(network, torch.jit.ScriptModule):
        method: Any = network.forward
        return [argument.name for argument in method.schema.arguments]
    arguments = inspect.signature(network.forward).parameters.values()
    return [each.name for each in arguments if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]


def unwrapped(network: nn.Module) -> nn.Module:
    """Wrappers such as that of `torch.compile` pass all their arguments on to the one module inside."""
    while not _argument_names(network) and len(inner := list(network.children())) == 1:
        network = inner[0]
    return network


class TorchPolicy:
    """Gives a network the inputs that it asks for, and checks what comes back.

    Unless the network is `ours`, it gets copies, since it may write to them.
    """

    def __init__(self, network: nn.Module, name: str, ours: bool = False) -> None:
        self.network = network
        self._name = name
        self._ours = ours
        inner = unwrapped(network)
        self._extras = [extra for extra in EXTRA_INPUTS if extra in _argument_names(inner)]
        self.reads_observation = "observation" in self._extras
        self.history_length = 0
        if "history" in self._extras:
            length = getattr(inner, "history_length", USUAL_HISTORY)
            self.history_length = whole_number(f"The history_length of {name}", length, 1, MAX_HISTORY)

    def __call__(self, inputs: Inputs) -> Tensor:
        """The scores, with their gradient."""
        rows = self._tensor(rows_of(inputs.offsets))
        extras = {extra: self._tensor(getattr(inputs, extra)) for extra in self._extras}
        with blamed_on(f"network {self._name}"):
            scores = self.network(self._tensor(inputs.moves), self._tensor(inputs.state), rows, **extras)
        return self._checked(scores, len(inputs.actions))

    def scores(self, inputs: Inputs) -> Array:
        self.network.eval()
        with torch.no_grad():
            return self(inputs).cpu().numpy().copy()

    def _tensor(self, array: Array) -> Tensor:
        weights = next(self.network.parameters())
        kind = weights.dtype if array.dtype == np.float32 else torch.int64  # Embeddings take no narrow index.
        return torch.from_numpy(array).to(weights.device, kind, copy=not self._ours)

    def _checked(self, scores: Any, moves: int) -> Tensor:
        if not isinstance(scores, Tensor) or scores.shape not in ((moves,), (moves, 1)):
            given = f"shape {tuple(scores.shape)}" if isinstance(scores, Tensor) else f"a {type(scores).__name__}"
            raise Rummy500Error(
                f"The network {self._name} returned {given} for {moves} moves. Return a tensor with a score a move."
            )
        if not scores.isfinite().all():
            raise Rummy500Error(
                f"The network {self._name} returned NaN or infinity. Check its arithmetic, or lower learning_rate."
            )
        return scores.reshape(-1).float()


def users_policy(weights: Weights, plugin: Plugin) -> TorchPolicy:
    with drawing_from(torch.Generator()):
        network = make_network(plugin, weights.design, weights.rules[0].players)
    load_network(network, weights, plugin.name)
    return TorchPolicy(network, plugin.name)
