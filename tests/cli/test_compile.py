"""After `rummy500 compile`, nothing is left to compile."""

import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from rummy500.cli.main import rummy500

pytestmark = pytest.mark.slow

# Run in a new process, where only the rehearsal can have called an entry.
UNREACHED = """
import gc
from rummy500.cli import rehearsal
from rummy500.env.compiling.compiler import Entry
rehearsal.games()
rehearsal.networks()
rehearsal.import_compiled_modules()
entries = [thing for thing in gc.get_objects() if type(thing) is Entry]
assert len(entries) > 30
print(*(f"{entry.__module__}.{entry.__name__}" for entry in entries if not entry.signatures))
"""
# Other uses than the rehearsal's, in case they call an entry with other types.
USES = """
import gymnasium, numpy
from rummy500.agents import load_agent
from rummy500.env import BatchEnv, Game, MatchRecord, Rules, env
from rummy500.eval import evaluate, tournament
from rummy500.train import train

rules = Rules.load("pagat", 5)
game = Game(rules, seed=2**64 - 1)
for name in ("random", "let", "mellem", "champion", "search:256") * 4:
    game.apply(load_agent(name).act(game.view()))
    load_agent("champion").policy(game.view())
load_agent("champion").advise(game.view())
table = env(players=3, reward="margin", render_mode="ansi")
table.reset()
table.step(numpy.int32(0))
table.state(), table.render()
batch = BatchEnv(1, rules, threads=2)
batch.reset(positions=[game.position()])
batch.step(batch.random_actions().astype(numpy.uint16))
evaluate("champion", "mellem", matches=4, threads=2, record="records")
tournament(["random", "let"], players=3, matches=3)
for name in gymnasium.registry:
    if name.startswith("Rummy500"):
        vector = gymnasium.make_vec(name, 3, opponents="champion", players=3)
        vector.reset()
        vector.step(numpy.zeros(3, numpy.int32))
small = {"decisions": 1, "games": 8, "minibatches": 1, "judge_matches": 8, "quiet": True}
train("plain", network="plain", learner="dmc", opponents="self,past,svaer", **small)
evaluate("plain", "let", matches=2)
"""


def python(*arguments, folder=None):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, cwd=folder, timeout=900)
    assert done.returncode == 0, done.stderr
    return done


@pytest.fixture(scope="module")
def compiled():
    """The usual cache, since a new one would cost a minute. In CI it holds only what the command put there."""
    assert python("-m", "rummy500.cli", "compile").stdout == "Everything is compiled.\n"


def test_every_entry_is_compiled(compiled):
    done = python("-c", UNREACHED)
    assert done.stdout.split() == [], "Use these from cli/rehearsal.py."
    assert "compiling" not in done.stderr


def test_other_uses_call_no_entry_with_other_types(compiled, tmp_path):
    """Counted in the process and not in the cache, which other tests may have added to."""
    count = "print(sorted((entry.__name__, len(entry.signatures)) for entry in entries))\n"
    before, after = python("-c", UNREACHED + count + USES + count, folder=tmp_path).stdout.splitlines()[-2:]
    assert before == after


def test_it_needs_no_torch(compiled):
    python("-c", "import sys; sys.modules['torch'] = None\n" + UNREACHED)


def test_a_cache_that_cannot_be_written_is_refused_at_once(tmp_path):
    (tmp_path / "file").touch()
    variables = os.environ | {"RUMMY500_CACHE_DIR": str(tmp_path / "file" / "cache")}
    done = CliRunner().invoke(rummy500, ["compile"], env=variables)
    assert done.exit_code == 1
    assert "Cannot write" in done.stderr and "RUMMY500_CACHE_DIR" in done.stderr and "Traceback" not in done.stderr
