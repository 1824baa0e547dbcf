"""What a person can do at the table. The browser and the terminal both go through here."""

from collections.abc import Iterator, Sequence

from rummy500.agents.adapter import Adapter
from rummy500.env import Game, IllegalActionError, MatchRecord, Rules, Rummy500Error, View
from rummy500.env.intents.search import Intent, Move, Way, ways
from rummy500.play.errors import TableError
from rummy500.play.match.judging import verdict
from rummy500.play.match.match import Match
from rummy500.play.match.opponents import DEFAULT_LEVEL, JUDGE, Opponents, shown_label
from rummy500.play.match.review import Review, game_before
from rummy500.play.match.scenes import PERSON, Json
from rummy500.play.match.store import Store, stale
from rummy500.play.match.tips import tip
from rummy500.play.match.turns import Turn
from rummy500.play.match.warm_up import WarmUp


class MatchService:
    """Each change is saved before it returns. If saving fails, load the match again."""

    def __init__(self, store: Store, opponents: Opponents) -> None:
        self.store = store
        self.opponents = opponents
        self.warm_up = WarmUp(opponents)

    def start_compiling(self) -> None:
        """In the background, with the opponent that the person is likely to meet first."""
        met_last = next((line["opponent"] for line in self.store.recent(1)), DEFAULT_LEVEL)
        self.warm_up.start(self.opponents.chosen or met_last)

    def start(self, rules: Rules, opponent: str, position: Json | None = None) -> Match:
        Adapter(self.opponents.agent(opponent)).check_rules(rules)
        match = Match(rules, opponent, seed=None, position=position)
        self.store.add(match)
        return match

    def practise(self, game: Game, opponent: str) -> Match:
        """Play on from a game in which the person is to move."""
        return self.start(game.rules, opponent, _persons_game(game).position())

    def retry(self, record: MatchRecord, moves_made: int) -> Match:
        """Practice from a move of a record, against its opponent if that is on offer."""
        name = shown_label(record.names[PERSON + 1])
        opponent = name if self.opponents.can_seat(name) else self.opponents.label_of(name) or JUDGE
        return self.practise(game_before(record, moves_made), opponent)

    def review(self, record: MatchRecord, match_id: int | None = None) -> Iterator[Json]:
        """A review's reports. That of a saved match counts towards the person's error rate."""
        reports = Review(record).reports(self.opponents.agent(JUDGE))
        return (self._with_error_rates(report, match_id) if "seats" in report else report for report in reports)

    def _with_error_rates(self, findings: Json, match_id: int | None) -> Json:
        if match_id is None:
            return findings | {"error_rates": []}
        own = findings["seats"][PERSON]
        try:
            self.store.save_review(match_id, own["turns"], own["errors"])
            return findings | {"error_rates": self.store.error_rates()}
        except TableError:  # The review is still worth showing, and the next one counts it.
            return findings | {"error_rates": []}

    def load(self, match_id: int, revision: int) -> Match:
        """The match, if it is still as the caller last saw it."""
        match = self.store.load(match_id)
        if match.revision != revision:
            raise stale()
        return match

    def play(self, match: Match, intent: Intent) -> list[Way]:
        """Carry out the intent. If it could go several ways, change nothing and return them."""
        found = ways(_persons_game(match.game), intent)
        if len(found) > 1:
            return found
        match.play(found[0].moves)
        self.store.update(match)
        return []

    def play_turn(self, match: Match, moves: Sequence[Move]) -> None:
        """Play the rest of the person's turn, as a tip gave it."""
        for gesture in Turn(_persons_game(match.game).view(), moves).gestures:
            match.play(gesture)
        self.store.update(match)

    def judge_retry(self, match: Match, played: Sequence[Move], better: Sequence[Move]) -> Json:
        """How the first turn of a practice compares with the two that a review gave for its position."""
        tried = match.first_turn()
        return verdict(self.opponents.agent(JUDGE), tried, Turn(tried.start, played), Turn(tried.start, better))

    def undo(self, match: Match) -> None:
        match.undo()
        self.store.update(match)

    def advance(self, match: Match) -> None:
        """Let the computer whose turn it is make one move."""
        if match.persons_turn or match.game.over:
            raise TableError("no_computer", "No computer is to move.")
        agent = Adapter(self.opponents.agent(match.opponent), match.opponent)
        try:
            with self.opponents.turn_of(match.opponent):
                action = agent.act(match.game.view(), match.id)
        except Rummy500Error as error:
            raise TableError("agent_failed", str(error)) from None
        try:
            match.play([Move(action)])
        except IllegalActionError:  # Its message could name a card in the computer's hand.
            message = f"The agent {match.opponent} chose an illegal move. It must pick from view.legal_actions()."
            raise TableError("agent_failed", message) from None
        self.store.update(match)

    def tip(self, match: Match, adviser: str) -> Json:
        return tip(_persons_game(match.game), adviser, self.opponents)

    def advise(self, view: View, adviser: str) -> Json:
        """A tip on a position that the person has entered."""
        return tip(_persons_game(view.sample()), adviser, self.opponents)


def _persons_game(game: Game) -> Game:
    if game.over:
        raise TableError("match_over", "The match is over.")
    if game.current_player != PERSON:
        raise TableError("not_your_turn", "It is not your turn.")
    return game
