"""Machine code on disk: a folder for each version of a module, and in it a file for each variant of an entry."""

import contextlib
import hashlib
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import platformdirs

from rummy500.env.compiling.progress import give_notice, spinner
from rummy500.env.errors import Rummy500Error
from rummy500.env.support.files import write_atomically

KEEP_UNUSED_DAYS = 7  # Another installation may share the cache, so code that is not ours goes only when unused.
_SECONDS_A_DAY = 24 * 60 * 60
_LOCK_SECONDS = 120  # After this, the process that we wait for has probably been suspended.
_CHECKSUM_BYTES = hashlib.sha256().digest_size
# Release 1.0.0 left the module out of a folder's name, and wrote Numba's own .nbi and .nbc files.
_OUR_FOLDER = re.compile(r"(?:(?P<module>[\w.]+)-)?[0-9a-f]{16}")
_OUR_FILE = re.compile(r"\.?\w+-[0-9a-f]{16}\.(code|lock|code\.\w+\.partial)|[\w.]+-\d+\.py\d+[\w.]*\.nb[ic]")

_folder_names: dict[str, str] = {}  # For each compiled module that this process has imported.


def cache_folder() -> Path:
    """The user's own, since the package's folder may be read-only."""
    return Path(os.environ.get("RUMMY500_CACHE_DIR") or platformdirs.user_cache_dir("rummy500"))


class CodeCache:
    """One entry's files. A cache that is damaged, full or read-only costs only time."""

    must_write = False  # `rummy500 compile` sets it, since writing is its whole point.

    def __init__(self, module: str, entry: str, fingerprint: str | None) -> None:
        self._entry = entry
        self._folder_name = f"{module}-{fingerprint}" if fingerprint else None
        if self._folder_name:
            _folder_names[module] = self._folder_name

    def load_or_compile(self, variant: str, compile_code: Callable[[], bytes | None]) -> bytes | None:
        """Return the code that was kept. If there is none, call `compile_code`, keep its result and return None."""
        if self._folder_name is None:
            compile_code()
            return None
        key = hashlib.sha256(f"{sys.implementation.cache_tag} {variant}".encode()).hexdigest()[:16]
        path = cache_folder() / self._folder_name / f"{self._entry}-{key}.code"
        if kept := _read(path):
            return kept
        give_notice()
        with spinner(f"compiling {self._entry}"), _one_process_at_a_time(path):
            if kept := _read(path):
                return kept
            if code := compile_code():
                self._write(path, code)
        remove_old_code(of_any_module=False)
        return None

    def _write(self, path: Path, code: bytes) -> None:
        try:
            write_atomically(path, _checksum(path, code) + code)
        except Rummy500Error as error:
            if self.must_write:
                raise Rummy500Error(f"{error} RUMMY500_CACHE_DIR can name another folder.") from None


def _checksum(path: Path, code: bytes) -> bytes:
    return hashlib.sha256(f"{path.parent.name}/{path.name}".encode() + code).digest()


def _read(path: Path) -> bytes | None:
    """The code in a file, or None if it is missing or damaged."""
    try:
        data = path.read_bytes()
    except OSError:
        return None
    code = data[_CHECKSUM_BYTES:]
    if data[:_CHECKSUM_BYTES] != _checksum(path, code):
        return None
    with contextlib.suppress(OSError):
        os.utime(path)  # Marks it as in use.
    return code


@contextlib.contextmanager
def _one_process_at_a_time(path: Path) -> Iterator[None]:
    """The lock only saves work, so we go on without it where it cannot be had."""
    from filelock import FileLock

    with contextlib.ExitStack() as held:
        with contextlib.suppress(OSError, NotImplementedError):
            path.parent.mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(path.with_suffix(".lock"), timeout=_LOCK_SECONDS))
        yield


def remove_old_code(of_any_module: bool) -> None:
    """Remove other versions' code that has long been unused.

    We know the current version only of the modules that have been imported. So `of_any_module`, which also clears
    away modules that no longer exist, is for a caller that has imported them all.
    """
    try:
        folders = list(cache_folder().iterdir())
    except OSError:
        return
    for folder in folders:
        found = _OUR_FOLDER.fullmatch(folder.name)
        if not found or folder.name in _folder_names.values():
            continue
        if of_any_module or found["module"] is None or found["module"] in _folder_names:
            with contextlib.suppress(OSError):
                _remove_if_unused(folder)


def _remove_if_unused(folder: Path) -> None:
    if folder.is_symlink():
        return
    files = [file for file in folder.iterdir() if _OUR_FILE.fullmatch(file.name)]
    if files and time.time() - max(map(_last_use, files)) > KEEP_UNUSED_DAYS * _SECONDS_A_DAY:
        for file in files:
            file.unlink()
        folder.rmdir()  # It fails, as it should, if the folder holds anything else.


def _last_use(file: Path) -> float:
    """Release 1.0.0 does not mark the files that it uses, but most systems note when a file was last read."""
    status = file.stat()
    return max(status.st_mtime, status.st_atime)
