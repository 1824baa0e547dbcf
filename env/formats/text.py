"""The table as plain text."""

from typing import Any


def _meld_text(meld: dict[str, Any]) -> str:
    return f"{' '.join(meld['cards'])}  (laid by {' '.join(map(str, meld['owners']))})"


def view_text(view: dict[str, Any], hands: list[list[str]] | None = None) -> str:
    """The text for `View.to_dict()`. With `hands`, every seat's cards are shown."""
    over = view["phase"] == "over"
    owes = ", and owes a meld or lay-off" if view["duty"] else ""
    turn = f"seat {view['player']} to {view['phase']}{owes}"
    lines = [f"After round {view['round']}" if over else f"Round {view['round'] + 1}: {turn}"]
    for seat, size in enumerate(view["hand_sizes"]):
        seen = hands[seat] if hands else view["hand"] if seat == view["seat"] else view["known"][seat]
        marker = ">" if seat == view["player"] and not over else " "
        cards = " ".join(seen + ["??"] * (size - len(seen)))
        lines.append(f"{marker} seat {seat}  score {view['scores'][seat]:4}  laid {view['laid'][seat]:3}  {cards}")
    lines.append(f"  stock   {view['stock_size']} cards")
    lines.append(f"  pile    {' '.join(view['pile']) or 'empty'}")
    lines += [f"  meld {index:<2} {_meld_text(meld)}" for index, meld in enumerate(view["melds"])]
    return "\n".join(line.rstrip() for line in lines)
