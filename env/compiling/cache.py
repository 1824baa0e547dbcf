"""Machine code on disk: a folder for each version of a module, and in it a file for each variant of an entry."""

import contextlib
import hashlib
import os
import re
import stat
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import platformdirs

from rummy500.env.errors import Rummy500Error
from rummy500.env.support.files import write_atomically

KEEP_UNUSED_DAYS = 7  # Another installation may share the cache, so code that is not ours goes only when unused.
_SECONDS_A_DAY = 24 * 60 * 60
_LOCK_SECONDS = 120  # After this, the process that we wait for has probably been suspended.
_CHECKSUM_BYTES = hashlib.sha256().digest_size
_OUR_FOLDER = re.compile(r"(?P<module>[\w.]+)-[0-9a-f]{16}")
_OUR_FILE = re.compile(r"\.?\w+-[0-9a-f]{16}\.(code|lock|code\.\w+\.partial)")

_folder_names: dict[str, str] = {}  # For each compiled module that this process has imported.


def cache_folder() -> Path | None:
    """The user's own, since the package's folder may be read-only. None if the user has none."""
    try:
        return Path(os.environ.get("RUMMY500_CACHE_DIR") or platformdirs.user_cache_dir("rummy500")).expanduser()
    except RuntimeError:  # There is no home folder, as in many containers.
        return _private_temporary_folder()


def _private_temporary_folder() -> Path | None:
    """We run the code that we find in the cache, so a folder that another user could write to will not do."""
    try:
        folder = Path(tempfile.gettempdir(), f"rummy500-{os.getuid()}")
        folder.mkdir(mode=stat.S_IRWXU, exist_ok=True)
        status = folder.lstat()
    except (OSError, AttributeError):  # Windows has no `getuid`.
        return None
    is_private = status.st_uid == os.getuid() and not status.st_mode & (stat.S_IRWXG | stat.S_IRWXO)
    return folder if is_private else None


def _python_build() -> str:
    """Machine code for the usual build of Python would crash a free-threaded or a debug build."""
    free_threaded = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
    return f"{sys.implementation.cache_tag} {getattr(sys, 'abiflags', '')} {free_threaded}"


class CodeCache:
    """One entry's files. A cache that is damaged, full or read-only costs only time."""

    must_write = False  # `rummy500 compile` sets it, since writing is its whole point.

    def __init__(self, module: str, entry: str, fingerprint: str | None) -> None:
        self._entry = entry
        self._folder_name = f"{module}-{fingerprint}" if fingerprint else None
        if self._folder_name:
            _folder_names[module] = self._folder_name

    def _path(self, variant: str) -> Path | None:
        folder = cache_folder()
        if folder is None or self._folder_name is None:
            return None
        key = hashlib.sha256(f"{_python_build()} {variant}".encode()).hexdigest()[:16]
        return folder / self._folder_name / f"{self._entry}-{key}.code"

    def load(self, variant: str) -> bytes | None:
        """The code that was kept, if there is any."""
        path = self._path(variant)
        return None if path is None else _read(path)

    def load_or_compile(self, variant: str, compile_code: Callable[[], bytes | None]) -> bytes | None:
        """Return the code that was kept. If there is none, call `compile_code`, keep its result and return None."""
        path = self._path(variant)
        if path is None:
            compile_code()
            return None
        with _one_process_at_a_time(path):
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
    cache = cache_folder()
    try:
        folders = list(cache.iterdir()) if cache else []
    except OSError:
        return
    for folder in folders:
        found = _OUR_FOLDER.fullmatch(folder.name)
        if not found or folder.name in _folder_names.values():
            continue
        if of_any_module or found["module"] in _folder_names:
            with contextlib.suppress(OSError):
                _remove_if_unused(folder)


def _remove_if_unused(folder: Path) -> None:
    if folder.is_symlink():
        return
    files = [file for file in folder.iterdir() if _OUR_FILE.fullmatch(file.name)]
    if files and time.time() - max(file.stat().st_mtime for file in files) > KEEP_UNUSED_DAYS * _SECONDS_A_DAY:
        for file in files:
            file.unlink()
        folder.rmdir()  # It fails, as it should, if the folder holds anything else.
