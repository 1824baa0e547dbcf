"""Pictures of single cards. The suits are drawn as shapes, so that no font but Pillow's own is needed."""

import functools
import math
from collections.abc import Iterable
from typing import TypeAlias

from PIL import Image, ImageDraw, ImageFont

Point: TypeAlias = tuple[float, float]

BACK = "back"
ASPECT = 1.4
INDEX_WIDTH = 0.3  # The share of a card's width that must show for it to be read.

_WIDTH = 300
_HEIGHT = 420  # Cards are drawn this large and then shrunk, which smooths their edges.
_MIDDLE_X = _WIDTH / 2
_MIDDLE_Y = _HEIGHT / 2
_INDEX_X = 46
_PANEL = (92, 56, _WIDTH - 92, _HEIGHT - 56)
_RED = "#c8202f"
_BLACK = "#1b1b22"
_GOLD = "#d9a521"
_PURPLE = "#6b2fa0"
_BLUE = "#27488f"
_PAPER = "#ffffff"
_CREAM = "#fff1c4"
_EDGE = "#6f737a"

# Pips as (column, row), both from -1 to 1.
_CORNERS = [(x, y) for x in (-1, 1) for y in (-1, 1)]
_SIX = [*_CORNERS, (-1, 0), (1, 0)]
_EIGHT = [(x, y) for x in (-1, 1) for y in (-1, -1 / 3, 1 / 3, 1)]
_PIPS: dict[str, list[Point]] = {
    "2": [(0, -1), (0, 1)],
    "3": [(0, -1), (0, 0), (0, 1)],
    "4": [*_CORNERS],
    "5": [*_CORNERS, (0, 0)],
    "6": [*_SIX],
    "7": [*_SIX, (0, -0.5)],
    "8": [*_SIX, (0, -0.5), (0, 0.5)],
    "9": [*_EIGHT, (0, 0)],
    "T": [*_EIGHT, (0, -2 / 3), (0, 2 / 3)],
}
_HATS: dict[str, list[Point]] = {
    "J": [(-0.8, 0.6), (-0.9, -0.1), (-0.3, -0.5), (0.5, -0.4), (1, -0.9), (0.8, 0.6)],
    "Q": [(-0.7, 0.6), (-1, -0.4), (-0.6, 0), (-0.5, -0.7), (-0.2, -0.1), (0, -0.9)],
    "K": [(-0.8, 0.6), (-1, -0.7), (-0.45, -0.1), (0, -1)],
}


def _curve(points: int = 48) -> list[float]:
    return [math.tau * step / points for step in range(points)]


def _circle(x: float, y: float, radius: float) -> list[Point]:
    return [(x + radius * math.cos(t), y + radius * math.sin(t)) for t in _curve()]


def _heart_point(t: float) -> Point:
    height = 13 * math.cos(t) - 5 * math.cos(2 * t) - 2 * math.cos(3 * t) - math.cos(4 * t)
    return 0.92 * math.sin(t) ** 3, -(height + 2.5) / 15


_HEART = [_heart_point(t) for t in _curve()]
_STEM = [(0, -0.2), (0.12, 0.6), (0.38, 1), (-0.38, 1), (-0.12, 0.6)]
_STAR = [
    (math.sin(t) * (0.42 if i % 2 else 1), -math.cos(t) * (0.42 if i % 2 else 1)) for i, t in enumerate(_curve(10))
]
_SHAPES: dict[str, list[list[Point]]] = {
    "C": [_circle(0, -0.52, 0.44), _circle(-0.5, 0.17, 0.44), _circle(0.5, 0.17, 0.44), _circle(0, 0, 0.25), _STEM],
    "D": [[(0, -1), (0.76, 0), (0, 1), (-0.76, 0)]],
    "H": [_HEART],
    "S": [[(x * 0.95, -0.85 * y - 0.18) for x, y in _HEART], _STEM],
    "*": [_STAR],
}


