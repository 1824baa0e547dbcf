"""Records of named numbers that are also a network's input vector."""

import numpy as np

_FLOAT_BYTES = 4


def vector_record(names: tuple[str, ...]) -> np.dtype[np.void]:
    """A record with a float32 for each name, and the field `values` over all of them."""
    return np.dtype(
        {
            "names": [*names, "values"],
            "formats": [np.float32] * len(names) + [(np.float32, len(names))],
            "offsets": [*range(0, _FLOAT_BYTES * len(names), _FLOAT_BYTES), 0],
        },
        align=True,
    )
