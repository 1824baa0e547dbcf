"""Makes the virtual environment that `make` uses, or says why this Python will not do.

Usage: python .ci/make_venv.py FOLDER. It is written so that an old Python can run it.
"""

import platform
import subprocess
import sys
from pathlib import Path

OLDEST = (3, 11)
NEWEST_ON_INTEL_MAC = (3, 13)  # That of Numba's last release for it.


def complaint():
    """What is wrong with the Python that runs this, or None."""
    have = f"{sys.executable} is Python {platform.python_version()}"
    fix = "Install one, and name it like this: make PYTHON=python3.13"
    if sys.version_info[:2] < OLDEST:
        return f"rummy500 needs Python 3.11 or newer, and {have}. {fix}"
    if (sys.platform, platform.machine()) == ("darwin", "x86_64") and sys.version_info[:2] > NEWEST_ON_INTEL_MAC:
        return f"On an Intel Mac, rummy500 needs Python 3.11 to 3.13, and {have}. {fix}"
    return None


def succeeds(python, *arguments):
    return python.exists() and subprocess.run([str(python), *arguments], capture_output=True).returncode == 0


def make(folder):
    python = folder / "bin" / "python"
    suitable = succeeds(python, __file__)
    if suitable and succeeds(python, "-c", "import pip"):
        return
    if complaint():
        sys.exit(complaint())
    broken = (folder / "pyvenv.cfg").exists() and not suitable
    if broken and folder.resolve().parent != Path.cwd():  # Outside the project, it is not ours to empty.
        sys.exit(f"The Python in {folder} is missing or will not do. Delete that folder, or name another.")
    sys.exit(subprocess.call([sys.executable, "-m", "venv", *["--clear"] * broken, str(folder)]))


if __name__ == "__main__":
    if len(sys.argv) == 1:  # We are being asked whether an existing environment's Python will do.
        sys.exit(complaint())
    make(Path(sys.argv[1]))
