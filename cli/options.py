"""Options that several subcommands share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from rummy500.env import Rules

F = TypeVar("F", bound=Callable[..., Any])

SEED = click.IntRange(0, 2**64 - 1)
_SWITCHES = dict.fromkeys(("true", "yes", "on"), True) | dict.fromkeys(("false", "no", "off"), False)


def rules_options(command: F) -> F:
    """Add --rules, --players and --house. `chosen_rules` makes `Rules` of their values."""
    for option in (
        click.option("--house", multiple=True, metavar="FIELD=VALUE", help="A house rule, like wrap=true. Repeatable."),
        click.option("--players", type=int, help="Seats, 2 to 8.  [default: 2]"),
        click.option(
            "--rules", metavar="NAME|FILE", help="danish (default), swedish, wikibooks, pagat or a TOML file."
        ),
    ):
        command = option(command)
    return command


def _house_value(text: str) -> bool | int | str:
    try:
        return int(text)
    except ValueError:
        return _SWITCHES.get(text.lower(), text)


def house_rules(pairs: tuple[str, ...]) -> dict[str, Any]:
    from rummy500.env.files import field_name

    house = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"{pair!r} has no value. Write FIELD=VALUE, like wrap=true.", param_hint="--house")
        house[field_name(key)] = _house_value(value.strip())
    return house


def chosen_rules(rules: str | None, players: int | None, house: tuple[str, ...]) -> "Rules":
    from rummy500.env import Rules

    return Rules.load(rules or "danish", **({"players": players} | house_rules(house)))
