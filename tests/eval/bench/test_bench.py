import itertools
import json
import sys

import pytest
from click.testing import CliRunner

from rummy500.cli.main import rummy500
from rummy500.eval.bench import loops as bench_loops
from rummy500.eval.bench import run as bench
from rummy500.eval.bench.text import report_text


def test_rates_and_ratios_follow_from_the_work_and_the_clock():
    def steady(steps):
        yield from itertools.repeat(steps)

    ticks = itertools.count()
    lines = [bench.Line(bench.REFERENCE, "", steady(10)), bench.Line("ours", "", steady(45))]
    rows = bench.measure(lines, seconds=21, clock=lambda: next(ticks) / 2)
    assert [(row["per_second"], row["ratio"]) for row in rows] == [(20, 1), (90, 4.5)]


def test_the_callers_work_comes_before_each_step_and_is_not_timed(monkeypatch):
    events = []

    class Memory:
        def __iadd__(self, _):
            events.append("work")
            return self

    def steps():
        while True:
            events.append("step")
            yield 100

    def clock():
        return 9 * events.count("work") + events.count("step")

    monkeypatch.setattr(bench, "TURNS", 1)
    monkeypatch.setattr(bench.np, "ones", lambda *_: Memory())
    (row,) = bench.measure([bench.Line("ours", "", steps(), callers_work=True)], seconds=30, clock=clock)
    assert events == ["step", *["work", "step"] * 3]
    assert row["per_second"] == 100


def test_the_largest_hand_leaves_the_opponent_one_card():
    (view,) = bench_loops.largest_hand()
    assert view.hand_sizes == [52 + view.rules.jokers - 1, 1]
    assert len(view.legal_actions()) > 500


@pytest.mark.slow
def test_the_command_reports_everything_without_the_peers(monkeypatch):
    for peer in ("pyspiel", "rlcard", "pettingzoo.classic.rlcard_envs"):
        monkeypatch.setitem(sys.modules, peer, None)
    real_batch = bench_loops.batch
    monkeypatch.setattr(bench_loops, "batch", lambda size, **options: real_batch(min(size, 64), **options))
    monkeypatch.setattr(bench, "TURNS", 1)
    monkeypatch.setattr(bench, "STARTS", 1)
    run = CliRunner().invoke(rummy500, ["bench", "--seconds", "0.01", "--skip-compile", "--json"])
    assert run.exit_code == 0, run.output
    report = json.loads(run.stdout)
    missing = [row["key"] for row in report["one_core"] if row["per_second"] is None]
    assert missing == ["openspiel", "openspiel_buffer", "rlcard", "pettingzoo"]
    assert all(row["ratio"] is None for row in report["one_core"])
    assert all(row["ratio"] > 0 for row in report["sizes"] + report["threads"] + report["advice"])
    assert [(row["seconds"] > 0, row["first_run_seconds"]) for row in report["start_up"]] == [(True, None)] * 4
    assert report["state_bytes"] < 2048
    batches = [row for part in ("one_core", "sizes", "threads") for row in report[part] if "BatchEnv" in row["label"]]
    assert [row["key"] for row in batches if row["callers_bytes"] != 32 * 2**20] == ["batch_alone"]
    labels = {row["label"] for row in batches}
    for output in ("dense", "compact"):
        assert {f"BatchEnv, {output}, 1,024 games", f"BatchEnv, {output}, 1,024 games, copy=False"} <= labels
    text = report_text(report)
    assert "| first step of env() " in text and "32 MB" in text
    assert all(part in text for part in ("Svær against Svær", "not installed", '".[bench]"'))


@pytest.mark.parametrize(
    ("needs", "loop"),
    [
        ("pyspiel", bench_loops.openspiel_gin_rummy),
        ("rlcard", bench_loops.rlcard_gin_rummy),
        ("pygame", bench_loops.pettingzoo_holdem),
    ],
)
def test_a_peer_plays_game_after_game(needs, loop):
    pytest.importorskip(needs, reason="needs the bench extra")
    assert all(steps > 0 for steps in itertools.islice(loop(), 3))


@pytest.mark.parametrize("seconds", ["0", "nan", "inf", "soon"])
def test_a_bad_time_is_refused(seconds):
    run = CliRunner().invoke(rummy500, ["bench", "--seconds", seconds])
    assert run.exit_code == 2
    assert "--seconds" in run.stderr
