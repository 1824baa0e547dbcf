"""Compiled code on disk: it is reused, and is never stale, damaged or in the way."""

import os
import subprocess
import sys
import sysconfig
import tempfile
import time

import pexpect
import pytest

from rummy500.env.compiling import cache
from rummy500.env.compiling.cache import KEEP_UNUSED_DAYS, CodeCache, cache_folder, remove_old_code

MODULES = {
    "outer": "from rummy500.env.compiling.jit import entry\nfrom rummy500.env.middle import double\n"
    "@entry\ndef answer(numbers):\n    return double() + numbers[1]\n",
    "middle": "from rummy500.env.compiling.jit import kernel\nfrom rummy500.env.inner import NUMBER\n"
    "@kernel\ndef double():\n    return 2 * NUMBER\n",
}
# The array is the front of a longer one, so that reading past its end harms nothing.
PROGRAM = (
    "import sys, numpy, rummy500.env; rummy500.env.__path__.append(sys.argv[1]);"
    "from rummy500.env.outer import answer; print(answer(numpy.zeros(2, int)[:1]), bool(answer.stats.cache_misses))"
)
OLD = "0123456789abcdef"
NEW = "fedcba9876543210"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The cache, empty."""
    monkeypatch.setenv("RUMMY500_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("NUMBA_BOUNDSCHECK", raising=False)
    monkeypatch.setattr(cache, "_folder_names", {})
    return tmp_path / "cache"


def program(sources, number=1):
    """The command line of a program whose entry uses a constant that lies two imports away."""
    for name, source in (MODULES | {"inner": f"NUMBER = {number}\n"}).items():
        (sources / f"{name}.py").write_text(source, encoding="utf-8")
        os.utime(sources / f"{name}.py", (0, 0))
    return [sys.executable, "-B", "-c", PROGRAM, str(sources)]


def run(command, **variables):
    """The answer, whether it was compiled, and whether the user was told so."""
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip(), "compiling" in done.stderr


@pytest.mark.slow
def test_the_cache_is_used_until_it_is_damaged_or_an_imported_file_changes(folder, tmp_path):
    assert run(program(tmp_path)) == ("2 True", True)
    for file in folder.glob("*/*"):
        os.truncate(file, file.stat().st_size // 2)
    assert run(program(tmp_path)) == ("2 True", True)
    assert run(program(tmp_path)) == ("2 False", False)
    assert run(program(tmp_path, number=4)) == ("8 True", True)
    assert not (tmp_path / "__pycache__").exists()


@pytest.mark.slow
def test_it_works_where_no_cache_can_be_written(folder, tmp_path):
    assert run(program(tmp_path), RUMMY500_CACHE_DIR=str(tmp_path / "inner.py" / "cache"))[0] == "2 True"


@pytest.mark.slow
def test_of_processes_that_start_together_one_compiles(folder, tmp_path):
    command = program(tmp_path)
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    answers = [process.communicate(timeout=300)[0].strip() for process in processes]
    assert sorted(answers) == ["2 False", "2 False", "2 True"]


@pytest.mark.slow
def test_code_is_kept_apart_by_the_switches_that_change_it(folder, tmp_path):
    command = program(tmp_path)
    assert run(command, NUMBA_OPT="0")[0] == "2 True"
    assert run(command)[0] == "2 True"
    assert run(command, NUMBA_NUM_THREADS="1", NUMBA_CACHE_DIR=str(tmp_path))[0] == "2 False"
    with pytest.raises(AssertionError, match="IndexError"):
        run(command, NUMBA_BOUNDSCHECK="1")


@pytest.mark.slow
def test_turning_numba_off_gets_one_line_that_names_the_variable(folder):
    command = [sys.executable, "-m", "rummy500.cli", "eval", "let", "--matches", "2"]
    done = subprocess.run(command, env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.count("\n") == 1 and "NUMBA_DISABLE_JIT" in done.stderr
    assert not folder.exists()


@pytest.mark.slow
def test_a_terminal_shows_what_is_being_compiled(folder, tmp_path):
    python, *arguments = program(tmp_path)
    with pexpect.spawn(python, arguments, env=os.environ | {"TERM": "xterm"}, timeout=120) as terminal:
        terminal.expect("compiling answer")
        terminal.expect("2 True")


@pytest.mark.slow
@pytest.mark.parametrize("threads", ["0", "-1", ""])
def test_bad_variables_of_numba_give_no_traceback(threads):
    variables = os.environ | {"NUMBA_NUM_THREADS": threads, "NUMBA_OPT": "fast"}
    done = subprocess.run([sys.executable, "-c", "import rummy500.env"], env=variables, capture_output=True, text=True)
    assert done.returncode == 0
    assert "NUMBA_OPT" in done.stderr and "Traceback" not in done.stderr


def fetch(fingerprint=NEW, variant="", module="some.module"):
    """The code that was kept, or None if it had to be compiled."""
    return CodeCache(module, "answer", fingerprint).load_or_compile(variant, lambda: f"code {variant}".encode())


def test_any_flipped_bit_and_any_cut_is_noticed(folder):
    fetch()
    (file,) = folder.glob("*/*.code")
    whole = file.read_bytes()
    for place in range(len(whole)):
        for damaged in (whole[:place], whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]):
            file.write_bytes(damaged)
            assert fetch() is None
    assert fetch() == b"code "


def test_one_variant_does_not_pass_for_another(folder):
    fetch(variant="a")
    fetch(variant="b")
    first, second = folder.glob("*/*.code")
    first.write_bytes(second.read_bytes())
    assert [fetch(variant="a"), fetch(variant="b")].count(None) == 1


def test_free_threaded_python_has_code_of_its_own(folder, monkeypatch):
    for gil_disabled in (0, 1):
        monkeypatch.setitem(sysconfig.get_config_vars(), "Py_GIL_DISABLED", gil_disabled)
        assert [fetch(), fetch()] == [None, b"code "]


def test_a_tilde_in_the_variable_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("RUMMY500_CACHE_DIR", "~/code")
    assert cache_folder() == tmp_path / "code"


def test_a_user_without_a_home_gets_a_temporary_folder_if_it_is_private(folder, tmp_path, monkeypatch):
    for name in ("HOME", "XDG_CACHE_HOME", "RUMMY500_CACHE_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(pytest.importorskip("pwd"), "getpwuid", {}.__getitem__)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert [fetch(), fetch()] == [None, b"code "]
    assert cache_folder().parent == tmp_path
    cache_folder().chmod(0o777)
    assert [fetch(), cache_folder()] == [None, None]
    remove_old_code(of_any_module=True)


def test_a_process_that_never_finishes_is_not_waited_for(folder, monkeypatch):
    monkeypatch.setattr(cache, "_LOCK_SECONDS", 0.01)
    waiting = []
    CodeCache("some.module", "answer", NEW).load_or_compile("", lambda: waiting.append(fetch()))
    assert waiting == [None]
    assert fetch() == b"code "


def age(folder, days=KEEP_UNUSED_DAYS + 1):
    then = time.time() - days * 24 * 60 * 60
    for file in folder.rglob("*"):
        os.utime(file, (then, then))


def names(folder):
    return {path.name for path in folder.iterdir()}


def test_another_version_is_removed_once_it_has_long_been_unused(folder):
    fetch(OLD)
    age(folder, KEEP_UNUSED_DAYS - 1)
    fetch(NEW, "a")
    assert len(names(folder)) == 2
    age(folder)
    assert fetch(OLD)  # Another installation still uses it.
    fetch(NEW, "b")
    assert len(names(folder)) == 2
    age(folder)
    fetch(NEW, "c")
    assert names(folder) == {f"some.module-{NEW}"}
    assert fetch(NEW, "a")


def test_a_module_that_is_not_imported_is_left_to_a_caller_that_knows_them_all(folder):
    fetch(module="other.module")
    cache._folder_names.clear()
    age(folder)
    fetch()
    assert len(names(folder)) == 2
    remove_old_code(of_any_module=True)
    assert names(folder) == {f"some.module-{NEW}"}


def test_nothing_is_removed_that_is_not_ours(folder):
    code = f"answer-{OLD}.code"
    ours = [f"gone-{OLD}/{code}", f"gone-{NEW}/{code}"]
    others = [f"gone-{NEW}/notes.txt", f"project/{code}", f"file-{OLD}"]
    for name in ours + others:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    (folder / f"link-{OLD}").symlink_to(folder / "project")
    age(folder)
    remove_old_code(of_any_module=True)
    assert [name for name in ours + others if (folder / name).exists()] == others
    assert not (folder / f"gone-{OLD}").exists()
