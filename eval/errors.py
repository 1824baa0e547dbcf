"""How an evaluation ends early. Both ways keep the results so far."""

from typing import TYPE_CHECKING, Any

from rummy500.env.errors import Rummy500Error

if TYPE_CHECKING:
    from rummy500.eval.result import Result


class EvaluationError(Rummy500Error):
    """An agent raised or played illegally, or a record could not be written. `results` has what was finished.

    For an agent's fault, `Game.from_position(rules, error.position, error.seed).view()` is what it was shown.
    """

    def __init__(self, message: str, seed: int | None = None, position: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.seed = seed
        self.position = position
        self.results: list[Result] = []


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during an evaluation. `results` has what was finished."""

    def __init__(self, results: "list[Result]") -> None:
        super().__init__()
        self.results = results

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.results,), self.__dict__  # By default, pickle would leave out the argument.
