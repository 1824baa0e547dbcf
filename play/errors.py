"""What the table says no with."""

from rummy500.env import IllegalActionError, Rummy500Error


class TableError(Rummy500Error):
    """A request that the table cannot meet. `key` names its translation, and `status` is for HTTP."""

    def __init__(self, key: str, message: str, status: int = 409) -> None:
        super().__init__(message)
        self.key = key
        self.status = status


def error_key(error: Rummy500Error) -> str:
    """The name under which the language files explain an error, or `invalid` if only its message does."""
    if isinstance(error, TableError):
        return error.key
    return error.rule if isinstance(error, IllegalActionError) and error.rule else "invalid"
