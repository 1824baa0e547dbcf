"""The table as a picture. Its size depends only on the number of players."""

import io
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from rummy500.env.drawing.card_art import ASPECT, BACK, INDEX_WIDTH, card_image, font
from rummy500.env.drawing.scene import Scene
from rummy500.env.engine.state import Array

# Video encoders want sides that are multiples of 16.
WIDTH = 1280
HEADER_HEIGHT = 48
SEAT_HEIGHT = 160
PILE_HEIGHT = 160
MELDS_HEIGHT = 272
MARGIN = 8
TITLE_HEIGHT = 32
OWNER_HEIGHT = 9
STOCK_WIDTH = 150
LARGEST_CARD = 76
SMALLEST_CARD = 10
OVERLAPS = (0.72, INDEX_WIDTH)  # The share of a covered card that shows, from the best to the least.
FELT = "#17603a"
PANEL = "#125030"
DARK = "#0c3520"
TEXT = "#ffffff"
FAINT = "#b9d8c5"
TO_MOVE = "#ffd75e"
SEAT_COLOURS = ("#4db5ff", "#ff8f3d", "#f27ad6", "#b5e853", "#b79bff", "#ff5d5d", "#4fe3d0", "#e6d3a3")


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int


class Fan(NamedTuple):
    """Cards that lie together, with the seat that laid each if they are a meld."""

    cards: Sequence[str]
    owners: Sequence[int] = ()


def _places(fans: Sequence[Fan], box: Box, width: int, shown: float) -> list[tuple[int, int]] | None:
    """Where each card goes, line by line, or None if they do not fit. A meld is kept on one line."""
    step = round(width * shown)
    height = round(width * ASPECT) + OWNER_HEIGHT * any(fan.owners for fan in fans)
    places = []
    x = box.left
    y = box.top
    for fan in fans:
        if x > box.left and x + step * (len(fan.cards) - 1) + width > box.right:
            x = box.left
            y = y + height + MARGIN
        for _ in fan.cards:
            if x + width > box.right:
                x = box.left
                y = y + height + MARGIN
            places.append((x, y))
            x += step
        x += width - step + 2 * MARGIN
    return places if y + height <= box.bottom else None


def _largest_fit(fans: Sequence[Fan], box: Box) -> tuple[int, list[tuple[int, int]]]:
    for width in range(LARGEST_CARD, SMALLEST_CARD, -2):
        for shown in OVERLAPS:
            if (places := _places(fans, box, width, shown)) is not None:
                return width, places
    raise AssertionError("Two decks fit in the smallest box.")


