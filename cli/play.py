"""`rummy500 play`"""

from pathlib import Path

import click

from rummy500.cli.options import chosen_rules, network_option, rules_options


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
) -> None:
    """Play 500 against the computer."""
    from rummy500.play.errors import TableError
    from rummy500.play.language import Words
    from rummy500.play.match.opponents import Opponents
    from rummy500.play.match.service import MatchService
    from rummy500.play.match.store import Store
    from rummy500.play.terminal.session import Terminal
    from rummy500.play.web.access import Access
    from rummy500.play.web.server import serve

    asked = chosen_rules(rules, players, house) if rules or house or players is not None else None
    opponents = Opponents(agents, network)
    try:
        service = MatchService(Store(data_dir), opponents)
        if terminal:
            Terminal(service, asked, language).run()
        else:
            serve(service, Access.for_host(host), port, not no_browser, asked, language)
    except TableError as error:
        raise click.ClickException(Words(language).error(error)) from None
