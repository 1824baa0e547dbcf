"""`compare`, and `eval` of a folder of seeds."""

import csv
import dataclasses
import json
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from rummy500.agents.trained.weights import champion_weights, load_weights
from rummy500.cli.main import rummy500
from rummy500.env import Rules, Rummy500Error
from rummy500.eval import compare, evaluate, evaluation, save_results
from rummy500.eval.comparison.folders import named_groups

SAMPLE = Path(__file__).parents[2] / "data" / "formats" / "run-1"
HOUSE = {"target": 30, "max_rounds": 2, "stall_turns": 6}
RULES = Rules(**HOUSE)
CURVE = "decisions,seconds,win_rate,low,high,format\n3000,30,0.2,0.1,0.3,1\n6000,60,0.4,0.3,0.5,1\n"


def write_run(folder, weights, seed):
    """The seed adds noise to the policy's first layer, so that each seed plays a little differently."""
    first = weights.tensors["policy.first"]
    noise = np.random.default_rng(seed).normal(1, 0.3, first.shape).astype(np.float32)
    tensors = weights.tensors | {"policy.first": first * noise}
    Path(folder).mkdir(parents=True)
    Path(folder, "best.safetensors").write_bytes(
        dataclasses.replace(weights, rules=(RULES,), tensors=tensors).to_bytes()
    )
    Path(folder, "curve.csv").write_text(CURVE)
    shutil.copy(SAMPLE / "settings.toml", folder)


@pytest.fixture(autouse=True)
def runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed in (1, 2, 10):
        write_run(f"weak/seed-{seed}", load_weights(SAMPLE), seed)
        write_run(f"strong/seed-{seed}", champion_weights(), seed)


def run(line):
    return CliRunner().invoke(rummy500, line, catch_exceptions=False)


