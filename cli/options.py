"""Options that several subcommands share, and the refusal of flags that contradict each other."""

import copy
import dataclasses
import functools
import shlex
from collections.abc import Callable
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

import click

F = TypeVar("F", bound=Callable[..., Any])

SEED = click.IntRange(0, 2**64 - 1)


class StrictGroup(click.Group):
    """Its subcommands refuse two different values for a flag that takes one. Click alone would keep the last."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, words = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            # Resilient parsing leaves every other mistake for the command itself to report.
            _refuse_repeats(click.Context(command, ctx, name, resilient_parsing=True), words)
        return name, command, words


def _refuse_repeats(context: click.Context, words: list[str]) -> None:
    """Parse the words as if every option were repeatable, to see all the values that each was given."""
    params = [copy.copy(param) for param in context.command.params]
    single = [param for param in params if isinstance(param, click.Option) and not param.multiple]
    for option in single:
        option.multiple = True
    given, _, _ = click.Command(None, params=params).make_parser(context).parse_args(words.copy())
    for option in single:
        values = given.get(option.name or "", [])
        for value in values[1:]:
            if option.type(value, option, context) != option.type(values[0], option, context):
                raise _contradiction(_as_typed(option, values[0]), _as_typed(option, value))


def _as_typed(option: click.Option, value: Any) -> str:
    if option.is_flag:
        return option.opts[0] if value else option.secondary_opts[0]
    return shlex.join([option.opts[0], value])


def _contradiction(first: str, second: str) -> click.UsageError:
    return click.UsageError(f"{first} and {second} contradict each other. Give only one of them.")


network_option = click.option(
    "--network", multiple=True, metavar="MODULE:CLASS", help="The class for weights of your own network. Repeatable."
)


def rules_options(command: F) -> F:
    """Add --rules, --players and --house. `rule_changes` reads the last two."""

    @functools.wraps(command)
    def checked(*args: Any, **options: Any) -> Any:
        _refuse_rules_given_twice(options["rules"], options["players"], options["house"])
        return command(*args, **options)

    decorated: Any = checked
    for option in (
        click.option("--house", multiple=True, metavar="FIELD=VALUE", help="A house rule, like wrap=true. Repeatable."),
        click.option("--players", type=int, help="Seats, 2 to 8.  [default: 2]"),
        click.option(
            "--rules", metavar="NAME|FILE", help="danish (default), swedish, wikibooks, pagat or a TOML file."
        ),
    ):
        decorated = option(decorated)
    return decorated


def _refuse_rules_given_twice(rules: str | None, players: int | None, pairs: tuple[str, ...]) -> None:
    """--house can also set the players and the preset. Any flag overrides a rules file, as a flag should."""
    from rummy500.env.rules import PRESETS

    house = house_rules(pairs)
    if players is not None and house.get("players", players) != players:
        raise _contradiction(f"--players {players}", f"--house players={house['players']}")
    preset = (rules or "").strip().lower()
    if preset in PRESETS and str(house.get("preset", preset)).lower() != preset:
        raise _contradiction(f"--rules {rules}", f"--house preset={house['preset']}")


def settings_options(kind: type) -> Callable[[F], F]:
    """Add a flag for each field of a dataclass that is declared as `rummy500.env.support.validation` describes."""

    def add_flags(command: F) -> F:
        for field in reversed(dataclasses.fields(kind)):
            command = _flag(field)(command)
        return command

    return add_flags


def _flag(field: dataclasses.Field[Any]) -> Callable[[F], F]:
    # `env.support.declarations` cannot serve here: importing `env` loads Numba, and `--help` must be quick.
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

    house: dict[str, Any] = {}
    first_pairs: dict[str, str] = {}
    for pair in pairs:
        key, equals, text = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"{pair!r} has no value. Write FIELD=VALUE, like wrap=true.", param_hint="--house")
        name = field_name(key)
        value = typed_value(text)
        first_pair = first_pairs.setdefault(name, pair)
        # Compared as text, since letter case means nothing in a rule and Python holds 1 and True to be equal.
        if str(house.setdefault(name, value)).lower() != str(value).lower():
            raise _contradiction(f"--house {first_pair}", f"--house {pair}")
    return house


def rule_changes(players: int | None, house: tuple[str, ...]) -> dict[str, Any]:
    """The fields that --players and --house set."""
    return {"players": players} | house_rules(house)
