"""Between a `View` and the engine's records, for our batches and compiled agents."""

from rummy500.env.engine.state import Array
from rummy500.env.game import View
from rummy500.env.game_arrays import seat_view
from rummy500.env.history import History, PackedHistory, packed_history
from rummy500.env.rules import Rules


def view_of(rules: Rules, games: Array, index: int, seat: int, history: History | PackedHistory | None = None) -> View:
    """A seat's view of one game in an array. The caller checks the index and the seat."""
    return view_from_records(rules, seat_view(games, index, seat), history)


def view_from_records(rules: Rules, records: Array, history: History | PackedHistory | None) -> View:
    """The view in an array of one record, which it takes over. Without `history`, asking for it raises."""
    return View._of(rules, records, packed_history(history))


def view_records(view: View) -> Array:
    """The view's array of one record, for our compiled agents."""
    return view._records


def view_history(view: View) -> PackedHistory:
    """The view's moves as a log holds them."""
    return view._history if view._history is not None else packed_history(view.history) or b""