@pytest.mark.slow
def test_seeds_of_the_same_settings_are_not_different_and_stronger_ones_are():
    from rummy500.train import train

    tiny = {"games": 32, "steps": 16, "minibatches": 2, "width": 8, "critic_width": 8, "decisions": 300}
    for folder, seeds in (("a", [1, 2, 3]), ("b", [4, 5, 6])):
        train(folder, **tiny, judge="random", judge_matches=8, house=HOUSE, seeds=seeds, quiet=True)
    found = compare(["a", "b", "strong"], matches=100, out="figure.png")
    assert [each.verdict for each in found.differences] == ["not different", "worse", "worse"]
    assert Path("figure.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_the_command_prints_what_compare_gives():
    found = compare(["strong", "weak"], matches=40, seed=3)
    (difference,) = found.differences
    assert difference.verdict == "better"
    assert len(found.results) == 9
    assert found.results[2] == evaluate("strong/seed-1", "weak/seed-10", matches=40, seed=3)
    assert difference.first_win_rate == pytest.approx(statistics.mean(each.win_rate for each in found.results))
    lost = statistics.mean(1 - (each.wins + each.truncations) / each.matches for each in found.results)
    assert difference.difference == pytest.approx(difference.first_win_rate - lost)
    save_results(found, "saved.json")
    line = "compare strong weak --matches 40 --seed 3"
    assert run(f"{line} --json").stdout == Path("saved.json").read_text()
    assert "strong is better than weak" in run(f"{line} --out a.PDF --out a.svg --x decisions").stdout
    assert Path("a.PDF").read_bytes().startswith(b"%PDF")
    assert "strong (mean ± SD of 3 seeds)" in Path("a.svg").read_text(encoding="utf-8")


def test_one_seed_gets_no_verdict_and_more_players_play_both_ways_round():
    found = compare({"one": "strong/seed-1", "all": Path("weak")}, players=3, matches=6)
    (difference,) = found.differences
    alone = [each.win_rate for each in found.results if each.opponent == str(Path("strong/seed-1"))]
    assert (len(found.results), len(alone)) == (6, 3)
    assert difference.second_win_rate == pytest.approx(statistics.mean(alone))
    assert (difference.first, difference.ci95, difference.p_value, difference.verdict) == ("one", None, None, None)
    assert "--seeds 1,2,3" in run("compare strong/seed-1 weak --matches 2").stdout


@pytest.mark.parametrize("players", [2, 3])
def test_a_folder_is_not_different_from_itself(players):
    (difference,) = compare(["weak", "./weak/"], players=players, matches=6).differences
    assert (difference.first, difference.second, difference.verdict) == ("weak #1", "weak #2", "not different")
    assert difference.difference == pytest.approx(0)


def test_names_tell_the_folders_apart():
    shutil.copytree("weak", "champion")
    groups = named_groups(["weak/seed-1", "strong/seed-1", "strong/seed-2", "champion"])
    assert list(groups) == ["weak/seed-1", "strong/seed-1", "seed-2", "champion"]
    assert [Path(each).name for each in groups["champion"]] == ["seed-1", "seed-2", "seed-10"]


def test_a_curve_that_a_spreadsheet_saved_gives_the_same_figure():
    compare(["weak/seed-1", "weak/seed-2"], matches=2, out="clean.svg")
    header, *rows = CURVE.splitlines()
    Path("weak/seed-1/curve.csv").write_bytes("\r\n".join([header, *rows[::-1], ",,,,,", ""]).encode("utf-8-sig"))
    compare(["weak/seed-1", "weak/seed-2"], matches=2, out="saved.svg")
    assert Path("saved.svg").read_bytes() == Path("clean.svg").read_bytes()


@pytest.mark.parametrize(
    ("line", "damage", "message"),
    [
        ("compare weak", {}, "two or more"),
        ("compare weak svaer", {}, "svaer is not a folder"),
        ("compare weak .", {}, "holds no best.safetensors"),
        ("compare weak strong --out a.jpg", {}, ".pdf or .png or .svg"),
        ("compare weak strong --out missing/a.pdf", {}, "a folder that exists"),
        ("compare weak strong --out a.pdf --matches 0", {}, "matches must be"),
        ("compare weak strong --out a.pdf", {"curve.csv": ""}, "not a learning curve"),
        ("compare weak strong --out a.pdf", {"curve.csv": CURVE[:-12]}, "not a learning curve"),
        ("compare weak strong --out a.pdf", {"curve.csv": CURVE.replace("0.4", "nan")}, "not a learning curve"),
        ("compare weak strong --out a.pdf", {"curve.csv": CURVE.replace(",1\n", ",2\n")}, "Upgrade"),
        ("compare weak strong --out a.pdf", {"settings.toml": "judge = 3"}, "must give the run's judge"),
        ("eval weak --sprt", {}, "Leave it out"),
        ("eval let --against let+weak", {}, "weak is a folder of seeds"),
    ],
)
def test_bad_input_is_refused_before_any_match(line, damage, message, monkeypatch):
    monkeypatch.delattr(evaluation.Contest, "play")
    for name, text in damage.items():
        Path("weak/seed-2", name).write_text(text)
    done = run(line)
    assert done.exit_code != 0 and message in done.stderr
    assert not Path("a.pdf").exists()


def test_python_refuses_what_is_not_several_seeds_or_not_one_agent():
    for sides in (("weak", "let"), ("let", Path("weak")), ("let", ["let", "weak"])):
        with pytest.raises(Rummy500Error, match=r"folder of seeds.*weak.seed-1"):
            evaluate(*sides)
    with pytest.raises(Rummy500Error, match="a list of folders"):
        compare("weak")
    shutil.copytree("weak/seed-1", "weak/seed-3")
    with pytest.raises(Rummy500Error, match="same weights"):
        compare(["weak", "strong"])


def test_eval_sums_up_a_folder_of_seeds():
    line = "eval strong --against let,svaer --matches 30"
    printed = run(f"{line} --out a.json --out a.csv --out a.html").stdout
    saved = json.loads(Path("a.json").read_text())
    alone = [evaluate(Path(f"strong/seed-{seed}"), "svaer", matches=30) for seed in (1, 2, 10)]
    assert saved["results"][3:] == [result.to_dict() for result in alone]
    rates = [result.win_rate for result in alone]
    summary = saved["across_seeds"][1]
    assert (summary["win_rate"], summary["win_rate_sd"]) == pytest.approx(
        (statistics.mean(rates), statistics.stdev(rates))
    )
    assert summary["ci95"][0] < min(rates) < max(rates) <= summary["ci95"][1]
    rows = list(csv.DictReader(Path("a.csv").read_text().splitlines()))
    assert [float(row["across_seeds_ci95_low"]) for row in rows[3:]] == [summary["ci95"][0]] * 3
    interval = "{:.1%} to {:.1%}".format(*summary["ci95"])
    assert interval in printed and interval in Path("a.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("line", ["eval weak --against let", "compare weak strong"])
def test_ctrl_c_keeps_the_results_and_draws_no_conclusion(line, monkeypatch):
    play = evaluation.Contest.play

    def play_until_the_last_seed(contest, *arguments):
        if "seed-10" in contest.label:
            raise KeyboardInterrupt
        play(contest, *arguments)

    monkeypatch.setattr(evaluation.Contest, "play", play_until_the_last_seed)
    done = run(f"{line} --matches 2 --json")
    saved = json.loads(done.stdout)
    assert (done.exit_code, len(saved["results"])) == (130, 2)
    assert not saved.get("across_seeds") and not saved.get("differences")


@pytest.mark.slow
def test_it_needs_no_torch():
    program = (
        "import sys\n"
        "from rummy500.eval import compare; compare(['weak', 'strong'], matches=2, out='a.pdf')\n"
        "assert not {'torch', 'rummy500.train'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)
