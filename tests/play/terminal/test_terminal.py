import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from rummy500.agents import load_agent
from rummy500.cli.play import command
from rummy500.env import Rules, action_id, action_name
from rummy500.env.intents.search import Intent
from rummy500.play.errors import TableError
from rummy500.play.terminal.typed import read_line

SYMBOLS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}


@pytest.mark.parametrize(
    ("lines", "intent"),
    [
        (["7h 8h 9h", "meld 7H, 8H, 9H", "Læg ud 7♥ 8♥️ ♥9"], Intent("meld", ("7H", "8H", "9H"))),
        (["q♠ ks joker", "ds ks *", "lägg ut qs ks j"], Intent("meld", ("QS", "KS", "*"))),
        (["10♥ on 2", "th #2", "læg til 10h på 2"], Intent("lay", ("TH",), meld=1)),
        (["swap 9d", "lay off 9♦", "læg til 9r"], Intent("lay", ("9D",))),
        (["discard jc", "smid bk", "släng kn♣", "d J♣"], Intent("discard", ("JC",))),
        (["s", "draw", "draw from the stock", "TRÆK"], Intent("draw", source="stock")),
        (["top", "take", "draw 1", "tag øverste"], Intent("draw", source="top")),
        (["pile", "take all", "ta högen"], Intent("draw", source="pile")),
        (["draw 3", "tag 3"], Intent("draw", source="3")),
    ],
)
def test_moves_are_read_as_people_type_them(lines, intent):
    assert {read_line(line).move.intent for line in lines} == {intent}


def test_any_line_is_read_or_refused():
    pieces, chance = "7h 10 ♥ * draw lay d on # 0 ² ٣ undo \x00 ß take , 99999999999999999999".split(), random.Random(1)  # noqa: SIM905
    outcomes = set()
    for _ in range(3000):
        try:
            read_line(chance.choice(["", " "]).join(chance.choices(pieces, k=chance.randint(0, 4))))
            outcomes.add("read")
        except TableError as error:
            outcomes.add(error.key)
    assert outcomes == {"read", "not_understood"}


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
    return subprocess.run(command_line, input=typed, stdout=output, stderr=subprocess.PIPE, env=strict)


def test_a_byte_that_is_not_utf8_is_one_more_typing_error(store, reach):
    match = reach(lambda game: True)
    ended = own_process(store, b"tr\xe6k\ns\n", subprocess.PIPE)
    assert ended.returncode == 0 and b"That is no move" in ended.stdout
    assert store.load(match.id).revision == 1


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a full device")
def test_output_that_fails_gives_a_short_error(store):
    with Path("/dev/full").open("wb") as full:
        ended = own_process(store, b"1\n", full)
    assert ended.returncode == 1
    assert b"Cannot write the output" in ended.stderr and b"Traceback" not in ended.stderr


def as_typed(move):
    return re.sub(r"([A2-9TJQK])([CDHS])\b", lambda card: card[1].replace("T", "10") + SYMBOLS[card[2]], move).lower()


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
