"""Gradient steps by Adam, or by Muon with Adam for what is not a hidden layer."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from rummy500.env.engine.state import Array

MUON_RATE = 10.0  # As a multiple of Adam's.
_MOMENTUM = 0.95
_SMALLEST_SIDE = 8  # Of a matrix for Muon. Output layers are narrower.
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)  # From Keller Jordan's description of Muon.
_NEWTON_SCHULZ_STEPS = 5


def orthogonalised(matrices: Tensor) -> Tensor:
    """The last two axes, with all singular values brought near 1."""
    tall = matrices.shape[-2] > matrices.shape[-1]
    x = matrices.mT if tall else matrices
    x = x / (torch.linalg.matrix_norm(x, keepdim=True) + 1e-7)
    linear, cubic, quintic = _NEWTON_SCHULZ
    for _ in range(_NEWTON_SCHULZ_STEPS):
        gram = x @ x.mT
        x = torch.add(torch.add(gram * cubic, gram @ gram, alpha=quintic) @ x, x, alpha=linear)
    return x.mT if tall else x


class Muon(torch.optim.Optimizer):
    """torch has its own from 2.9, but that works in bfloat16, which is slow on most CPUs."""

    def __init__(self, parameters: list[nn.Parameter], weight_decay: float = 0.0) -> None:
        super().__init__(parameters, {"lr": 0.0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for parameter in group["params"]:
            if parameter.grad is not None:
                momentum = self.state[parameter].setdefault("momentum", torch.zeros_like(parameter))
                momentum.lerp_(parameter.grad, 1 - _MOMENTUM)
                parameter.mul_(1 - group["lr"] * group["weight_decay"])
                parameter.sub_(orthogonalised(parameter.grad.lerp(momentum, _MOMENTUM)), alpha=group["lr"])


def _suits_muon(parameter: nn.Parameter) -> bool:
    return parameter.ndim >= 2 and parameter.numel() > 0 and min(parameter.shape[-2:]) >= _SMALLEST_SIDE


class Optimizer:
    """Steps some of a model's parameters, which are named as in its weights."""

    def __init__(self, parameters: dict[str, nn.Parameter], muon: bool, weight_decay: float = 0.0) -> None:
        self.parameters = parameters
        matrices = [parameter for parameter in parameters.values() if muon and _suits_muon(parameter)]
        rest = [parameter for parameter in parameters.values() if not (muon and _suits_muon(parameter))]
        self._parts: list[tuple[torch.optim.Optimizer, float]] = []  # Each with its multiple of the rate.
        if matrices:
            self._parts.append((Muon(matrices, weight_decay), MUON_RATE))
        if rest:
            self._parts.append((torch.optim.Adam(rest, eps=1e-6, fused=True), 1.0))
        self._states = {id(p): part.state[p] for part, _ in self._parts for p in part.param_groups[0]["params"]}

    def step(self, learning_rate: float) -> None:
        for part, multiple in self._parts:
            part.param_groups[0]["lr"] = multiple * learning_rate
            part.step()
        for parameter in self.parameters.values():
            parameter.grad = None

    def state(self) -> dict[str, Array]:
        """Named like `policy.first/exp_avg`."""
        return {
            f"{name}/{part}": tensor.cpu().numpy().copy()
            for name, parameter in self.parameters.items()
            for part, tensor in self._states[id(parameter)].items()
        }

    def load(self, state: Mapping[str, Array]) -> None:
        for key, array in state.items():
            name, _, part = key.rpartition("/")
            if (parameter := self.parameters.get(name)) is not None:
                self._states[id(parameter)][part] = torch.tensor(array, device=parameter.device)
