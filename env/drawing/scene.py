"""What a picture shows. A game and a view can each give this, without loading Pillow."""

from typing import Any, NamedTuple

from rummy500.env.rules import Rules


class Scene(NamedTuple):
    rules: Rules
    view: dict[str, Any]  # Of any seat, as `View.to_dict` gives it.
    face_up: list[list[str]]  # For each seat. The rest of its hand is drawn face down.
    match_over: bool
    winner: int | None
