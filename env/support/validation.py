"""Checks settings with pydantic, and reports the first fault as one short error of ours.

Declare settings on a plain dataclass. That takes nothing from this package, so the module stays quick to import:

    from annotated_types import Interval

    @dataclass(frozen=True, kw_only=True)
    class Settings:
        width: Annotated[int, Interval(ge=1, le=1024), "What it means."] = 64  # NumPy's too, but no bool or float.
        clip: Annotated[float, Interval(ge=0, le=10)] = 0.2  # Also a whole number, but never NaN or infinity.
        belief: bool = False  # Only true or false.
        learner: Literal["ppo", "dmc"] = "ppo"  # Declared in lower case, given in any.
        init: str = ""

    settings = validated(Settings, {"width": 128})

These may be nested in lists, tuples, dicts, `| None` and other dataclasses. `declarations` reads them back,
and `cli.options.settings_options` makes flags of them.
"""

import dataclasses
import functools
from collections.abc import Hashable, Mapping
from types import UnionType
from typing import Annotated, Any, NoReturn, TypeVar, Union, cast, get_args, get_origin, get_type_hints

import pydantic
from pydantic_core import ErrorDetails, PydanticCustomError

from rummy500.env.errors import Rummy500Error, as_whole_number, plain, shown, unknown_name, wrong_value
from rummy500.env.support.declarations import Declaration, declaration

T = TypeVar("T")

_SWITCH_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_CONTAINER_FAULTS = {"list_type": "list", "tuple_type": "list", "dict_type": "table"}


def validated(kind: type[T], values: Any, error: type[Rummy500Error] = Rummy500Error, *, what: str = "setting") -> T:
    """A `kind` made from `values`. `what` is the word for one of its keys, as in "Unknown setting"."""
    return _run(_adapter(cast(Hashable, kind)), values, error, what)


def checked(name: str, annotation: Any, value: Any, error: type[Rummy500Error] = Rummy500Error) -> Any:
    """One value, checked against its declaration and called `name` in the error."""
    return _run(_adapter(annotation), value, error, "key", name)


def check_fields(instance: Any, error: type[Rummy500Error] = Rummy500Error) -> None:
    """For a dataclass's `__post_init__`: checks every field, and stores it in its plain form."""
    values = {field.name: getattr(instance, field.name) for field in dataclasses.fields(instance)}
    for name, value in _run(_fields_adapter(instance.__class__), values, error, "setting").items():
        object.__setattr__(instance, name, value)


def typed_value(text: str) -> bool | int | str:
    """What the text after FIELD= stands for, in a flag or a record."""
    try:
        return int(text)
    except ValueError:
        return _SWITCH_WORDS.get(text.strip().lower(), text.strip())


@functools.cache
def _adapter(annotation: Any) -> pydantic.TypeAdapter[Any]:
    return pydantic.TypeAdapter(_strict(annotation))


@functools.cache
def _fields_adapter(kind: type) -> pydantic.TypeAdapter[Any]:
    return pydantic.TypeAdapter(_strict_fields(kind))


def _strict(annotation: Any) -> Any:
    """The annotation with our checks on every part of it."""
    declared = declaration(annotation)
    if declared.kind != "other":
        return _strict_value(annotation, declared)
    if isinstance(annotation, type) and dataclasses.is_dataclass(annotation):
        return Annotated[_strict_fields(annotation), pydantic.AfterValidator(lambda values: annotation(**values))]
    origin = get_origin(annotation)
    parts = get_args(annotation)
    if origin is Annotated:
        return Annotated[(_strict(parts[0]), *parts[1:])]
    if origin is UnionType:
        origin = Union
    return annotation if origin is None else origin[tuple(map(_strict, parts))]


def _strict_value(annotation: Any, declared: Declaration) -> Any:
    def check(value: Any, handler: pydantic.ValidatorFunctionWrapHandler) -> Any:
        try:
            return handler(_plain(value, declared))
        except pydantic.ValidationError:
            _fail("value", declared=declared)

    if declared.kind == "number":
        annotation = Annotated[annotation, pydantic.AllowInfNan(False)]
    if declared.kind != "choice":
        annotation = Annotated[annotation, pydantic.Strict()]
    return Annotated[annotation, pydantic.WrapValidator(check)]


def _plain(value: Any, declared: Declaration) -> Any:
    """Python's own form of a NumPy value, of any library's integer, or of a choice."""
    if declared.kind == "whole_number":
        return as_whole_number(value)
    value = plain(value)
    return value.strip().lower() if declared.choices and isinstance(value, str) else value


def _strict_fields(kind: type) -> Any:
    """A dataclass's fields as a dict of those that were given."""
    annotations = get_type_hints(kind, include_extras=True)
    fields: dict[str, Any] = {}
    for field in dataclasses.fields(kind):
        required = field.default is field.default_factory is dataclasses.MISSING
        fields[field.name] = (_strict(annotations[field.name]), ... if required else None)

    def known_keys(values: Any) -> dict[str, Any]:
        if not isinstance(values, Mapping):
            _fail("dict_type")
        for key in values:
            if key not in fields:
                _fail("key", key=key, keys=tuple(fields))
        return dict(values)

    def given(model: pydantic.BaseModel) -> dict[str, Any]:
        return {name: getattr(model, name) for name in model.model_fields_set}

    model = pydantic.create_model(kind.__name__, **fields)
    return Annotated[model, pydantic.BeforeValidator(known_keys), pydantic.AfterValidator(given)]


def _fail(fault: str, **context: Any) -> NoReturn:
    raise PydanticCustomError(fault, "", context)


def _run(adapter: pydantic.TypeAdapter[Any], values: Any, error: type[Rummy500Error], what: str, name: str = "") -> Any:
    try:
        return adapter.validate_python(values)
    except pydantic.ValidationError as failure:
        raise _explained(failure.errors()[0], error, what, name) from None


def _explained(fault: ErrorDetails, error: type[Rummy500Error], what: str, name: str) -> Rummy500Error:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault["loc"])
    field = (name + "".join(steps)).removeprefix(".") or f"The {what}s"
    context = fault.get("ctx", {})
    given = fault["input"]
    if isinstance(context.get("error"), Rummy500Error):  # From a dataclass's own `__post_init__`.
        return context["error"]
    if fault["type"] == "key":
        return unknown_name(what, context["key"], context["keys"], error, fault="unknown_key")
    if fault["type"] == "missing":
        return error(f"{field} is missing. Add it.", fault="missing", field=field)
    if fault["type"] in _CONTAINER_FAULTS:
        return wrong_value(field, given, _CONTAINER_FAULTS[fault["type"]], error)
    if fault["type"] != "value":
        return error(f"{field} cannot be {shown(given)}. {fault['msg']}.", fault="other", field=field)
    declared = context["declared"]
    if declared.choices:
        return unknown_name(field, given, declared.choices, error)
    return wrong_value(field, given, declared.kind, error, declared.low, declared.high)
