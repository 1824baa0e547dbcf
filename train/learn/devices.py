"""Where torch works, on how many threads, and in what precision."""

import contextlib
import os
import threading
import warnings
from collections.abc import Iterator

import torch

from rummy500.env.errors import Rummy500Error, one_of, whole_number
from rummy500.env.support.threads import MAX_THREADS

_runs_lock = threading.Lock()
_usual_threads: list[int] = []  # For each run under way in this process, torch's threads from before the first.


@contextlib.contextmanager
def torch_for_training(threads: int | None) -> Iterator[int]:
    """Undoes the caller's `no_grad` and the like for a while, and yields the number of threads to train on."""
    threads = None if threads is None else whole_number("threads", threads, 1, MAX_THREADS)
    with _runs_lock:  # A new thread inherits the count that was set last, which may be another run's.
        usual = _usual_threads[0] if _usual_threads else torch.get_num_threads()
        _usual_threads.append(usual)
    try:
        use_threads(threads or usual)
        # Within any autocast block, even this one, torch would otherwise keep using the weights that it first cast.
        no_autocast = torch.autocast("cpu", enabled=False, cache_enabled=False)
        with torch.inference_mode(False), torch.enable_grad(), no_autocast:
            yield threads or usual
    finally:
        with _runs_lock:
            torch.set_num_threads(_usual_threads.pop())


def use_threads(count: int) -> None:
    """For the calling thread's work in torch."""
    if torch.get_num_threads() != count:
        torch.set_num_threads(count)


def choose_device(name: str) -> torch.device:
    """`auto` takes a GPU only if this build of torch can run on it."""
    name = one_of("device", name, ("auto", "cpu", "cuda"))
    if name == "cuda" and not torch.cuda.is_available():
        raise Rummy500Error("torch finds no CUDA device here. Use --device cpu, or install a CUDA build of torch.")
    if name == "cpu" or not torch.cuda.is_available():
        return torch.device("cpu")
    device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", "0")) % torch.cuda.device_count())
    try:
        torch.ones(1, device=device).add(1).item()  # `is_available` asks only the driver.
    except RuntimeError as error:
        cause = f"This build of torch cannot run on the GPU: {str(error).splitlines()[0]}."
        if name == "cuda":
            raise Rummy500Error(f"{cause} Use --device cpu, or install a build for it.") from None
        warnings.warn(f"{cause} Training on the CPU.", stacklevel=1)
        return torch.device("cpu")
    return device


def has_fast_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        with torch.cuda.device(device):
            return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())