class _Canvas:
    def __init__(self, height: int) -> None:
        self.image = Image.new("RGB", (WIDTH, height), FELT)
        self.pen = ImageDraw.Draw(self.image)

    def text(self, x: float, y: float, text: str, ink: str = TEXT, anchor: str = "lm", size: int = 18) -> None:
        self.pen.text((x, y), text, ink, font(size), anchor=anchor)

    def panel(self, box: Box, title: str, note: str = "", ink: str = TEXT, edge: str | None = None) -> Box:
        """Draw a titled panel, and return the room that is left inside it."""
        left = box.left + MARGIN
        top = box.top + MARGIN // 2
        right = box.right - MARGIN
        bottom = box.bottom - 1
        self.pen.rounded_rectangle((left, top, right, bottom - MARGIN // 2), 10, PANEL, edge, 2)
        self.text(left + 1.5 * MARGIN, top + TITLE_HEIGHT / 2, title, ink)
        self.text(right - 1.5 * MARGIN, top + TITLE_HEIGHT / 2, note, FAINT, "rm")
        return Box(left + MARGIN + 4, top + TITLE_HEIGHT, right - MARGIN, bottom - MARGIN)

    def fans(self, fans: Sequence[Fan], box: Box) -> None:
        width, places = _largest_fit(fans, box)
        cards = [(card, fan.owners[i] if fan.owners else None) for fan in fans for i, card in enumerate(fan.cards)]
        for (name, owner), (x, y) in zip(cards, places, strict=True):
            card = card_image(name, width)
            self.image.paste(card, (x, y), card)
            if owner is not None:
                bar = (x, y + card.height + 1, x + width - 1, y + card.height + OWNER_HEIGHT)
                self.pen.rectangle(bar, SEAT_COLOURS[owner], PANEL)


def _seat_rows(players: int) -> tuple[list[list[int]], list[list[int]]]:
    """The rows of seats above and below the table, two to a row. Play goes clockwise from seat 0, bottom left."""
    if players <= 3:
        return [list(range(1, players))], [[0]]
    rows = math.ceil(players / 2)
    left = list(range(rows))[::-1]
    right = list(range(rows, players))
    pairs = [[seat, *right[row : row + 1]] for row, seat in enumerate(left)]
    return pairs[: math.ceil(rows / 2)], pairs[math.ceil(rows / 2) :]


def _status(scene: Scene) -> str:
    view = scene.view
    if scene.match_over:
        return "The match was cut off" if scene.winner is None else f"Seat {scene.winner} wins the match"
    if view["phase"] == "over":
        return f"Round {view['round']} is over"
    owes = ", and owes a meld or lay-off" if view["duty"] else ""
    return f"Round {view['round'] + 1}: seat {view['player']} to {view['phase']}{owes}"


def _draw_seats(canvas: _Canvas, rows: list[list[int]], top: int, scene: Scene) -> int:
    view = scene.view
    marked = scene.winner if view["phase"] == "over" else view["player"]
    for row in rows:
        for column, seat in enumerate(row):
            box = Box(WIDTH * column // len(row), top, WIDTH * (column + 1) // len(row), top + SEAT_HEIGHT)
            title = f"Seat {seat}     score {view['scores'][seat]}"
            note = f"{view['laid'][seat]} points laid     {view['hand_sizes'][seat]} in hand"
            inside = canvas.panel(box, title, note, SEAT_COLOURS[seat], TO_MOVE if seat == marked else None)
            face_up = scene.face_up[seat]
            face_down = [BACK] * (view["hand_sizes"][seat] - len(face_up))
            canvas.fans([Fan(face_up + face_down)], inside)
        top += SEAT_HEIGHT
    return top


def _draw_middle(canvas: _Canvas, top: int, view: dict[str, Any]) -> int:
    melds_top = top + PILE_HEIGHT
    stock = canvas.panel(Box(0, top, STOCK_WIDTH, melds_top), "Stock", str(view["stock_size"]))
    canvas.fans([Fan([BACK] * min(view["stock_size"], 1))], stock)
    pile = canvas.panel(Box(STOCK_WIDTH, top, WIDTH, melds_top), "Pile", "the top card lies last")
    canvas.fans([Fan(view["pile"])], pile)
    note = "the colour under a card is the seat that laid it"
    melds = canvas.panel(Box(0, melds_top, WIDTH, melds_top + MELDS_HEIGHT), "Melds", note)
    canvas.fans([Fan(meld["cards"], meld["owners"]) for meld in view["melds"]], melds)
    return melds_top + MELDS_HEIGHT


def picture(scene: Scene) -> Array:
    """Height × width × 3 bytes."""
    rules = scene.rules
    above, below = _seat_rows(rules.players)
    canvas = _Canvas(HEADER_HEIGHT + PILE_HEIGHT + MELDS_HEIGHT + SEAT_HEIGHT * len(above + below))
    canvas.pen.rectangle((0, 0, WIDTH, HEADER_HEIGHT - MARGIN // 2), DARK)
    canvas.text(2.5 * MARGIN, HEADER_HEIGHT / 2 - 2, _status(scene), TO_MOVE, size=22)
    name = f"{rules.name.title()} rules{' with house rules' if rules.house else ''}, to {rules.target} points"
    canvas.text(WIDTH - 2.5 * MARGIN, HEADER_HEIGHT / 2 - 2, name, FAINT, "rm")
    top = _draw_seats(canvas, above, HEADER_HEIGHT, scene)
    _draw_seats(canvas, below, _draw_middle(canvas, top, scene.view), scene)
    return np.array(canvas.image)


def png(scene: Scene) -> bytes:
    file = io.BytesIO()
    Image.fromarray(picture(scene)).save(file, "PNG")
    return file.getvalue()
