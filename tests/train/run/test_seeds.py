"""One run for each of several seeds."""

import csv
import shutil
import statistics

import numpy as np
import pytest
from click.testing import CliRunner

from rummy500.cli.main import rummy500
from rummy500.env import Rummy500Error
from rummy500.train import train

TINY = {"games": 32, "steps": 16, "minibatches": 2, "width": 8, "critic_width": 8, "judge_matches": 8}
TINY |= {"judge": "random", "decisions": 300, "house": {"max_rounds": 2, "target": 20}}


def rows_of(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def test_seeds_give_one_table_and_one_plot_and_resume(tmp_path):
    points = train(tmp_path / "all", **TINY, seeds=[1, 2, 3], quiet=True)
    train(tmp_path / "one", **TINY, seed=2, quiet=True)
    weights = {path.parent.name: path.read_bytes() for path in tmp_path.rglob("last.safetensors")}
    assert weights["one"] == weights["seed-2"] != weights["seed-1"]
    assert [int(row["seed"]) for row in rows_of(tmp_path / "all/curves.csv")] == [point["seed"] for point in points]
    *seeds, mean, spread = rows = rows_of(tmp_path / "all/seeds.csv")
    rates = [float(row["against_judge"]) for row in seeds]
    assert float(mean["against_judge"]) == pytest.approx(statistics.mean(rates))
    assert float(spread["against_judge"]) == pytest.approx(statistics.stdev(rates)) != 0
    assert (tmp_path / "all/curve.png").read_bytes().startswith(b"\x89PNG")

    shutil.rmtree(tmp_path / "all/seed-1")  # As if it had not begun: it takes the others' settings.
    resume = ["train", "--resume", "--out", str(tmp_path / "all")]
    assert "--seeds again" in CliRunner().invoke(rummy500, resume).stderr
    result = CliRunner().invoke(rummy500, [*resume, "--seeds", "1, 2,3"])
    assert f"{float(mean['against_champion']):.1%}" in result.stdout
    assert rows_of(tmp_path / "all/seeds.csv") == rows
    with pytest.raises(Rummy500Error, match="holds the seeds 1,2,3, but --seeds gives 1,2"):
        train(tmp_path / "all", resume=True, seeds=np.array([1, 2]))
    assert rows_of(tmp_path / "all/seeds.csv") == rows
    with pytest.raises(Rummy500Error, match="already holds a run"):
        train(tmp_path / "all", **TINY, seeds=[4, 5])


@pytest.mark.parametrize("seeds", ["1", "1,1", "1,x", "1,-2", 3, range(10**12)])
def test_bad_seeds_are_refused(tmp_path, seeds):
    with pytest.raises(Rummy500Error, match="seeds must be"):
        train(tmp_path, **TINY, seeds=seeds)
