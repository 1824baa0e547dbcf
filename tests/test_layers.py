"""Imports point one way and make no circle, private names stay in their package, and few modules import torch."""

import ast
import graphlib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = ["env", "agents", "eval", "train", "play", "cli"]
# The parts of a folder likewise import only those before them.
PARTS = {
    "agents": ["hands", "nets", "features", "baselines", "trained"],
    "eval": ["stats", "arena", "matches", "review", "reports", "bench"],
    "train": ["gym", "collect", "learn", "run"],
    "play": ["match", "web", "terminal"],
}
TREES = {
    ".".join(("rummy500", *path.relative_to(ROOT).with_suffix("").parts)): ast.parse(path.read_text(encoding="utf-8"))
    for layer in LAYERS
    for path in (ROOT / layer).rglob("*.py")
    if "node_modules" not in path.parts
}
NAMED_TUPLE_METHODS = {"_replace", "_fields", "_asdict"}
USES_NUMBAS_INTERNALS = {
    "rummy500.env.compiling.compiler",
    "rummy500.env.compiling.intrinsics",
    "rummy500.env.compiling.tiles",
}


def imports_of(module):
    """Those inside functions and for type checkers too."""
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import, which the compile cache would not follow"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def module_of(name):
    """Our module in which an imported name lies."""
    package = name.rpartition(".")[0]
    return next((each for each in (name, f"{name}.__init__", package, f"{package}.__init__") if each in TREES), None)


def package_of(module):
    return module.rpartition(".")[0]


@pytest.mark.parametrize("layer", LAYERS)
def test_a_folder_imports_only_those_before_it(layer):
    found = [(module.split("."), name.split(".")) for module in TREES for name in imports_of(module)]
    found = [(module, name) for module, name in found if module[1] == layer]
    parts = PARTS.get(layer, [])
    assert found
    for module, name in found:
        if name[0] == "rummy500":
            assert LAYERS.index(name[1]) <= LAYERS.index(layer), (module, name)
            if name[1] == layer and module[2] in parts and name[2] in parts:
                assert parts.index(name[2]) <= parts.index(module[2]), (module, name)
        if name[0] == "torch":
            assert module[-1] == "torch_policy" or (layer == "train" and module[2] in (*parts[1:], "recipes")), module


def test_no_imports_form_a_circle():
    graph = {module: {module_of(name) for name in imports_of(module)} - {None} for module in TREES}
    assert sum(map(len, graph.values())) > len(graph)
    graphlib.TopologicalSorter(graph).prepare()


def names_defined(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            yield node.name
        elif isinstance(node, ast.Attribute | ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.attr if isinstance(node, ast.Attribute) else node.id


def is_private(name):
    return name.startswith("_") and not name.endswith("__") and name not in NAMED_TUPLE_METHODS


def test_no_private_name_is_used_from_another_package():
    defined = {}
    for module, tree in TREES.items():
        defined.setdefault(package_of(module), set()).update(names_defined(tree))
    used = set()
    for module, tree in TREES.items():
        for name in imports_of(module):
            if (source := module_of(name)) and package_of(source) != package_of(module):
                used.add((module, name.rpartition(".")[2]))
        for node in ast.walk(tree):
            of_another = isinstance(node, ast.Attribute) and getattr(node.value, "id", None) != "self"
            if of_another and node.attr not in defined[package_of(module)]:
                used.add((module, node.attr))
    assert [(module, name) for module, name in used if is_private(name) and module not in USES_NUMBAS_INTERNALS] == []
