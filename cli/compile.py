"""`rummy500 compile`."""

import contextlib
import os
import subprocess
import sys
import tempfile

import click

_PARTS = ["games", "networks"]  # Of `rehearsal.py`.


@click.command()
def command() -> None:
    """Compile everything now, so that no later run waits.

    The code goes to RUMMY500_CACHE_DIR, or else to your cache folder. Code that is already there is kept.
    """
    from rummy500.cli.rehearsal import import_compiled_modules
    from rummy500.env.compiling.cache import cache_folder, remove_old_code
    from rummy500.env.compiling.progress import spinner

    folder = cache_folder()
    if folder is None:
        raise click.ClickException("You have no home folder to keep the code in. Name a folder in RUMMY500_CACHE_DIR.")
    click.echo(f"Compiling into {folder}...", err=True)
    # Numba compiles on one thread, so only a second process can use a second core.
    shares = [[part] for part in _PARTS] if (os.cpu_count() or 1) > 1 else [_PARTS]
    with spinner("compiling"):
        _rehearse(shares)
    import_compiled_modules()
    remove_old_code(of_any_module=True)
    click.echo("Everything is compiled.")


def _rehearse(shares: list[list[str]]) -> None:
    """Run each share in a process of its own, all at once."""
    with contextlib.ExitStack() as stack:
        running = []
        for parts in shares:
            said = stack.enter_context(tempfile.TemporaryFile("w+", errors="replace"))
            arguments = [sys.executable, "-P", "-m", "rummy500.cli.rehearsal", *parts]
            process = stack.enter_context(subprocess.Popen(arguments, stdout=said, stderr=said))
            stack.callback(process.kill)
            running.append((process, said))
        for process, said in running:
            if process.wait():
                said.seek(0)
                raise click.ClickException(said.read().strip() or f"Compiling ended with status {process.returncode}.")
