"""Options that several subcommands share."""

import dataclasses
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar, get_args, get_origin

import click

if TYPE_CHECKING:
    from rummy500.env import Rules

F = TypeVar("F", bound=Callable[..., Any])

SEED = click.IntRange(0, 2**64 - 1)


network_option = click.option(
    "--network", multiple=True, metavar="MODULE:CLASS", help="The class for weights of your own network. Repeatable."
)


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


def settings_options(kind: type) -> Callable[[F], F]:
    """Add a flag for each field of a dataclass that is declared as `rummy500.env.support.validation` describes."""

    def add_flags(command: F) -> F:
        for field in reversed(dataclasses.fields(kind)):
            command = _flag(field)(command)
        return command

    return add_flags


def _flag(field: dataclasses.Field[Any]) -> Callable[[F], F]:
    # `env.declarations` cannot serve here: importing `env` loads Numba, and `--help` must be quick.
    kind, *notes = get_args(field.type) if get_origin(field.type) is Annotated else (field.type,)
    meaning = next((note for note in notes if isinstance(note, str)), None)
    name = field.name.replace("_", "-")
    flags = f"--{name}/--no-{name}" if kind is bool else f"--{name}"
    if get_origin(kind) is Literal:
        kind = click.Choice(get_args(kind), case_sensitive=False)
    return click.option(flags, type=kind, default=field.default, help=meaning)


def house_rules(pairs: tuple[str, ...]) -> dict[str, Any]:
    from rummy500.env.support.files import field_name
    from rummy500.env.support.validation import typed_value

    house = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"{pair!r} has no value. Write FIELD=VALUE, like wrap=true.", param_hint="--house")
        house[field_name(key)] = typed_value(value)
    return house


def chosen_rules(rules: str | None, players: int | None, house: tuple[str, ...]) -> "Rules":
    from rummy500.env import Rules

    return Rules.load(rules or "danish", **({"players": players} | house_rules(house)))
