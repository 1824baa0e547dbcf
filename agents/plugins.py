"""A user's classes, named as `module:Class` or `module:Class(depth=3)`. Only what the user names is ever imported."""

import ast
import contextlib
import importlib
import inspect
import re
import shlex
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from rummy500.env.errors import Rummy500Error, shown

MAX_NAME_LENGTH = 2000
_CLASS = re.compile(r"(?P<module>[^\W\d][\w.]*):(?P<name>[^\W\d]\w*)\s*(?P<arguments>\(.*\))?", re.DOTALL)
_OUR_FOLDERS = [Path(__file__).parents[1] / package for package in ("env", "agents", "eval", "train")]


def class_name(text: str) -> str | None:
    """`Class`, if the text has the form of a class's name."""
    found = _CLASS.fullmatch(text.strip())
    return found["name"] if found else None


def name_of_class(kind: Any) -> str:
    """How a class that was given as an object is written in files."""
    kind = getattr(kind, "func", kind)  # Of a functools.partial.
    kind = kind if hasattr(kind, "__qualname__") else type(kind)
    return f"{kind.__module__}:{kind.__name__.strip('<>')}"


def shown_class(name: str) -> str:
    """A class's name from a file, fit to be shown and then typed in a shell."""
    printable = "".join(filter(str.isprintable, name[:MAX_NAME_LENGTH]))
    return shlex.quote(printable)


def split_names(text: str, separator: str) -> list[str]:
    """Split a list of names, but not within a class's arguments."""
    parts = [""]
    depth = 0
    for character in text:
        depth = max(depth + (character == "(") - (character == ")"), 0)
        if character == separator and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts]


class Plugin(NamedTuple):
    """A user's class, or other function that makes an object, with the arguments that the user gave it."""

    name: str
    factory: Callable[..., Any]
    arguments: str = "()"  # As typed. They are read anew for each object, since a class may change a list in them.
    keywords: Mapping[str, Any] = {}  # More of them, given in Python.

    @staticmethod
    def of(source: object, role: str) -> "Plugin":
        """From a name, which is imported, or from the class itself. `role` is what messages call it."""
        if isinstance(source, Plugin):
            return source
        if callable(source) and not hasattr(type(source), "state_dict"):
            return Plugin(name_of_class(source), source)
        found = _CLASS.fullmatch(source.strip()) if isinstance(source, str) else None
        if found is None:
            raise Rummy500Error(f"The {role} {shown(source)} is not a class. Give the class, or module:Class.")
        arguments = found["arguments"] or "()"
        _arguments(found[0], arguments)  # Bad ones are refused before the module's code runs.
        return Plugin(found[0], _imported(found["module"], found["name"], role), arguments)

    def takes(self, parameter: str) -> bool:
        try:
            return parameter in inspect.signature(self.factory).parameters
        except ValueError:  # Some built-in types have no signature.
            return False

    def call(self, *first: Any, **defaults: Any) -> Any:
        positional, typed = _arguments(self.name, self.arguments)
        return self.factory(*first, *positional, **{**defaults, **typed, **self.keywords})

    def make(self, role: str, *first: Any, **offered: Any) -> Any:
        """Call the class with `first`, the user's arguments, and those of `offered` that it asks for by name."""
        asked_for = {key: value for key, value in offered.items() if self.takes(key)}
        try:
            return self.call(*first, **asked_for)
        except Exception as error:
            example = f"{self.name.partition('(')[0]}(depth=3)"
            raise Rummy500Error(
                f"Cannot load the {role} {self.name}: {described(error)}. Check its arguments, given like {example}."
            ) from error


def _arguments(name: str, text: str) -> tuple[tuple[Any, ...], dict[str, Any]]:
    try:
        call = ast.parse(f"f{text}", mode="eval").body if len(text) <= MAX_NAME_LENGTH else None
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and all(word.arg for word in call.keywords):
            keywords = {str(word.arg): ast.literal_eval(word.value) for word in call.keywords}
            return tuple(map(ast.literal_eval, call.args)), keywords
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        pass
    raise Rummy500Error(
        f"Cannot read the arguments of {shown(name)}. Write plain Python values, like Bot(depth=3, style='bold')."
    )


def _imported(module: str, name: str, role: str) -> Any:
    """The module may lie in the current folder."""
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        return getattr(importlib.import_module(module), name)
    except (Exception, SystemExit) as error:
        raise Rummy500Error(
            f"Cannot load the {role} {module}:{name}: {type(error).__name__}: {error}. "
            "The module must be installed or in this folder."
        ) from error


def described(error: BaseException) -> str:
    """The error, with its innermost line that is neither ours nor an installed library's."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not any(Path(frame.filename).is_relative_to(f) for f in _OUR_FOLDERS)]
    theirs = [frame for frame in theirs if "-packages" not in frame.filename and "contextlib" not in frame.filename]
    place = f" ({theirs[-1].filename}, line {theirs[-1].lineno})" if theirs else ""
    return f"{type(error).__name__}: {error}".removesuffix(": ").removesuffix(".") + place


@contextlib.contextmanager
def blamed_on(culprit: str) -> Iterator[None]:
    """An exception inside becomes a short error that names the user's class."""
    try:
        yield
    except (Rummy500Error, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        raise Rummy500Error(f"The {culprit} raised {described(error)}.") from error
