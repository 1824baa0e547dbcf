"""Safetensors files that carry our description of themselves, and a checksum."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from rummy500.env.engine.state import Array
from rummy500.env.errors import Rummy500Error

MAX_FILE_BYTES = 2**30
_TENSORS_SHARE = 0.9  # Of a file. Its description may take the rest.
_KEY = "rummy500"


def checksum(tensors: dict[str, Array]) -> str:
    digest = hashlib.sha256()
    for name in sorted(tensors):
        digest.update(name.encode() + tensors[name].tobytes())
    return digest.hexdigest()


def pack(kind: str, version: int, tensors: dict[str, Array], details: dict[str, Any]) -> bytes:
    tensors = {name: np.asarray(array, order="C") for name, array in tensors.items()}
    if sum(array.nbytes for array in tensors.values()) > MAX_FILE_BYTES * _TENSORS_SHARE:
        raise Rummy500Error(f"The {kind} would not fit in {MAX_FILE_BYTES:,} bytes. Use a smaller network or state.")
    header = {"kind": kind, "format": version, "sha256": checksum(tensors), **details}
    return safetensors.numpy.save(tensors, {_KEY: json.dumps(header)})


def _check_size(path: Path) -> None:
    try:
        with path.open("rb") as file:
            size = file.seek(0, 2)
    except (OSError, ValueError) as error:
        raise Rummy500Error(f"Cannot read {path}: {getattr(error, 'strerror', error)}. Check the path.") from None
    if size > MAX_FILE_BYTES:
        raise Rummy500Error(f"{path} is larger than the limit of {MAX_FILE_BYTES:,} bytes. Is it the right file?")


def unpack(kind: str, version: int, path: Path) -> tuple[dict[str, Array], dict[str, Any]]:
    """The tensors and details of a file of this kind."""
    _check_size(path)
    try:
        with safetensors.safe_open(path, "numpy") as file:
            details = json.loads(file.metadata()[_KEY])
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (it is no dict)
        stored_kind = details["kind"]
        stored_version = details["format"]
        stored_sum = details["sha256"]
    except (safetensors.SafetensorError, OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise Rummy500Error(f"{path} is damaged, or is not a rummy500 {kind} file. Use another copy.") from None
    if stored_kind != kind:
        raise Rummy500Error(f"{path} is a {stored_kind} file, not a {kind} file. Give the run's folder instead.")
    if stored_version != version:
        raise Rummy500Error(f"{path} has format {stored_version}, and this version reads {version}. Upgrade rummy500.")
    if stored_sum != checksum(tensors):
        raise Rummy500Error(f"{path} is damaged: its checksum does not match. Use another copy.")
    return tensors, details
