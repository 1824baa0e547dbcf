import _thread
import random
import subprocess
import sys
import threading
from collections import Counter

import pytest

from rummy500.agents import PolicyAgent
from rummy500.agents.baselines.levels import Baseline
from rummy500.env import Game, MatchRecord, Rules, Rummy500Error, action_id, action_name
from rummy500.eval import EvaluationError, Interrupted, evaluate

SHORT = Rules.preset(target=100, max_rounds=5)


class Stepped(Baseline):
    """Plays like its level, but has to be asked through `act_decisions`."""


class Lowest:
    name = "lowest"

    def act(self, view):
        return view.legal_actions()[0]


class LowestInBatches(Lowest):
    def __init__(self):
        self.sizes, self.threads = [], set()

    def act_batch(self, views):
        self.sizes.append(len(views))
        self.threads.add(threading.get_ident())
        return [self.act(view) for view in views]


class Seeded:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def act(self, view):
        return self.random.choice(view.legal_actions())


class FailsOnce(Lowest):
    """Goes wrong at its 500th view, and whenever it is shown that view again."""

    def __init__(self, answer):
        self.answer, self.views = answer, []

    def act(self, view):
        self.views.append(view)
        return self.answer(view) if view is self.views[:500][-1] and len(self.views) >= 500 else super().act(view)


@pytest.mark.parametrize("rules", [Rules(), Rules.preset("pagat", 3), Rules.preset("wikibooks", 8, max_rounds=9)])
def test_a_seed_gives_one_result_on_any_threads_and_by_any_path(rules):
    def run(agent="svaer", opponent="let", threads=1, seed=5):
        return evaluate(agent, opponent, rules=rules, matches=120, seed=seed, threads=threads)

    usual = run()
    assert usual == run(threads=2) == run(threads=7) == run("Svær", Baseline("let", seed=9))
    assert usual == run(Stepped("svaer")) == run(Stepped("svaer"), Stepped("let"), threads=3)
    assert usual.margin != run(seed=6).margin


def test_baselines_never_come_back_to_python_for_a_move(monkeypatch):
    monkeypatch.setattr(Baseline, "act_decisions", None)
    assert evaluate("svaer", "random", matches=200).win_rate > 0.95


def test_a_baselines_own_habits_are_used():
    forgetful = Baseline("svaer")
    forgetful.habits["forgets"] = 0.9
    assert evaluate(forgetful, "svaer", matches=200).ci95[1] < 0.4


def test_compiled_agents_run_on_several_threads_at_once():
    meeting, seen = threading.Barrier(3, timeout=60), set()

    class Waits(Baseline):
        def act_decisions(self, decisions):
            if threading.get_ident() not in seen:
                seen.add(threading.get_ident())
                meeting.wait()
            return super().act_decisions(decisions)

    assert evaluate(Waits("let"), matches=30, threads=3).complete
    assert len(seen) == 3


@pytest.mark.parametrize("players", [2, 3])
def test_rotations_share_their_cards_so_a_fixed_player_ties_with_itself(players):
    result = evaluate(Lowest(), Lowest(), rules=Rules.preset(players=players, max_rounds=2), matches=3 * players - 1)
    assert result.matches == 3 * players
    assert result.margin_ci95 == pytest.approx((0, 0))
    assert result.wins * players == result.matches - result.truncations


def recount(records, name):
    """The figures of a result, counted from its records through the public API."""
    counts = Counter()
    for record in records:
        seat, players, offered = record.names.index(name), record.rules.players, None
        for before, action, _, after in record.steps():
            verb, *words = action_name(action).split()
            own, ended = before.current_player == seat, after.round_scores != before.round_scores
            counts[verb] += own and not (verb == "discard" and ended)
            counts["top"] += own and words == ["top"]
            counts["pile"] += own and verb == "draw" and words[0] not in ("top", "stock")
            counts["closes"] += own and ended and not after.last_round.view(seat).hand
            if verb in ("meld", "lay", "swap") and offered in ["*" if word[0] == "*" else word for word in words]:
                counts["feeds"] += before.current_player == (seat + 1) % players
                offered = None
            offered = None if ended or words == ["stock"] else words[0] if verb == "discard" else offered
        counts.update(wins=int(after.winner == seat), cut=int(after.winner is None), rounds=len(after.round_scores))
        counts["margin"] += after.scores[seat] - (sum(after.scores) - after.scores[seat]) / (players - 1)
    return counts


@pytest.mark.parametrize("rules", [Rules.preset(max_rounds=6), Rules.preset("pagat", 3, target=150, max_rounds=3)])
def test_every_figure_agrees_with_the_records(rules, tmp_path):
    result = evaluate("svaer", "let", rules=rules, matches=24, seed=3, record=tmp_path / "new")
    assert result == evaluate("svaer", "let", rules=rules, matches=24, seed=3)
    records = [MatchRecord.load(path) for path in sorted((tmp_path / "new").iterdir())]
    assert [record.names.index("svaer") for record in records] == [i % rules.players for i in range(24)]
    assert len({str(record.start()) for record in records}) == 24 // rules.players
    counts = recount(records, "svaer")
    assert (result.wins, result.truncations) == (counts["wins"], counts["cut"])
    assert result.wins > 0 < result.truncations
    assert result.rounds_per_match == counts["rounds"] / 24
    assert result.margin == pytest.approx(counts["margin"] / counts["rounds"])
    assert result.style == {
        "takes_top": counts["top"] / counts["draw"],
        "takes_pile": counts["pile"] / counts["draw"],
        "swaps": counts["swap"] / counts["rounds"],
        "closes": counts["closes"] / counts["rounds"],
        "feeds": counts["feeds"] / counts["discard"],
    }
    with pytest.raises(Rummy500Error, match="would be replaced"):
        evaluate("svaer", "let", matches=2, seed=3, record=tmp_path / "new")


