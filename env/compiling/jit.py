"""The decorators that mark compiled code.

Compiled code is plain loops over numbers, tuples, records and arrays. It cannot allocate, recurse or define a function,
and it must make sense for its arguments' types on every branch, so `if value is None` does not work.
"""

import functools
import hashlib
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn, TypeVar, cast

import numba

from rummy500.env.compiling.cache import CodeCache
from rummy500.env.compiling.compiler import Entry, register_kernel
from rummy500.env.errors import Rummy500Error

F = TypeVar("F", bound=Callable[..., Any])

_OUR_IMPORTS = re.compile(r"^from (rummy500\.[\w.]+) import", re.MULTILINE)


def kernel(function: F) -> F:
    """Mark a function that compiled code calls. Called from Python, it runs as plain Python."""
    register_kernel(function)
    return function


def inline_kernel(function: F) -> F:
    """A kernel that is copied into each caller. That slows the compiler, so it is for calls that a profile shows."""
    register_kernel(function, forceinline=True)
    return function


def vector_kernel(function: F) -> F:
    """A kernel whose floating-point sums may be reordered, so that they can use vector instructions."""
    register_kernel(function, fastmath={"reassoc", "contract", "nsz"})
    return function


def entry(function: F) -> F:
    """Mark a compiled function that Python calls. It is cached on disk and releases the GIL."""
    if numba.config.DISABLE_JIT:
        return cast(F, _refuse_to_run)
    module = function.__module__
    return cast(F, Entry(function, CodeCache(module, function.__name__, _fingerprint(module))))


def _refuse_to_run(*_arguments: Any, **_named: Any) -> NoReturn:
    raise Rummy500Error("rummy500 runs only as compiled code, which NUMBA_DISABLE_JIT forbids. Unset that variable.")


@functools.cache
def _source(module: str) -> str:
    """Read once, at import, since the file may be replaced while we run. A script from standard input has none."""
    file = Path(getattr(sys.modules[module], "__file__", None) or "")
    return file.read_text(encoding="utf-8") if file.is_file() else ""


@functools.cache
def _imports(module: str) -> list[str]:
    if module == __name__:
        return [Entry.__module__]  # Its other imports have no say in the machine code.
    if module == Entry.__module__:
        return []  # Nor have the compiler's.
    return _OUR_IMPORTS.findall(_source(module))


def watched_modules(module: str) -> set[str]:
    """A module and all of ours that it imports. A change to any of them makes its entries compile again."""
    found = set()
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in found and name in sys.modules:
            found.add(name)
            waiting += _imports(name)
    return found


@functools.cache
def _fingerprint(module: str) -> str | None:
    """A hash of all the source that can affect the module's entries, or None if it has no source file."""
    if not _source(module):
        return None
    text = "".join(_source(name) for name in sorted(watched_modules(module)))
    return hashlib.sha256(text.encode()).hexdigest()[:16]