@functools.cache
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def _stamp(pen: ImageDraw.ImageDraw, shapes: Iterable[list[Point]], at: Point, size: float, ink: str) -> None:
    """A negative size turns the shapes upside down."""
    for shape in shapes:
        pen.polygon([(at[0] + size * x, at[1] + size * y) for x, y in shape], fill=ink)


def _ink(suit: str) -> str:
    return _RED if suit in "DH" else _BLACK


def _letters(pen: ImageDraw.ImageDraw, text: str, at: Point, size: int, ink: str) -> None:
    pen.text(at, text, ink, font(size), anchor="mm", stroke_width=size // 36)


def _index(name: str) -> Image.Image:
    """The corner of a card. A joker that stands for a card has that card's corner, and a star below."""
    layer = Image.new("RGBA", (_WIDTH, _HEIGHT))
    pen = ImageDraw.Draw(layer)
    if name == "*":
        _stamp(pen, _SHAPES["*"], (_INDEX_X, 56), 36, _PURPLE)
        return layer
    rank = name[-2]
    suit = name[-1]
    text, size = ("10", 70) if rank == "T" else (rank, 88)
    _letters(pen, text, (_INDEX_X, 54), size, _ink(suit))
    _stamp(pen, _SHAPES[suit], (_INDEX_X, 134), 31, _ink(suit))
    if name.startswith("*"):
        _stamp(pen, _SHAPES["*"], (_INDEX_X, 212), 34, _PURPLE)
    return layer


def _court(pen: ImageDraw.ImageDraw, rank: str, suit: str) -> None:
    hat = _HATS[rank] if rank == "J" else _HATS[rank] + [(-x, y) for x, y in reversed(_HATS[rank])]
    pen.rounded_rectangle(_PANEL, 10, "#e9eefb", _BLUE, 4)
    _stamp(pen, [hat], (_MIDDLE_X, 124), 44, _GOLD)
    _letters(pen, rank, (_MIDDLE_X, _MIDDLE_Y), 100, _ink(suit))
    _stamp(pen, _SHAPES[suit], (_MIDDLE_X, 308), 36, _ink(suit))


def _face(pen: ImageDraw.ImageDraw, name: str) -> None:
    if name.startswith("*"):
        for place, letter in enumerate("JOKER"):
            _letters(pen, letter, (_MIDDLE_X, _MIDDLE_Y + 68 * (place - 2)), 72, _PURPLE)
        return
    rank = name[0]
    suit = name[1]
    if rank == "A":
        _stamp(pen, _SHAPES[suit], (_MIDDLE_X, _MIDDLE_Y), 62, _ink(suit))
    elif rank in _HATS:
        _court(pen, rank, suit)
    for x, y in _PIPS.get(rank, []):
        _stamp(pen, _SHAPES[suit], (_MIDDLE_X + 35 * x, _MIDDLE_Y + 132 * y), -26 if y > 0 else 26, _ink(suit))


def _back(pen: ImageDraw.ImageDraw) -> None:
    pen.rounded_rectangle((20, 20, _WIDTH - 20, _HEIGHT - 20), 14, _BLUE)
    for x in range(-2, 3):
        for y in range(-3, 4):
            _stamp(pen, _SHAPES["D"], (_MIDDLE_X + 46 * x, _MIDDLE_Y + 50 * y), 22, "#5f80c8")


@functools.lru_cache(maxsize=1024)
def card_image(name: str, width: int) -> Image.Image:
    """A card such as `7H`, `*`, `*9H` or BACK, with clear corners. Do not draw on it: it is shared."""
    card = Image.new("RGBA", (_WIDTH, _HEIGHT))
    pen = ImageDraw.Draw(card)
    pen.rounded_rectangle((0, 0, _WIDTH - 1, _HEIGHT - 1), 26, _CREAM if name.startswith("*") else _PAPER, _EDGE, 4)
    if name == BACK:
        _back(pen)
    else:
        _face(pen, name)
        index = _index(name)
        card.alpha_composite(index)
        card.alpha_composite(index.rotate(180))
    return card.resize((width, round(width * ASPECT)), Image.Resampling.LANCZOS)
