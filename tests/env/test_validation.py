"""Declared settings: what each kind takes, and the error's message and details."""

import json
import math
import pickle
from dataclasses import dataclass, field
from typing import Annotated, Literal

import numpy as np
import pytest
from annotated_types import Interval

from rummy500.env import Rules, RulesError, Rummy500Error
from rummy500.env.support.declarations import Declaration, declarations
from rummy500.env.support.validation import checked, typed_value, validated


@dataclass(frozen=True)
class Part:
    size: int


@dataclass(frozen=True, kw_only=True)
class Settings:
    width: Annotated[int, Interval(ge=1, le=1024), "Of a layer."] = 64
    clip: Annotated[float, Interval(ge=0, le=1e6)] = 0.2
    shift: float = 0.0
    belief: bool = False
    learner: Literal["ppo", "dmc"] = "ppo"
    init: str | None = None
    parts: list[Part] = field(default_factory=list)


def test_values_come_back_in_their_plain_form():
    values = {"width": np.int8(3), "clip": 1, "belief": np.True_, "learner": " DMC", "parts": ({"size": 2},)}
    settings = validated(Settings, values)
    assert settings == Settings(width=3, clip=1.0, belief=True, learner="dmc", parts=[Part(2)])
    assert [type(value) for value in (settings.width, settings.clip, settings.belief)] == [int, float, bool]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"width": 0}, "width must be a whole number from 1 to 1024, not 0."),
        ({"width": True}, "width must be a whole number from 1 to 1024, not True."),
        ({"width": 2.0}, "width must be a whole number from 1 to 1024, not 2.0."),
        ({"clip": "1"}, "clip must be a number from 0 to 1e+06, not '1'."),
        ({"clip": True}, "clip must be a number from 0 to 1e+06, not True."),
        ({"shift": math.nan}, "shift must be a number, not nan."),
        ({"belief": 1}, "belief must be true or false, not 1."),
        ({"learner": "pop"}, "Unknown learner 'pop'. Did you mean 'ppo'? Choose from: ppo, dmc."),
        ({"init": b"x"}, "init must be text, not b'x'."),
        ({"parts": 3}, "parts must be a list, not 3."),
        ({"parts": [{}]}, "parts[0].size is missing. Add it."),
        ({"parts": [{"sise": 1}]}, "Unknown setting 'sise'. Did you mean 'size'? Choose from: size."),
        ([], "The settings must be a table of fields, not []."),
    ],
)
def test_a_fault_names_the_field_what_is_valid_and_what_was_given(values, message):
    with pytest.raises(Rummy500Error) as caught:
        validated(Settings, values)
    assert str(caught.value) == message
    assert json.loads(json.dumps(caught.value.details))["fault"]


def test_an_error_carries_its_details_also_between_processes():
    with pytest.raises(RulesError) as caught:
        Rules.preset(jokers=9)
    expected = {"fault": "whole_number", "field": "jokers", "given": "9", "low": 0, "high": 4}
    assert pickle.loads(pickle.dumps(caught.value)).details == expected


def test_a_class_s_own_check_keeps_its_error():
    with pytest.raises(RulesError, match=r"^8 hands of 7 leave no stock"):
        validated(Rules, {"players": 8})


def test_one_value_is_checked_under_its_name():
    with pytest.raises(Rummy500Error, match=r"^seats\[1\] must be true or false"):
        checked("seats", list[bool], [True, 0])


def test_a_declaration_is_read_back():
    found = declarations(Settings)
    assert found["width"] == Declaration(
        name="width", kind="whole_number", low=1, high=1024, default=64, meaning="Of a layer."
    )
    assert found["learner"].choices == ("ppo", "dmc")


def test_typed_text_becomes_a_number_a_switch_or_a_word():
    assert [repr(typed_value(text)) for text in ("1", "Yes", " off", "deep")] == ["1", "True", "False", "'deep'"]
