"""How our Python becomes machine code, and how that is kept. `jit.py` is the way in."""

import importlib
import os
import re
import warnings


def _import_numba() -> None:
    """Numba reads its environment variables as it is imported, and answers a bad one with a traceback."""
    if not re.fullmatch(r"\s*\+?0*[1-9][0-9]*\s*", os.environ.get("NUMBA_NUM_THREADS", "1")):
        del os.environ["NUMBA_NUM_THREADS"]  # We never use Numba's threads, so their number does not matter.
    with warnings.catch_warnings(record=True) as caught:
        importlib.import_module("numba")
    for warning in caught:
        first_line = str(warning.message).partition("\n")[0]
        warnings.warn(first_line, warning.category, stacklevel=1)


_import_numba()