def test_a_users_batches_come_on_the_calling_thread_and_change_nothing():
    batched = LowestInBatches()
    result = evaluate(batched, "mellem", rules=SHORT, matches=64, threads=4)
    assert result == evaluate(Lowest(), "mellem", rules=SHORT, matches=64)
    assert batched.threads == {threading.get_ident()}
    assert max(batched.sizes) == 32
    policy = PolicyAgent(lambda _observations, masks: masks.argmax(axis=1), batched=True)
    assert evaluate(policy, "mellem", rules=SHORT, matches=64).margin == result.margin


def test_an_agent_without_batches_plays_one_match_after_another():
    seats = []

    class Watches(Lowest):
        def act(self, view):
            if seats[-1:] != [view.seat]:
                seats.append(view.seat)
            return super().act(view)

    evaluate(Watches(), "let", rules=SHORT, matches=6)
    assert seats == [0, 1] * 3


def test_a_users_class_gets_its_seed_from_the_evaluations(monkeypatch):
    monkeypatch.setitem(sys.modules, "mine", sys.modules[__name__])
    first, again = (evaluate("mine:Seeded", "mine:Seeded", rules=SHORT, matches=6, threads=n) for n in (1, 2))
    assert first == again
    assert first.margin != 0


@pytest.mark.parametrize("batched", [False, True])
@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda view: 1 // 0, r"raised ZeroDivisionError: .*test_evaluate.py, line \d+"),
        (lambda view: sys.exit(3), "raised SystemExit"),
        (lambda view: action_id("draw 50"), "broke a rule. 'draw 50' is illegal"),
        (lambda view: "draw stock", "gave no action"),
        (lambda view: None, "gave no action"),
        (lambda view: 10**30, "gave no action"),
    ],
)
def test_a_failing_agent_is_reported_with_its_position_and_the_results_so_far(answer, message, batched):
    agent, rules = FailsOnce(answer), Rules.preset(max_rounds=1, reshuffles=0)
    if batched:
        agent.act_batch = lambda views: [agent.act(view) for view in views]
    with pytest.raises(EvaluationError, match=f"(?s)The agent lowest {message}.*of seed 4") as caught:
        evaluate(agent, "let", rules=rules, matches=500, seed=4)
    error = caught.value
    assert Game.from_position(rules, error.position, error.seed).view() == agent.views[499]
    assert error.position["stock"] == Game(rules, error.seed).position()["stock"][: len(error.position["stock"])]
    (kept,) = error.results
    assert not kept.complete
    assert kept.margin == evaluate(Lowest(), "let", rules=rules, matches=kept.matches, seed=4).margin


def test_a_batch_of_the_wrong_length_is_reported():
    agent = Lowest()
    agent.act_batch = lambda views: [0]
    with pytest.raises(EvaluationError, match="1 actions for 8 views") as caught:
        evaluate(agent)
    assert caught.value.results == []


@pytest.mark.slow
def test_ctrl_c_keeps_the_first_whole_deals_and_stops_the_threads():
    moves = iter(range(10**9))

    class Interrupts(Baseline):
        def act_decisions(self, decisions):
            if next(moves) == 1500:
                _thread.interrupt_main()
            return super().act_decisions(decisions)

    with pytest.raises(Interrupted) as caught:
        evaluate(Interrupts("svaer"), "let", players=3, matches=1_000_000, threads=2)
    (kept,) = caught.value.results
    assert not kept.complete
    assert kept.margin == evaluate("svaer", "let", players=3, matches=kept.matches).margin
    for thread in threading.enumerate():
        if thread.name.startswith("rummy500-eval"):
            thread.join(60)
            assert not thread.is_alive()


def test_the_sequential_test_stops_early_at_the_same_deal_on_any_threads(tmp_path):
    better = evaluate("svaer", "let", sprt=True, threads=1)
    assert (better.verdict, better.complete) == ("better", True)
    assert better.matches < 200
    assert better == evaluate("svaer", "let", sprt=True, threads=5, record=tmp_path)
    assert len(list(tmp_path.iterdir())) == better.matches
    assert evaluate("let", "svaer", players=4, sprt=True).verdict == "worse"
    assert evaluate("svaer", "let", sprt=True, matches=4).verdict == "undecided"


def test_matches_that_nobody_wins_favour_nobody():
    result = evaluate("svaer", "let", rules=Rules.preset(max_rounds=1, target=5000), sprt=True)
    assert (result.verdict, result.win_rate, result.truncations) == ("even", 0, result.matches)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"matches": 0}, "matches must be"),
        ({"matches": 2.5}, "matches must be"),
        ({"threads": 0}, "threads must be"),
        ({"seed": -1}, "seed must be"),
        ({"players": 9}, "players must be"),
        ({"opponent": "svear"}, "Did you mean 'svaer'"),
        ({"opponent": Lowest}, "not an agent"),
        ({"opponent": print}, "not an agent"),
        ({"record": __file__}, "Cannot make the folder"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(Rummy500Error, match=message):
        evaluate("let", **settings)


@pytest.mark.slow
def test_evaluate_is_quiet_and_imports_nothing_heavy():
    evaluate("let", matches=2)  # Compiles.
    code = (
        "import sys; from rummy500.eval import evaluate; evaluate('let', matches=20).ci95;"
        "print(*{'scipy.special', 'scipy.stats', 'matplotlib', 'torch', 'jinja2', 'rich'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True, timeout=600)
    assert (done.stdout, done.stderr) == ("\n", "")
