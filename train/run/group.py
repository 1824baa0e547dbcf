"""The processes that train one model: several under torchrun, otherwise one."""

import atexit
import os
from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta

import torch
import torch.distributed as dist

from rummy500.env import Rummy500Error
from rummy500.env.errors import whole_number
from rummy500.env.support.validation import typed_value

_OK = b"+"
_FAILED = b"!"
_LEADER_TIMEOUT = timedelta(days=7)  # A slow judge can take far longer than Gloo's usual 30 minutes.
_MOST_RANKS = 2**16


def _launch_number(variable: str, low: int, high: int = _MOST_RANKS) -> int:
    """One of the numbers that torchrun puts in the environment, or `low` where it is not set."""
    return whole_number(f"The variable {variable}", typed_value(os.environ.get(variable) or str(low)), low, high)


class Group:
    """Rank 0 leads: it alone reads and writes the run's folder. The models are small, so all traffic is by Gloo."""

    def __init__(self) -> None:
        self.size = _launch_number("WORLD_SIZE", 1)
        self.rank = _launch_number("RANK", 0, self.size - 1) if self.size > 1 else 0
        self.leads = self.rank == 0
        if self.size > 1:
            self._join()

    def _join(self) -> None:
        """Each run has groups of its own. Joining the world a second time can hang, so that is done only once."""
        try:
            if not dist.is_initialized():
                dist.init_process_group("gloo")
                atexit.register(_leave_the_world)
            self._prompt = dist.new_group(backend="gloo")
            self._patient = dist.new_group(backend="gloo", timeout=_LEADER_TIMEOUT)
        except (RuntimeError, ValueError) as error:
            raise Rummy500Error(
                f"Rank {self.rank} cannot join the other processes: {str(error).splitlines()[0]}. Start it with "
                "torchrun, and set GLOO_SOCKET_IFNAME to the network interface that reaches the others."
            ) from None

    def close(self) -> None:
        if self.size > 1:
            dist.destroy_process_group(self._prompt)
            dist.destroy_process_group(self._patient)
            del self._prompt, self._patient  # That closes their sockets, so that no other rank waits for us.

    def total(self, *numbers: float) -> list[float]:
        """Each number summed over the ranks."""
        sums = torch.tensor(numbers, dtype=torch.float64)
        if self.size > 1:
            self._exchange(dist.all_reduce, sums, group=self._prompt)
        return sums.tolist()

    def average(self, tensors: Iterable[torch.Tensor]) -> None:
        """Replace each by its mean over the ranks."""
        if self.size == 1 or not (tensors := list(tensors)):
            return
        flat = torch.cat([tensor.reshape(-1) for tensor in tensors]).cpu()
        self._exchange(dist.all_reduce, flat, group=self._prompt)
        for tensor, mean in zip(tensors, (flat / self.size).split([t.numel() for t in tensors]), strict=True):
            tensor.copy_(mean.view_as(tensor))

    def average_gradients(self, parameters: Sequence[torch.nn.Parameter]) -> None:
        """A layer that a network skips has no gradient, and it may be skipped in only some processes."""
        if self.size == 1 or not parameters:
            return
        gradients = [torch.zeros_like(each) if each.grad is None else each.grad for each in parameters]
        used = gradients[0].new_tensor([each.grad is not None for each in parameters])
        self.average([*gradients, used])
        for parameter, gradient, anywhere in zip(parameters, gradients, used.tolist(), strict=True):
            parameter.grad = gradient if anywhere else None

    def from_leader(self, work: Callable[[], bytes | None]) -> bytes:
        """The leader does the work, however long it takes, and all get its result or its error."""
        if self.size == 1:
            return work() or b""
        message = b""
        if self.leads:
            try:
                message = _OK + (work() or b"")
            except Rummy500Error as error:
                message = _FAILED + str(error).encode(errors="replace")
        length = torch.tensor(len(message))
        self._exchange(dist.broadcast, length, 0, group=self._patient)
        data = torch.frombuffer(bytearray(message.ljust(int(length))), dtype=torch.uint8)
        self._exchange(dist.broadcast, data, 0, group=self._prompt)
        message = data.numpy().tobytes()
        if message.startswith(_FAILED):
            raise Rummy500Error(message[1:].decode())
        return message[1:]

    def _exchange(self, collective: Callable[..., object], *arguments: object, group: object) -> None:
        try:
            collective(*arguments, group=group)
        except RuntimeError:
            raise Rummy500Error(
                f"Rank {self.rank} has lost another process. See that one's error, and go on with --resume."
            ) from None


def _leave_the_world() -> None:
    if dist.is_initialized():
        dist.destroy_process_group()
