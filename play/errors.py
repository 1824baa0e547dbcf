"""What the table says no with."""

from typing import Any

from rummy500.env import IllegalActionError, Rummy500Error


class TableError(Rummy500Error):
    """A request that the table cannot meet. `key` names its translation, and `status` is for HTTP."""

    def __init__(self, key: str, message: str, status: int = 409, **details: Any) -> None:
        super().__init__(message, **details)
        self.key = key
        self.status = status


def error_key(error: Rummy500Error) -> str:
    """A short fixed name for what went wrong, or `invalid` for any other bad input."""
    if isinstance(error, TableError):
        return error.key
    return error.rule if isinstance(error, IllegalActionError) and error.rule else "invalid"
