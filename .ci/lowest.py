"""Prints the lowest version that pyproject.toml allows of everything that users install, as a requirements file.

Usage: python .ci/lowest.py [NAME ...]. The named packages are left out.
"""

import re
import sys
import tomllib
from pathlib import Path

settings = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))
extras = settings["project"]["optional-dependencies"]
requirements = settings["build-system"]["requires"] + settings["project"]["dependencies"]
for requirement in requirements + extras["train"] + extras["openspiel"] + extras["bench"]:
    name, has_floor, rest = requirement.partition(">=")
    if has_floor and name not in sys.argv[1:]:
        print(f"{name}=={re.sub(r',<[0-9.]+', '', rest)}")  # Without its cap, but with its marker.
