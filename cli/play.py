"""`rummy500 play`"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from rummy500.cli.options import network_option, rule_changes, rules_options

if TYPE_CHECKING:
    from rummy500.env import Rules
    from rummy500.play.match.opponents import Opponents

_BROWSER_OPTIONS = {"port": "--port", "host": "--host"}
_EXPORT_OPTIONS = ("export", "data_dir", "language")


@click.command("play")
@click.option("--terminal", is_flag=True, help="Play here instead of in a browser.")
@click.option("--agent", "agents", multiple=True, metavar="NAME", help="An opponent, like runs/first. Repeatable.")
@network_option
@rules_options
@click.option("--language", type=click.Choice(["da", "sv", "en"], case_sensitive=False), help="[default: your own]")
@click.option("--port", type=click.IntRange(0, 65535), help="[default: 8500, or any free one]")
@click.option("--host", default="127.0.0.1", help="0.0.0.0 lets in a phone on your network, by a link with a token.")
@click.option("--no-browser", is_flag=True, help="Only print the link.")
@click.option("--data-dir", type=click.Path(path_type=Path), metavar="DIR", help="[default: your data folder]")
@click.option("--export", type=click.Path(path_type=Path), metavar="DIR", help="Only write saved matches as records.")
def command(
    terminal: bool,
    agents: tuple[str, ...],
    network: tuple[str, ...],
    rules: str | None,
    players: int | None,
    house: tuple[str, ...],
    language: str | None,
    port: int | None,
    host: str,
    no_browser: bool,
    data_dir: Path | None,
    export: Path | None,
) -> None:
    """Play 500 against the computer.

    Without --rules, a new match against a run or a weights file has the rules that it was trained on.
    """
    from rummy500.play.errors import TableError
    from rummy500.play.language import Words
    from rummy500.play.match.opponents import Opponents
    from rummy500.play.match.service import MatchService
    from rummy500.play.match.store import Store
    from rummy500.play.terminal.session import Terminal
    from rummy500.play.web.access import Access
    from rummy500.play.web.app import serve

    if export is not None:
        _export(data_dir, export, language)
        return
    if terminal:
        _refuse_browser_options()
    opponents = Opponents(agents, network)
    rules_given = rules is not None or players is not None or bool(house)
    asked = None
    if rules_given or (opponents.chosen and opponents.is_a_run(opponents.chosen)):
        asked = _playable_rules(opponents, rules, rule_changes(players, house))
    try:
        service = MatchService(Store(data_dir), opponents)
        if terminal:
            Terminal(service, asked, language, any_rules=not rules_given).run()
        else:
            serve(service, Access.for_host(host), port, not no_browser, asked, language)
    except TableError as error:
        raise click.ClickException(Words(language).error(error)) from None


def _export(data_dir: Path | None, folder: Path, language: str | None) -> None:
    from rummy500.play.errors import TableError
    from rummy500.play.language import Words
    from rummy500.play.match.export import export_records
    from rummy500.play.match.store import Store

    _refuse_playing_options()
    if data_dir is not None and not data_dir.expanduser().is_dir():
        raise click.BadParameter(f"There is no folder {data_dir}. Check the path.", param_hint="--data-dir")
    try:
        exported = export_records(Store(data_dir), folder)
    except TableError as error:
        raise click.ClickException(Words(language).error(error)) from None
    click.echo(f"Records written to {folder}: {exported.written}. Already there: {exported.already_there}.")
    if exported.unfinished:
        click.echo(f"Unfinished matches, which have no record yet: {exported.unfinished}.")
    if exported.failures:
        raise click.ClickException("\n".join(exported.failures))


def _refuse_playing_options() -> None:
    context = click.get_current_context()
    for option in context.command.params:
        is_given = context.get_parameter_source(option.name or "") is ParameterSource.COMMANDLINE
        if is_given and option.name not in _EXPORT_OPTIONS:
            raise click.UsageError(f"--export starts no match, so {option.opts[0]} has no use. Give only one of them.")


def _refuse_browser_options() -> None:
    context = click.get_current_context()
    for name, option in _BROWSER_OPTIONS.items():
        if context.get_parameter_source(name) is ParameterSource.COMMANDLINE:
            raise click.UsageError(f"--terminal starts no server, so {option} has no use. Give only one of them.")


def _playable_rules(opponents: "Opponents", rules: str | None, changes: dict[str, Any]) -> "Rules":
    """The rules of the next match. If the chosen opponent cannot play by them, the start fails and not the deal."""
    from rummy500.agents.adapter import Adapter
    from rummy500.eval.table_rules import table_rules

    agents = [opponents.agent(opponents.chosen)] if opponents.chosen else []
    chosen = table_rules(agents, [], rules, changes, announce=True)
    for agent in agents:
        Adapter(agent).check_rules(chosen)
    return chosen
