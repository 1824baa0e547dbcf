"""The two sides of an evaluation: how each kind of agent is loaded and asked for its moves."""

import os
import threading
import time
import traceback
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any

import numpy as np

from rummy500.agents.interface import Agent, CompiledAgent, answers_of, is_agent
from rummy500.agents.names import agent_name, load_agent
from rummy500.env.batch import mover_views
from rummy500.env.engine.state import Array
from rummy500.env.errors import IllegalActionError, Rummy500Error, shown
from rummy500.env.files import StrPath
from rummy500.env.refusals import checked_action
from rummy500.env.rules import Rules
from rummy500.env.view import View, view_of

AgentLike = Agent | StrPath
# A call cannot be interrupted. Calls grow slowly, since a few forced moves make even search look quick.
_CALL_SECONDS = 0.25
_LARGEST_CALL = 256
_CALL_GROWTH = 1.2


class Fault(Exception):
    """An agent failed in the match at this row."""

    def __init__(self, row: int, what: str) -> None:
        super().__init__(what)
        self.row = row


class Pace:
    """How many items fit into a given time. It drops at once and rises by steps. Results never depend on it."""

    def __init__(self, seconds: float, most: int, growth: float) -> None:
        self._fitting = 1.0
        self._seconds = seconds
        self._most = most
        self._growth = growth

    @property
    def size(self) -> int:
        return max(int(self._fitting), 1)

    def note(self, items: int, seconds: float) -> None:
        self._fitting = min(items * self._seconds / max(seconds, 1e-9), self._growth * self._fitting, self._most)


def name_of(agent: AgentLike) -> str:
    if isinstance(agent, str | os.PathLike):
        return agent_name(agent)
    if not is_agent(agent):
        raise Rummy500Error(f"{shown(agent)} is not an agent. Give a name, or an object with a method act(view).")
    name = getattr(agent, "name", None)
    return name if isinstance(name, str) and name.strip() else type(agent).__name__


class Side:
    """An agent under its name. Making one checks that it loads and plays these rules."""

    def __init__(self, source: AgentLike, rules: Rules, seed: int, name: str | None = None) -> None:
        own_name = name_of(source)
        self.name = own_name if name is None else name
        self._source = source
        self._rules = rules
        self._seed = seed
        self._used = False
        self._pace = Pace(_CALL_SECONDS, _LARGEST_CALL, _CALL_GROWTH)
        self.agent: Any = load_agent(source, seed) if isinstance(source, str | os.PathLike) else source
        self.compiled = isinstance(self.agent, CompiledAgent)
        self.batched = self.compiled or hasattr(self.agent, "act_batch")
        if isinstance(self.agent, CompiledAgent):
            self.agent._check_rules(rules)

    def start_afresh(self) -> None:
        """A user's class is made anew for each pairing, so that no result depends on those before it."""
        if self._used and not self.compiled and isinstance(self._source, str | os.PathLike):
            self.agent = load_agent(self._source, self._seed)
        self._used = True

    def choose(self, games: Array, rows: Array, streams: Array, stop: threading.Event) -> Array:
        """An action id for each of these matches. It may be illegal."""
        if self.compiled:
            return self._choose_compiled(games, rows, streams, stop)
        seats = games["table"]["player"][rows].tolist()
        views = [view_of(self._rules, games, row, seat) for row, seat in zip(rows.tolist(), seats, strict=True)]
        return np.array(self._ask(views, rows), np.int64)

    def _choose_compiled(self, games: Array, rows: Array, streams: Array, stop: threading.Event) -> Array:
        actions = np.empty(len(rows), np.int64)
        done = 0
        while done < len(rows):
            if stop.is_set():
                raise CancelledError
            part = rows[done : done + self._pace.size]
            began = time.perf_counter()
            movers = part, games["table"]["player"][part]
            theirs = streams[movers]
            actions[done : done + len(part)] = self.agent._choose(mover_views(games, part), theirs)
            streams[movers] = theirs
            self._pace.note(len(part), time.perf_counter() - began)
            done += len(part)
        return actions

    def _ask(self, views: list[View], rows: Array) -> list[int]:
        try:
            answers = answers_of(self.agent, views)
        except (Exception, SystemExit) as error:
            raise self._blame(error, views, rows) from error
        if len(answers) != len(views):
            raise Fault(rows[0], f"returned {len(answers)} actions for {len(views)} views. Return one for each.")
        return [_action(answer, row) for answer, row in zip(answers, rows, strict=True)]

    def _blame(self, error: BaseException, views: list[View], rows: Array) -> Fault:
        """After a batch has failed, find a view that fails alone."""
        if len(views) == 1:
            return Fault(rows[0], f"raised {_described(error)}.")
        for view, row in zip(views, rows, strict=True):
            try:
                self.agent.act_batch([view])
            except (Exception, SystemExit) as alone:
                return Fault(row, f"raised {_described(alone)}.")
        return Fault(rows[0], f"raised {_described(error)} for a batch of {len(views)}, but for none of them alone.")


def _action(answer: object, row: int) -> int:
    try:
        return checked_action(answer)
    except IllegalActionError as error:
        raise Fault(row, f"gave no action. {error} Return one of view.legal_actions().") from None


def _described(error: BaseException) -> str:
    """The error, with the innermost line outside this package."""
    ours = Path(__file__).parents[2]
    folders = [ours / package for package in ("env", "agents", "eval")]
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not any(Path(frame.filename).is_relative_to(f) for f in folders)]
    place = f" ({theirs[-1].filename}, line {theirs[-1].lineno})" if theirs else ""
    return f"{type(error).__name__}: {error}".removesuffix(": ").removesuffix(".") + place
