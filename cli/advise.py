"""`rummy500 advise`."""

import json
import re
import shlex
from typing import TYPE_CHECKING, Any

import click

from rummy500.cli.options import network_option, rule_changes, rules_options

if TYPE_CHECKING:
    from rummy500.env import Rules, View

_SEAT = re.compile(r"(?<![^\s,])([0-9])\s*:")
_NUMBER = re.compile(r"-?[0-9]{1,9}")
_SHOWN_TURNS = 8


@click.command()
@click.option("--hand", required=True, multiple=True, metavar="CARDS", help='Your cards, like "7h 8h kc joker".')
@click.option("--pile", required=True, multiple=True, metavar="CARDS", help="The pile, from bottom to top.")
@click.option(
    "--cards",
    required=True,
    multiple=True,
    metavar="N...",
    help='How many each opponent holds, in turn order: 5 or "5 7".',
)
@click.option("--phase", type=click.Choice(["draw", "play"], False), help="play: you have drawn.  [default: draw]")
@click.option("--meld", multiple=True, metavar="SEAT:CARDS", help='Like "1: 4d 5d 6d 0: 7d". You are 0.')
@click.option("--known", multiple=True, metavar="SEAT:CARDS", help="Cards that a seat was seen to take.")
@click.option("--scores", multiple=True, metavar="N...", help='The totals before this round, yours first: "120 85".')
@click.option("--first-turn", is_flag=True, help="This is your first turn of the round.")
@click.option(
    "--duty",
    multiple=True,
    metavar="CARDS",
    help='You drew from the pile and must still lay: these cards, or "" for any.',
)
@click.option("--no-duty", is_flag=True, help="You emptied the pile, but owe nothing for it.")
@click.option("--top-taken", metavar="CARD", help="The top card that you took and may not discard, as under pagat.")
@click.option("--opened/--not-opened", default=None, help="Whether you have opened a meld.  [default: by the melds]")
@rules_options
@click.option("--agent", default="champion", help="The adviser: a champion, search:N, or a scorer's weights.")
@network_option
@click.option("--json", "as_json", is_flag=True, help="Print every legal move and its turn as JSON.")
def command(agent: str, network: tuple[str, ...], as_json: bool, **seen: Any) -> None:
    """Advise on a position from a game of your own.

    An option that takes cards or numbers may be repeated, and its values then add up.
    Without --rules, a run or a weights file advises under the rules that it was trained on.
    """
    from rummy500.agents import load_agent
    from rummy500.agents.trained.alternatives import alternatives, ranking
    from rummy500.agents.trained.scorer import ScorerAgent, TrainedAgent
    from rummy500.agents.trained.search import DEFAULT_ROLLOUTS
    from rummy500.env import action_name

    adviser = load_agent(agent, network=network)
    if not isinstance(adviser, ScorerAgent):
        better = f"search:{DEFAULT_ROLLOUTS}:{adviser.name}" if isinstance(adviser, TrainedAgent) else "champion"
        raise click.BadParameter(f"{agent} gives no advice. Use --agent {shlex.quote(better)}", param_hint="--agent")
    view = _view(seen, _rules(seen, adviser))
    advice = adviser.advise(view)
    moves = [
        {
            "move": action_name(action),
            "action": action,
            "win_chance": advice.values[action],
            "error": advice.errors[action],
            "points": advice.points[action],
            "close": action != advice.action and advice.is_close(action),
        }
        for action in ranking(advice)
    ]
    report = {"agent": adviser.name, "rules": view.rules.to_dict(), "best": moves[0]["move"], "moves": moves}
    report["turns"] = [turn._asdict() for turn in alternatives(view, advice)]
    click.echo(json.dumps(report, indent=2) if as_json else _text(report))


def _text(report: dict[str, Any]) -> str:
    turns = report["turns"]
    moves = {move["action"]: move for move in report["moves"]}
    lines = [f"{report['agent']} advises: {', '.join(turns[0]['moves'])}", "", f"{'to win':>7}{'points':>8}  turn"]
    for turn in turns[:_SHOWN_TURNS]:
        first = moves[turn["actions"][0]]
        note = "  (too close to call)" if first["close"] else ""
        lines.append(f"{first['win_chance']:>7.1%}{first['points']:>+8.1f}  {', '.join(turn['moves'])}{note}")
    if len(turns) > _SHOWN_TURNS:
        lines.append(f"and {len(turns) - _SHOWN_TURNS} more, which --json lists")
    return "\n".join(lines)


