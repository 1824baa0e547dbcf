"""Safetensors files that carry our description of themselves, and a checksum."""

import hashlib
import json
from typing import Any

import numpy as np
import safetensors.numpy

from rummy500.env.engine.state import Array
from rummy500.env.errors import Rummy500Error

MAX_FILE_BYTES = 2**30
_KEY = "rummy500"
_HEADER_LENGTH_BYTES = 8


def checksum(tensors: dict[str, Array]) -> str:
    digest = hashlib.sha256()
    for name in sorted(tensors):
        digest.update(name.encode() + tensors[name].tobytes())
    return digest.hexdigest()


def pack(kind: str, version: int, tensors: dict[str, Array], details: dict[str, Any]) -> bytes:
    tensors = {name: np.asarray(array, order="C") for name, array in tensors.items()}
    header = {"kind": kind, "format": version, "sha256": checksum(tensors), **details}
    return safetensors.numpy.save(tensors, {_KEY: json.dumps(header)})


def unpack(kind: str, version: int, data: bytes, source: object) -> tuple[dict[str, Array], dict[str, Any]]:
    """The tensors and details of a file of this kind."""
    try:
        tensors = safetensors.numpy.load(data)
        end = _HEADER_LENGTH_BYTES + int.from_bytes(data[:_HEADER_LENGTH_BYTES], "little")
        details = json.loads(json.loads(data[_HEADER_LENGTH_BYTES:end])["__metadata__"][_KEY])
        found = details["kind"]
        stored_version = details["format"]
        stored_sum = details["sha256"]
    except (safetensors.SafetensorError, ValueError, KeyError, TypeError, RecursionError):
        raise Rummy500Error(f"{source} is damaged, or is not a rummy500 {kind} file. Use another copy.") from None
    if found != kind:
        raise Rummy500Error(f"{source} is a {found} file, not a {kind} file. Give the run's folder instead.")
    if stored_version != version:
        raise Rummy500Error(
            f"{source} has format {stored_version}, and this version reads {version}. Upgrade rummy500."
        )
    if stored_sum != checksum(tensors):
        raise Rummy500Error(f"{source} is damaged: its checksum does not match. Use another copy.")
    return tensors, details
