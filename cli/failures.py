"""How every command ends when something outside it goes wrong: with a line or two, and never with a traceback."""

import contextlib
import errno
import sys
from collections.abc import Iterator

import click

INTERRUPTED = 130  # The exit status that shells give Ctrl-C.
SIGNALLED = 128  # A shell's exit status for a signal is this plus the signal's number.
_WRITE_FAILURES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF)


@contextlib.contextmanager
def short_errors() -> Iterator[None]:
    try:
        yield
        flush_output()  # Output that is still in the buffer can fail too.
    except (click.ClickException, click.exceptions.Exit, BrokenPipeError):
        raise  # Click ends quietly, with status 1, when the reader of a pipe has gone.
    except (KeyboardInterrupt, Exception) as error:
        if _comes_from_ctrl_c(error):
            click.echo("\nInterrupted.", err=True)
            raise click.exceptions.Exit(INTERRUPTED) from None
        if message := _message(error):
            raise click.ClickException(message) from None
        raise


def flush_output() -> None:
    if sys.stdout:  # It is None if it was closed before we started.
        sys.stdout.flush()


def _comes_from_ctrl_c(error: BaseException) -> bool:
    """In the middle of an import, Ctrl-C can come out as an ImportError or a RuntimeError."""
    if isinstance(error, ImportError | RuntimeError) and error.__context__:
        return _comes_from_ctrl_c(error.__context__)
    return isinstance(error, KeyboardInterrupt)


def _message(error: BaseException) -> str | None:
    """What to tell the user, or None if the error is a bug."""
    if isinstance(error, OSError):
        if error.filename is None and error.errno in _WRITE_FAILURES:
            return f"Cannot write the output: {error.strerror}. Check where it goes, and the free space."
        return str(error)
    if isinstance(error, ValueError):
        from rummy500.env import Rummy500Error

        return str(error) if isinstance(error, Rummy500Error) else None
    return None
