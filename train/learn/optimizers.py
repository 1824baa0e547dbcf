"""Gradient steps by Adam, or by Muon with Adam for what is not a hidden layer."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from rummy500.env.engine.state import Array

MUON_RATE = 10.0  # As a multiple of Adam's.
_MOMENTUM = 0.95
_SMALLEST_SIDE = 8  # Of a matrix for Muon. The critic's and the belief's output layers are narrower.
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)  # From Keller Jordan's description of Muon.
_NEWTON_SCHULZ_STEPS = 5
_NEGLIGIBLE = 1e-8  # A dead unit's momentum fades below this, and its products would be subnormal, which is very slow.
# How the names of steps in autograd's graph begin.
_PRODUCTS = ("Mm", "Addmm", "Bmm", "Baddbmm", "Mv", "Addmv", "Convolution")
_LOOKUPS = ("Embedding", "Index", "Gather")


def orthogonalised(matrices: Tensor) -> Tensor:
    """The last two axes, with all singular values brought near 1."""
    tall = matrices.shape[-2] > matrices.shape[-1]
    x = matrices.mT if tall else matrices
    x = x / (torch.linalg.matrix_norm(x, keepdim=True) + 1e-7)
    x = nn.functional.hardshrink(x, _NEGLIGIBLE)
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


def _steps(start: Any, goes_past: Callable[[Any], bool]) -> Iterator[Any]:
    """The steps in autograd's graph that lead to `start`, as far back as `goes_past` allows."""
    seen = set()
    waiting = [start]
    while waiting:
        step = waiting.pop()
        if step is not None and step not in seen:
            seen.add(step)
            yield step
            if goes_past(step):
                waiting += [earlier for earlier, _ in step.next_functions]


def _matrices_read(step: Any, kinds: tuple[str, ...]) -> set[Tensor]:
    """If the step is of one of these kinds, the learnt matrices that it reads."""
    if not step.name().startswith(kinds):
        return set()
    before = _steps(step, lambda each: each is step or not each.name().startswith(_PRODUCTS + _LOOKUPS))
    return {each.variable for each in before if hasattr(each, "variable") and each.variable.ndim >= 2}


def hidden_matrices(model: nn.Module, scores: Tensor) -> list[nn.Parameter]:
    """The model's matrices, but for embeddings and output layers, which Muon does not suit.

    A shape does not tell these apart, but the way to the scores does: an embedding is looked up, and an output layer
    is multiplied with no other matrix after it.
    """
    others = {module.weight for module in model.modules() if isinstance(module, nn.Embedding | nn.EmbeddingBag)}
    for step in _steps(scores.grad_fn, lambda _: True):
        others |= _matrices_read(step, _LOOKUPS)
    for step in _steps(scores.grad_fn, lambda each: not _matrices_read(each, _PRODUCTS)):
        others |= _matrices_read(step, _PRODUCTS)
    matrices = [each for each in model.parameters() if each.ndim >= 2 and each.numel() > 0 and each not in others]
    return [matrix for matrix in matrices if min(matrix.shape[-2:]) >= _SMALLEST_SIDE]


class Optimizer:
    """Steps some of a model's parameters, which are named as in its weights. Muon takes those among `for_muon`."""

    def __init__(
        self, parameters: dict[str, nn.Parameter], for_muon: Sequence[nn.Parameter], weight_decay: float = 0.0
    ) -> None:
        self.parameters = parameters
        self._for_muon = set(for_muon)
        matrices = [parameter for parameter in parameters.values() if parameter in self._for_muon]
        rest = [parameter for parameter in parameters.values() if parameter not in self._for_muon]
        self._parts: list[tuple[torch.optim.Optimizer, float]] = []  # Each with its multiple of the rate.
        if matrices:
            self._parts.append((Muon(matrices, weight_decay), MUON_RATE))
        if rest:
            fused = all(parameter.is_contiguous() for parameter in rest)  # Fused steps ignore a tensor's strides.
            self._parts.append((torch.optim.Adam(rest, eps=1e-6, fused=fused), 1.0))
        self._states = {p: part.state[p] for part, _ in self._parts for p in part.param_groups[0]["params"]}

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
            for part, tensor in self._states[parameter].items()
        }

    def load(self, state: Mapping[str, Array]) -> None:
        """A stored run may hold Muon's momentum for an embedding or an output layer, where Adam starts afresh."""
        for key, array in state.items():
            name, _, part = key.rpartition("/")
            parameter = self.parameters.get(name)
            if parameter is not None and (part == "momentum") == (parameter in self._for_muon):
                self._states[parameter][part] = torch.tensor(array, device=parameter.device)