def _rules(seen: dict[str, Any], adviser: Any) -> "Rules":
    """Where nothing else gives the number of players, several numbers in --cards do."""
    from rummy500.eval.table_rules import table_rules

    others = [adviser] * len(_numbers("--cards", seen["cards"]))
    return table_rules([adviser], [others], seen["rules"], rule_changes(seen["players"], seen["house"]), announce=True)


def _hand_sizes(seen: dict[str, Any], opponents: int) -> list[int]:
    """Those of the opponents. One number stands for them all."""
    sizes = _numbers("--cards", seen["cards"])
    if min(sizes) < 1:
        raise click.BadParameter("Each opponent holds at least one card.", param_hint="--cards")
    if len(sizes) not in (1, opponents):
        source = "--house" if any("players" in pair.lower() for pair in seen["house"]) else f"--rules {seen['rules']}"
        raise click.UsageError(
            f"--cards names {len(sizes)} opponents, but {'--players' if seen['players'] else source} seats "
            f"{opponents + 1} players. Give a number for each opponent ({opponents} here), or one for them all."
        )
    return sizes * opponents if len(sizes) == 1 else sizes


def _view(seen: dict[str, Any], rules: "Rules") -> "View":
    from rummy500.env import View

    hand = _cards(*seen["hand"])
    if not hand:
        raise click.BadParameter('Name at least one card, like "7h 8h".', param_hint="--hand")
    _check_duty(seen)
    opponents = rules.players - 1
    known = [pair for text in seen["known"] for pair in _owned_cards("--known", text, rules.players)]
    values = {
        "hand": hand,
        "pile": _cards(*seen["pile"]),
        "hand_sizes": [len(hand), *_hand_sizes(seen, opponents)],
        "melds": [_meld(text, rules.players) for text in seen["meld"]],
        "known": [[card for owner, card in known if owner == seat] for seat in range(rules.players)],
        "first_turn": [seen["first_turn"], *[False] * opponents],
        "scores": _numbers("--scores", seen["scores"]) if seen["scores"] else None,
        "duty": {"cards": _cards(*seen["duty"])} if seen["duty"] else None,
        "top_taken": _cards(seen["top_taken"]) if seen["top_taken"] else None,
        "phase": seen["phase"],
    }
    view = View.from_dict({key: value for key, value in values.items() if value is not None}, rules)
    if seen["opened"] is None:
        return view
    guessed = view.to_dict()
    return View.from_dict(guessed | {"opened": [seen["opened"], *guessed["opened"][1:]]})


def _check_duty(seen: dict[str, Any]) -> None:
    """An empty pile has just been taken, and what is legal depends on what that still requires."""
    is_bound = bool(seen["duty"] or seen["top_taken"])
    if is_bound and seen["no_duty"]:
        raise click.UsageError("--no-duty cannot go with --duty or --top-taken. Leave one of them out.")
    if not (is_bound or seen["no_duty"] or _cards(*seen["pile"]) or seen["phase"] == "draw"):
        raise click.UsageError(
            "The pile is empty, so you have drawn from it. Say what you must still lay with --duty "
            '(--duty "" for any new meld), name a card that you may not discard with --top-taken, or add --no-duty.'
        )


def _cards(*texts: str) -> list[str]:
    from rummy500.env.formats.typed_cards import read_cards

    return [card for text in texts for card in read_cards(text)]


def _numbers(option: str, texts: tuple[str, ...]) -> list[int]:
    words = " ".join(texts).replace("−", "-").replace(",", " ").split()
    if not words or not all(map(_NUMBER.fullmatch, words)):
        raise click.BadParameter('Give whole numbers, like "5 7".', param_hint=option)
    return [int(word) for word in words]


def _owned_cards(option: str, text: str, players: int) -> list[tuple[int, str]]:
    """Each card with the seat that was named last before it."""
    unowned, *parts = _SEAT.split(text)
    seats = [int(seat) for seat in parts[::2]]
    if unowned.strip() or not seats or max(seats) >= players:
        message = f'Put a seat before the cards, like "1: 4d 5d 6d". You are 0, and the last is {players - 1}.'
        raise click.BadParameter(message, param_hint=option)
    return [(seat, card) for seat, cards in zip(seats, parts[1::2], strict=True) for card in _cards(cards)]


def _meld(text: str, players: int) -> dict[str, Any]:
    owned = _owned_cards("--meld", text, players)
    return {"cards": [card for _, card in owned], "owners": [seat for seat, _ in owned]}
