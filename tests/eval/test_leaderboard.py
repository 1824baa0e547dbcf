"""`rummy500 leaderboard`, and the page that states its protocol."""

import json
from pathlib import Path

from click.testing import CliRunner

from rummy500.agents.baselines.levels import LEVELS
from rummy500.agents.trained.weights import SHIPPED, champion_weights
from rummy500.cli.main import rummy500
from rummy500.eval import evaluate
from rummy500.eval.leaderboard import COLUMNS, SLOW_MATCHES, leaderboard_contests, shipped_agents

PAGE = (Path(__file__).parents[2] / "docs" / "benchmark.md").read_text(encoding="utf-8")


def invoke(line):
    return CliRunner().invoke(rummy500, line.split())


def test_the_page_states_the_protocol_that_is_played():
    for column in COLUMNS:
        assert (
            f"| {column.title} | `{column.opponent}` | `{column.preset}` | {column.players} | {column.matches:,} |"
            in PAGE
        )
    assert f"with {SLOW_MATCHES} matches each" in PAGE


def test_every_shipped_agent_has_a_row_and_search_a_short_one():
    assert shipped_agents() == [*LEVELS, *SHIPPED, "search"]
    contests = leaderboard_contests(["svaer", "hard", "search"], None, seed=0)
    assert [contest.matches for contest in contests] == [column.matches for column in COLUMNS] + [SLOW_MATCHES] * 2


def test_a_cell_is_an_ordinary_evaluation_at_seed_500(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed = invoke("leaderboard mellem cards-v1 --matches 8 --threads 1 --out all.json").stdout
    header, _, mellem, cards = ([cell.strip() for cell in line.split("|")[1:-1]] for line in printed.splitlines()[:4])
    assert header[2:] == [column.title for column in COLUMNS]
    assert (mellem[:2], cards[:2], cards[-1]) == (["`mellem`", "view"], ["`cards-v1`", "observation"], "–")
    assert champion_weights("cards-v1").sha256[:12] in printed
    saved = json.loads((tmp_path / "all.json").read_text())["results"]
    for column, cell, entry in zip(COLUMNS, mellem[2:], saved, strict=False):
        result = evaluate("mellem", column.opponent, rules=column.rules, matches=8, seed=500)
        assert cell.startswith(f"{100 * result.win_rate:.1f} ({100 * result.ci95[0]:.1f}–") and cell.endswith(" of 8")
        assert entry["margin"] == result.margin


def test_an_unknown_agent_is_refused():
    refused = invoke("leaderboard svaer chamipon")
    assert refused.exit_code == 1 and "chamipon" in refused.stderr and not refused.stdout
