"""The render modes that the environments share."""

from rummy500.env.engine.state import Array
from rummy500.env.errors import one_of
from rummy500.env.games.game import Game

RENDER_MODES = ("ansi", "human", "rgb_array")
FRAMES_A_SECOND = 2


def checked_render_mode(mode: str | None) -> str | None:
    return None if mode is None else one_of("render_mode", mode, RENDER_MODES)


def render_game(game: Game, mode: str | None) -> str | Array | None:
    """The whole table, with every hand face up: as text, printed, or as a picture."""
    if mode == "rgb_array":
        from rummy500.env.drawing.picture import picture  # Pillow takes a while to import.

        return picture(game)
    if mode == "human":
        print(game, end="\n\n")
    return str(game) if mode == "ansi" else None
