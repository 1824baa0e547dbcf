import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from rummy500.agents import load_agent
from rummy500.cli.play import command
from rummy500.env import Game, Rules, action_id, action_name
from rummy500.play.match.match import Match

SYMBOLS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}


def session(store, *lines, language="en"):
    options = ["--terminal", "--language", language, "--data-dir", str(store.path.parent)]
    result = CliRunner().invoke(command, options, input="".join(f"{line}\n" for line in lines), catch_exceptions=False)
    assert result.exit_code == 0
    return result.output


def test_a_new_match_a_tip_a_refusal_and_undo(store):
    output = session(
        store, "2", "hard", "hjælp", "bunken", "top", "fortryd", "træk", "fortryd", "tip", "xyz", language="da"
    )
    for text in ("Svær 2", "I din første tur", "Der er intet at fortryde", "vinderchance", "Det er ikke et træk"):
        assert text in output
    assert [action_name(move.action) for (move,) in store.load(1).gestures] == ["draw stock"]


def test_quit_works_before_a_match_has_begun(store):
    assert session(store, "many", "quit", "1", "hard").count("Computers") == 2
    assert not store.recent()


def test_a_lone_card_that_fits_a_meld_is_asked_about(store, reach):
    match = reach(lambda game: any(re.match(r"lay \w", action_name(action)) for action in game.legal_actions()))
    card = next(card for card in match.state()["fits"] if card != "*")
    assert "Discard" in session(store, card, "never mind", card, "1")
    assert store.load(match.id).state()["log"][-1]["verb"] in ("lay", "swap")
    assert store.load(match.id).revision == 1


def practice(store, **position):
    position = {"pile": ["2C", "9H"], "opened": [True, True]} | position
    match = Match(Rules(), "let", 0, position=Game.from_position(Rules(), position).position())
    store.add(match)
    return match.id


@pytest.mark.parametrize(("answer", "drawn"), [("1", "draw top"), ("2", "draw pile")])
def test_a_draw_that_could_be_two_is_asked_about(store, answer, drawn):
    match_id = practice(store, hands=["7h 8h kc", "3c"])
    output = session(store, "tag 4s", "træk fra bunken", answer, language="da")
    assert "ligger ikke dér" in output and re.search(r"1\) Tag 9♥\s+2\) Tag 2♣ 9♥", output)
    assert [action_name(move.action) for (move,) in store.load(match_id).gestures] == [drawn]


def test_j_is_asked_about_and_melds_count_from_one(store):
    melds = [{"cards": "4h 5h 6h", "owners": 1}, {"cards": "7c 7d 7s", "owners": 1}]
    match_id = practice(store, hands=["7h jh joker kc", "3c"], melds=melds, phase="play")
    assert re.search(r"1\) Discard J♥\s+2\) Discard Joker", session(store, "discard J", "no", "læg til ♥7 på 2"))
    assert store.load(match_id).gestures == [((action_id("lay 7H set"), 1),)]


def test_a_draw_from_the_empty_stock_is_asked_about(store, reach):
    def hoard(view, _action):
        return action_id("draw stock" if view.phase == "draw" else f"discard {view.hand[0]}")

    rules = Rules.preset("pagat", hand_size=25, jokers=1)
    match = reach(lambda game: not game.view().stock_size and game.view().phase == "draw", rules, moves=hoard)
    assert "ends the round" in session(store, "s", "no")
    assert store.load(match.id).revision == 0
    session(store, "s", "yes")
    assert len(store.load(match.id).game.round_scores) == 1


def own_process(store, typed, output):
    options = ["play", "--terminal", "--language", "en", "--data-dir", store.path.parent]
    strict = os.environ | {"PYTHONIOENCODING": "utf-8:strict"}
    command_line = [sys.executable, "-m", "rummy500.cli", *options]
    return subprocess.run(command_line, input=typed, stdout=output, stderr=subprocess.PIPE, env=strict, timeout=600)


@pytest.mark.slow
def test_a_byte_that_is_not_utf8_is_one_more_typing_error(store, reach):
    match = reach(lambda game: True)
    ended = own_process(store, b"tr\xe6k\ns\n", subprocess.PIPE)
    assert ended.returncode == 0 and b"That is no move" in ended.stdout
    assert store.load(match.id).revision == 1


@pytest.mark.slow
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a full device")
def test_output_that_fails_gives_a_short_error(store):
    with Path("/dev/full").open("wb") as full:
        ended = own_process(store, b"1\n", full)
    assert ended.returncode == 1
    assert b"Cannot write the output" in ended.stderr and b"Traceback" not in ended.stderr


def as_typed(move):
    return re.sub(r"([A2-9TJQK])([CDHS])\b", lambda card: card[1].replace("T", "10") + SYMBOLS[card[2]], move).lower()


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_saved_match_is_played_to_its_end_through_a_pseudo_terminal(store, reach):
    import pexpect

    match_id, agent = reach(lambda game: True, Rules()).id, load_agent("svaer", seed=1)
    options = ["-m", "rummy500.cli", "play", "--terminal", "--language", "en", "--data-dir", str(store.path.parent)]
    environment = {key: value for key, value in os.environ.items() if key != "NO_COLOR"}
    environment |= {"TERM": "xterm-256color", "PYTHONUTF8": "1"}
    child, screen = pexpect.spawn(sys.executable, options, env=environment, encoding="utf-8", timeout=600), ""
    child.delaybeforesend, revision = None, -1
    while child.expect_exact(["> ", pexpect.EOF]) == 0:
        screen += child.before
        if "Which one?" in child.before:
            child.sendline("1")
            continue
        match = store.load(match_id)
        assert match.revision > revision, child.before
        revision = match.revision
        child.sendline(as_typed(action_name(agent.act(match.game.view()))))
    child.close()
    assert child.exitstatus == 0
    assert max(store.load(match_id).game.scores) >= 500
    assert "the match" in child.before and " of 1." in child.before
    assert re.search(r"\x1b\[[\d;]+m10♥", screen)
