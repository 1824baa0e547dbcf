"""Installs the project into clean environments outside the checkout, and uses it there as a stranger would.

Usage: python .ci/check_install.py [wheel] [sdist] [git]. The git route installs the last commit.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import urllib.request
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ROUTES = ("wheel", "sdist", "git")
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def run(*command: object, cwd: Path, fails: bool = False) -> str:
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=ENVIRONMENT, capture_output=True, encoding="utf-8")
    if (done.returncode != 0) != fails or "Traceback" in done.stderr:
        sys.exit(f"{command} ended with {done.returncode}:\n{done.stdout}\n{done.stderr}")
    return done.stderr if fails else done.stdout


def require(holds: object, complaint: str) -> None:
    if not holds:
        sys.exit(complaint)


def source_of(route: str, work: Path) -> str:
    if route == "git":
        return ROOT.as_uri().replace("file://", "git+file://localhost")  # Older pips want a host.
    run(sys.executable, "-m", "build", "--outdir", work / "dist", ROOT, cwd=work)  # The wheel comes from the sdist.
    return next((work / "dist").glob("*.whl" if route == "wheel" else "*.tar.gz")).as_uri()


def check_table(command: Path, work: Path) -> None:
    arguments = [command, "play", "--no-browser", "--port", "0", "--data-dir", work / "data"]
    with subprocess.Popen(arguments, cwd=work, env=ENVIRONMENT, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            links = (re.search(r"http://(?:127\.0\.0\.1|localhost):\d+/", line) for line in server.stdout or ())
            link = next(filter(None, links))[0]
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            files = re.findall(r'(?:src|href)="/?([\w/.-]+\.(?:js|css))"', direct.open(link).read().decode())
            require(files and all(direct.open(link + name).read() for name in files), "The page's files are missing.")
        finally:
            server.terminate()


def check(route: str, work: Path) -> None:
    venv.create(work / "venv", with_pip=True)
    scripts = work / "venv" / ("Scripts" if os.name == "nt" else "bin")
    source = source_of(route, work)
    install = scripts / "python", "-m", "pip", "install", "--no-compile", "-c", ROOT / "constraints.txt"
    command = scripts / "rummy500"
    train = ("train", "--decisions", 2000, "--games", 64, "--out", "run")
    run(*install, f"rummy500 @ {source}", cwd=work)
    require("[train]" in run(command, *train, cwd=work, fails=True), "train does not say what to install.")

    package = next((work / "venv").rglob("site-packages")) / "rummy500"
    before = sorted(package.rglob("*"))
    result = run(
        command, "eval", "champion", "--against", "let", "--matches", 100, "--json", "--out", "a.html", cwd=work
    )
    require(json.loads(result)["results"][0]["win_rate"] > 0.5, "The champion loses to Let.")
    check_table(command, work)
    require(sorted(package.rglob("*")) == before, "Something was written into the installed package.")

    run(*install, f"rummy500[train,openspiel] @ {source}", cwd=work)
    for path in [package, *package.rglob("*")]:
        path.chmod(0o555)
    run(command, *train, cwd=work)
    run(command, "eval", "run", "--against", "let", "--matches", 20, cwd=work)
    example = shutil.copy(ROOT / "examples" / "openspiel_ismcts.py", work)
    searched = run(scripts / "python", example, "--simulations", 4, "--rounds", 2, "--against", "let", cwd=work)
    require("IS-MCTS scores" in searched, "The OpenSpiel example prints no figure.")


def main() -> None:
    ENVIRONMENT.update(PYTHONDONTWRITEBYTECODE="1", PYTHONUNBUFFERED="1")
    for route in sys.argv[1:] or ROUTES:
        require(route in ROUTES, f"Unknown route {route}. Choose from: {', '.join(ROUTES)}.")
        with tempfile.TemporaryDirectory() as work:
            check(route, Path(work))
        print(f"{route}: eval, play and train work")


if __name__ == "__main__":
    main()
