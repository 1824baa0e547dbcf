"""How our code is compiled, and a disk cache that cannot go stale."""

import contextlib
import functools
import hashlib
import os
import re
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import caching
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])

# Compiled code never allocates, so it can do without Numba's reference counting, which is slow.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_OUR_IMPORTS = re.compile(r"^from (rummy500\.[\w.]+) import", re.MULTILINE)
_first_compile = threading.Lock()


def kernel(function: F) -> F:
    """Mark a function that only compiled code calls."""
    return cast(F, register_jitable(**_OPTIONS)(function))


def vector_kernel(function: F) -> F:
    """A kernel whose floating-point sums may be reordered, so that they can use vector instructions."""
    return cast(F, register_jitable(fastmath={"reassoc", "contract", "nsz"}, **_OPTIONS)(function))


def entry(function: F) -> F:
    """Mark a compiled function that Python calls. It is cached on disk and releases the GIL."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    with contextlib.suppress(RuntimeError):  # No folder is writable: compile in every process.
        dispatcher._cache = _Cache(function)
    return cast(F, dispatcher)


@functools.cache
def _source(module: str) -> str:
    return Path(sys.modules[module].__file__ or "").read_text(encoding="utf-8")


@functools.cache
def _fingerprint(module: str) -> str:
    """Hash a module with all of ours that it imports. Numba itself watches only the one file."""
    found = set()
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in found and name in sys.modules:
            found.add(name)
            waiting += _OUR_IMPORTS.findall(_source(name))
    text = "".join(_source(name) for name in sorted(found))
    return hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK} {text}".encode()).hexdigest()[:16]


class _Locator(caching.UserProvidedCacheLocator):
    """Keeps compiled code in the user's cache folder, since the package's may be read-only."""

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        super().__init__(function, file)
        self._stamp = _fingerprint(function.__module__)

    def get_cache_path(self) -> str:
        root = os.environ.get("RUMMY500_CACHE_DIR") or platformdirs.user_cache_dir("rummy500")
        return str(Path(root, self._stamp))

    def get_source_stamp(self) -> str:
        return self._stamp

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator | None":
        try:
            locator = cls(function, file)
            locator.ensure_cache_path()
        except (OSError, KeyError):
            return None
        return locator


class _CacheImpl(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class _Cache(caching.FunctionCache):
    _impl_class = _CacheImpl

    def load_overload(self, signature: Any, context: Any) -> Any:
        compiled = super().load_overload(signature, context)
        if compiled is None and _first_compile.acquire(blocking=False):
            print("rummy500: compiling for this machine; later runs start at once.", file=sys.stderr)
        return compiled

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):  # A full disk costs only the next run's time.
            super().save_overload(signature, compiled)
