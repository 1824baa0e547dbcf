"""Imports point one way, and only the learners import torch."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = ["env", "agents", "eval", "train", "play", "cli"]


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import, which the compile cache would not follow"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_folder_imports_only_those_before_it(layer):
    found = [(path, name.split(".")) for path in (ROOT / layer).rglob("*.py") for name in imports_of(path)]
    assert found
    for path, (top, *rest) in found:
        assert top != "rummy500" or LAYERS.index(rest[0]) <= LAYERS.index(layer), f"{path} imports {rest[0]}"
        assert top != "torch" or (layer == "train" and "gym" not in path.parts) or path.stem == "torch_policy", (
            f"{path} imports torch"
        )
