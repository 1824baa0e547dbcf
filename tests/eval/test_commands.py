import json
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from rummy500.cli.main import rummy500
from rummy500.eval import calibration, evaluate, progress

SAMPLE = str(Path(__file__).parents[1] / "data" / "match-record-1.txt")
AGENTS = """
class Tires:
    error, moves = RuntimeError("too tired"), 0

    def act(self, view):
        print("thinking")
        self.moves += 1
        if self.moves > 1000:
            raise self.error
        return view.legal_actions()[0]

class Quits(Tires):
    error = KeyboardInterrupt()
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("tiring.py").write_text(AGENTS)
    Path("damaged.txt").write_text(Path(SAMPLE).read_text(encoding="utf-8")[:300], encoding="utf-8")
    Path("binary.txt").write_bytes(bytes(range(128, 256)))
    yield
    sys.modules.pop("tiring", None)


def run(*words, keys=None):
    return CliRunner().invoke(rummy500, words, input=keys, catch_exceptions=False)


def test_eval_prints_what_evaluate_gives():
    words = ("eval", "Svær", "--against", "let, HARD,easy", "--players", "3", "--matches", "30", "--seed", "1")
    expected = [evaluate("svaer", opponent, players=3, matches=30, seed=1) for opponent in ("let", "svaer")]
    printed = run(*words, "--json", "--out", "saved.json").stdout
    assert json.loads(printed)["results"] == [result.to_dict() for result in expected]
    assert Path("saved.json").read_text() == printed
    table = run(*words).stdout
    assert all(f"{result.win_rate:.1%}  " in table for result in expected)
    assert "danish, 3 players. Seed: 1. rummy500" in table


def test_eval_states_the_sequential_verdict_and_its_records_replay():
    assert "let is worse than svaer" in run("eval", "let", "--against", "svaer", "--sprt", "--record", "games").stdout
    files = sorted(map(str, Path("games").iterdir()))
    assert Path(files[0]).name == "let-vs-svaer-seed0-000001.txt"
    assert run("replay", "--check", *files).stdout.count("won by") == len(files)


def test_progress_goes_to_standard_error(monkeypatch):
    monkeypatch.setattr(progress, "_LOG_SECONDS", 0)
    done = run("eval", "let", "--matches", "10", "--json")
    assert "30 of 30 matches" in done.stderr
    assert len(json.loads(done.stdout)["results"]) == 3


@pytest.mark.parametrize("command", ["eval", "tournament"])
@pytest.mark.parametrize(
    ("agent", "status", "message"),
    [("tiring:Tires", 1, "RuntimeError: too tired"), ("tiring:Quits", 130, "results so far")],
)
def test_a_run_that_ends_early_still_prints_and_saves(command, agent, status, message):
    done = run(command, agent, "--json", "--out", "kept.csv")
    assert done.exit_code == status
    assert message in done.stderr
    entry = json.loads(done.stdout)["results"][0]
    assert entry["matches"] > 0
    assert not entry["complete"]
    assert agent in Path("kept.csv").read_text()


def test_tournament_prints_ratings_a_cross_table_and_style():
    text = run("tournament", "let", "mellem", "--matches", "40").stdout
    assert all(title in text for title in ("Ratings", "Cross table", "Style"))
    assert f"{evaluate('mellem', 'let', matches=40).win_rate:.1%}" in text


def test_calibrate_fails_just_when_a_row_is_out(monkeypatch):
    loose = [target._replace(allowed=(0, 1)) for target in calibration.TARGETS]
    monkeypatch.setattr(calibration, "TARGETS", loose)
    monkeypatch.setattr(calibration, "ALLOWED_ROUNDS", (1, 100))
    done = run("calibrate", "--matches", "40")
    assert (done.exit_code, done.stdout.count(" ok\n")) == (0, 7)
    loose[4] = loose[4]._replace(allowed=(0, 0.1))
    done = run("calibrate", "--matches", "40", "--json")
    assert (done.exit_code, done.stderr) == (1, "Error: Outside the tolerance: Svær against three Let.\n")
    checks = json.loads(done.stdout)["checks"]
    assert checks[4]["ours"] == evaluate("svaer", "let", players=4, matches=40, seed=2026).win_rate
    assert [check["within"] for check in checks].count(False) == 1


def test_replay_tells_the_match():
    text = run("replay", SAMPLE).stdout
    assert "    8  runs/#1 Best  draw stock (TD), meld *JC JH JS, discard 3D\n" in text
    assert "Round 2 scores: Svær 250, runs/#1 Best 175. In all: Svær 345, runs/#1 Best 370." in text
    assert "216 legal moves; cut off with no winner" in text
    assert text.count("draw ") == Path(SAMPLE).read_text(encoding="utf-8").count("draw ")


def test_replay_steps_forward_back_and_to_a_number():
    text = run("replay", SAMPLE, "--step", "--move", "7", keys="\n\nb\n999\n216\n\n").stdout
    assert [line.split()[1] for line in text.split("\n") if line.startswith("Move ")] == ["7", "8", "9", "8", "216"]
    assert "The moves go from 0 to 216" in text
    assert "pile    4S\n" in run("replay", SAMPLE, "--move", "0").stdout


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("eval runs/missing", "runs/missing"),
        ("eval let --against mellem,svear", "Did you mean 'svaer'"),
        ("eval let --against ,", "Name an opponent"),
        ("eval missing:Agent", "Cannot load"),
        ("eval let --matches 0", "matches must be"),
        ("eval let --threads 0", "threads must be"),
        ("eval let --seed -1", "--seed"),
        ("eval let --rules missing.toml", "Cannot read"),
        ("eval let --rules damaged.txt", "not valid TOML"),
        ("eval let --out missing/report.html", "folder that exists"),
        ("eval let --record damaged.txt", "Cannot make the folder"),
        ("tournament let --matches 1000001", "matches must be"),
        ("tournament svaer", "besides svaer"),
        ("calibrate --matches -5", "matches must be"),
        ("replay missing.txt", "Cannot read"),
        ("replay damaged.txt", "damaged.txt ends at line 13"),
        ("replay binary.txt", "not UTF-8"),
        ("replay SAMPLE --move 217", "from 0 to 216"),
        ("replay SAMPLE --check --step", "shows no moves"),
    ],
)
def test_bad_input_gets_one_message_and_nothing_is_played(line, message):
    done = run(*(SAMPLE if word == "SAMPLE" else word for word in line.split()))
    assert done.exit_code != 0
    assert done.stdout == ""
    assert sum(line.startswith("Error:") for line in done.stderr.split("\n")) == 1
    assert message in done.stderr
