"""Learning from a review: errors and their grades, accuracy, trying again, and the error rate."""

import pytest

from rummy500.agents import load_agent
from rummy500.env import Game, Rules, action_id, action_name
from rummy500.env.intents.search import Move
from rummy500.eval import luck_and_skill
from rummy500.play.match.judging import accuracy, grade
from rummy500.play.match.match import Match
from rummy500.play.match.turns import Turn


@pytest.fixture
def finished(reach):
    return reach(lambda game: game.over, Rules.preset(target=1))


def test_each_seat_has_the_luck_of_the_public_function(send, finished):
    seats = send("review", finished.record())["seats"]
    assert [seat["luck"] for seat in seats] == [seat.luck_points for seat in luck_and_skill(finished.record())]


@pytest.mark.usefixtures("champion_v2")
def test_every_error_is_listed_with_two_whole_turns_and_a_turn_has_one_at_most(send, reach):
    careless = load_agent("random", 0)

    def persons_random(view, action):
        return careless.act(view) if view.seat == 0 else action

    match = reach(lambda game: game.over, Rules.preset(target=100), moves=persons_random)
    steps = list(match.record().steps())
    review = send("review", match.record())
    own, mellem = review["seats"]
    assert 5 < len(review["errors"]) == own["errors"] <= own["turns"]
    assert 0 <= own["accuracy"] < mellem["accuracy"] <= 100
    draws = [number for number, step in enumerate(steps) if action_name(step.action).startswith("draw")]
    turns = [max(draw for draw in draws if draw <= error["move"]) for error in review["errors"]]
    assert turns == sorted(set(turns))
    for error in review["errors"]:
        view = steps[error["move"]].before.view()
        played, better = (Turn(view, [Move(**move) for move in error[key]["moves"]]) for key in ("played", "better"))
        assert played.moves == [(step.action, step.meld) for step in steps[error["move"] :][: len(played.moves)]]
        assert view.seat == 0 and played.ending != better.ending and error["grade"] == grade(error["cost"])


def test_grades_and_accuracy_follow_the_manual():
    grades = [grade(loss) for loss in (0.0001, 0.019, 0.02, 0.049, 0.05, 1)]
    assert grades == ["inaccuracy", "inaccuracy", "mistake", "mistake", "blunder", "blunder"]
    assert [accuracy(lost, [0.5]) for lost in (0, 0.0001, 0.03, 0.06, 1)] == [100, 99, 50, 25, 0]
    assert accuracy(0.03, [0.5, *[1.0] * 5]) < 55 < accuracy(0.03, [0.5, 0.5])
    assert accuracy(0, []) is None


def test_only_a_saved_matchs_review_counts_towards_the_error_rate_and_only_once(client, send, store, finished):
    assert send("review", finished.record())["error_rates"] == []
    listed = store.recent()
    for _ in range(2):
        review = send(f"matches/{finished.id}/review")
    own = review["seats"][0]
    counted = [{"id": finished.id, "decisions": own["turns"], "mistakes": own["errors"]}]
    assert own["turns"] and review["error_rates"] == client.get("/api/lobby").json["error_rates"] == counted
    assert store.recent() == listed


def test_trying_a_move_again_changes_neither_the_match_nor_the_wins(send, store, finished):
    saved = store.load(finished.id).state(), store.statistics()
    steps = list(finished.record().steps())
    own = max(number for number, step in enumerate(steps) if step.before.current_player == 0)
    state = send(f"retry/{own}", finished.record())
    assert (state["practice"], state["opponent"]) == (True, "let")
    practice = store.load(state["id"])
    assert practice.game.position() == steps[own].before.position()
    for step in steps[own:]:
        practice.play([Move(step.action, step.meld)])
    store.update(practice)
    assert practice.game.over and (store.load(finished.id).state(), store.statistics()) == saved
    others = next(number for number, step in enumerate(steps) if step.before.current_player == 1)
    assert send(f"retry/{others}", finished.record())["error"] == "not_your_turn"
    assert send(f"retry/{len(steps)}", finished.record())["error"] == "no_such_move"


GOING_OUT = "meld 5h 6h 7h, lay 8h high, meld kc kd ks, discard 2s"


def moves_of(names):
    return [Move(action_id(name)) for name in names.split(", ")]


@pytest.mark.parametrize(
    ("played", "tried", "verdict"),
    [
        ("discard kc", "meld kc kd ks, meld 6h 7h 8h, lay 5h low, discard 2s", "best"),
        ("meld 5h 6h 7h, discard kc", "meld 5h 6h 7h, discard kc", "same"),
        ("discard kc", "meld 5h 6h 7h, lay 8h high, discard 2s", "better"),
        ("meld 5h 6h 7h, lay 8h high, discard 2s", "discard kc", "worse"),
        ("discard kc", "discard ks", "no_better"),
    ],
)
@pytest.mark.usefixtures("champion_v2")
def test_a_second_try_is_held_against_the_first(client, store, played, tried, verdict):
    position = {"hands": ["5h 6h 7h 8h kc kd ks 2s", "3c"], "pile": "9c", "phase": "play"}
    position |= {"melds": [{"cards": "9d td jd qd", "owners": 1}, {"cards": "4c 4d 4s", "owners": 1}]}
    position |= {"opened": [False, True]}
    match = Match(Rules(), "let", 0, position=Game.from_position(Rules(), position).position())
    store.add(match)
    turns = {"played": played, "better": GOING_OUT}
    body = {key: [move._asdict() for move in moves_of(names)] for key, names in turns.items()}
    assert client.post(f"/api/matches/{match.id}/verdict", json=body).json["error"] == "not_a_turn"
    match.play(moves_of(tried))
    store.update(match)
    assert client.post(f"/api/matches/{match.id}/verdict", json=body).json["verdict"] == verdict


def test_only_practice_can_be_removed_and_its_address_is_never_used_again(client, send, store, finished):
    listed = store.recent(), store.statistics()
    practice = send("retry/0", finished.record())
    assert client.post(f"/api/matches/{finished.id}/remove", json={}).json["error"] == "not_practice"
    assert client.post(f"/api/matches/{practice['id']}/remove", json={}).status_code == 200
    assert (store.recent(), store.statistics()) == listed
    assert send("retry/0", finished.record())["id"] > practice["id"]
    assert client.get(f"/api/matches/{practice['id']}").status_code == 404
