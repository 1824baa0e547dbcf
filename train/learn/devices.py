"""Where torch works, and in what precision."""

import os
import warnings

import torch

from rummy500.env.errors import Rummy500Error, one_of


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
