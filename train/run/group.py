"""The processes that train one model: several under torchrun, otherwise one."""

import os
from collections.abc import Callable, Iterable

import torch
import torch.distributed as dist

from rummy500.env import Rummy500Error
from rummy500.env.errors import one_of

_OK = b"+"
_FAILED = b"!"


def choose_device(name: str) -> torch.device:
    name = one_of("device", name, ("auto", "cpu", "cuda"))
    if name == "cuda" and not torch.cuda.is_available():
        raise Rummy500Error("torch finds no CUDA device here. Use --device cpu, or install a CUDA build of torch.")
    if name == "cpu" or not torch.cuda.is_available():
        return torch.device("cpu")
    return torch.device("cuda", int(os.environ.get("LOCAL_RANK", "0")) % torch.cuda.device_count())


class Group:
    """Rank 0 leads: it alone reads and writes the run's folder. The models are small, so all traffic is by Gloo."""

    def __init__(self) -> None:
        self.size = int(os.environ.get("WORLD_SIZE", "1"))
        self.rank = int(os.environ.get("RANK", "0"))
        self.leads = self.rank == 0
        if self.size > 1:
            dist.init_process_group("gloo")

    def close(self) -> None:
        if self.size > 1:
            dist.destroy_process_group()

    def total(self, *numbers: float) -> list[float]:
        """Each number summed over the ranks."""
        sums = torch.tensor(numbers, dtype=torch.float64)
        if self.size > 1:
            dist.all_reduce(sums)
        return sums.tolist()

    def average_gradients(self, parameters: Iterable[torch.nn.Parameter]) -> None:
        if self.size == 1:
            return
        gradients = [parameter.grad for parameter in parameters if parameter.grad is not None]
        flat = torch.cat([gradient.reshape(-1) for gradient in gradients]).cpu()
        dist.all_reduce(flat)
        for gradient, mean in zip(gradients, (flat / self.size).split([g.numel() for g in gradients]), strict=True):
            gradient.copy_(mean.view_as(gradient))

    def from_leader(self, work: Callable[[], bytes | None]) -> bytes:
        """The leader does the work, and all get its result or its error."""
        if self.size == 1:
            return work() or b""
        message = b""
        if self.leads:
            try:
                message = _OK + (work() or b"")
            except Rummy500Error as error:
                message = _FAILED + str(error).encode()
        length = int(self.total(len(message))[0])
        data = torch.frombuffer(bytearray(message.ljust(length)), dtype=torch.uint8)
        dist.broadcast(data, 0)
        message = data.numpy().tobytes()
        if message.startswith(_FAILED):
            raise Rummy500Error(message[1:].decode())
        return message[1:]
