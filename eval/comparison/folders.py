"""Finds the runs in the folders that a user gives, and names the folders."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from rummy500.agents.names import BUILT_IN, path_name
from rummy500.agents.trained.weights import BEST_WEIGHTS
from rummy500.env.errors import Rummy500Error, plain, shown
from rummy500.env.support.files import StrPath
from rummy500.eval.arena.seating import AgentLike, name_of

Folders = Sequence[StrPath] | Mapping[str, StrPath]


def seed_runs(agent: AgentLike) -> list[str]:
    """The runs in a folder of seeds, as agents' names in the order of their seeds. Any other agent has none."""
    name = name_of(agent)
    is_folder = isinstance(agent, str | os.PathLike) and os.path.isdir(name)  # noqa: PTH112 (it never raises)
    if not is_folder or name in BUILT_IN or Path(name, BEST_WEIGHTS).exists():
        return []
    runs = {run: run.name.removeprefix("seed-") for run in Path(name).glob("seed-*") if run.is_dir()}
    numbered = sorted((int(seed), run) for run, seed in runs.items() if seed.isdecimal())
    return [path_name(run) for _, run in numbered]


def named_groups(folders: Folders) -> dict[str, list[str]]:
    """The runs in each folder, under a name that tells the folder from the others."""
    folders = plain(folders)
    if isinstance(folders, str | os.PathLike) or not isinstance(folders, Iterable):
        raise Rummy500Error(f'compare takes a list of folders, like ["runs/a", "runs/b"], not {shown(folders)}.')
    paths = list(folders.values() if isinstance(folders, Mapping) else folders)
    if len(paths) < 2:
        raise Rummy500Error("Give two or more folders to compare. To measure one alone, use `rummy500 eval`.")
    groups = [_runs_in(path) for path in paths]
    names = list(folders) if isinstance(folders, Mapping) else _distinct_names(paths)
    for name in names:
        if not isinstance(name, str) or not name.strip():
            raise Rummy500Error(f"A folder's name must be text, not {shown(name)}.")
    return dict(zip(names, groups, strict=True))


def _runs_in(folder: StrPath) -> list[str]:
    if not isinstance(folder, str | os.PathLike) or not os.path.isdir(folder):  # noqa: PTH112 (as above)
        raise Rummy500Error(
            f"{folder} is not a folder. Give a run's folder or a folder of seeds; `rummy500 eval` takes other agents."
        )
    runs = seed_runs(Path(folder)) or [path_name(Path(folder))]
    by_weights: dict[bytes, str] = {}
    for run in runs:
        weights = Path(run, BEST_WEIGHTS)
        if not weights.is_file():
            raise Rummy500Error(f"{run} holds no {BEST_WEIGHTS}. Give a folder that `rummy500 train` has saved to.")
        original = by_weights.setdefault(weights.read_bytes(), run)
        if original != run:  # A copy would pass for a second seed that happens to agree.
            raise Rummy500Error(f"{run} has the same weights as {original}, so it is not another seed. Move it away.")
    return runs


def _distinct_names(folders: Sequence[StrPath]) -> list[str]:
    """The shortest end of each path that no other shares. If a folder is given twice, all are numbered."""
    paths = [Path(os.path.abspath(folder)).parts for folder in folders]  # noqa: PTH100 (a link keeps its own name)
    ends = []
    for path in paths:
        length = 1
        while any(other != path and other[-length:] == path[-length:] for other in paths):
            length += 1
        ends.append(Path(*path[-length:]).as_posix())
    if len(set(ends)) == len(ends):
        return ends
    return [f"{end} #{number}" for number, end in enumerate(ends, 1)]
