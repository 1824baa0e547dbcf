"""From the arguments of `train` to one run or several."""

import contextlib
from pathlib import Path
from typing import Any

import torch

from rummy500.env.errors import Rummy500Error, whole_number
from rummy500.env.support.files import StrPath, read_settings
from rummy500.env.support.threads import MAX_THREADS
from rummy500.train.learn.devices import choose_device
from rummy500.train.run.curves import Curve
from rummy500.train.run.group import Group
from rummy500.train.run.overrides import overridden
from rummy500.train.run.seeds import checked_seeds, run_seeds
from rummy500.train.run.trainer import Context, run_training
from rummy500.train.run.user_code import UserCode


def start_training(
    out: StrPath,
    file: StrPath | None,
    given: dict[str, Any],
    resume: bool,
    device: str,
    threads: int | None,
    quiet: bool,
) -> Curve:
    saved = {} if file is None else read_settings(file)
    if file is not None and not saved:
        raise Rummy500Error(f"{file} holds no settings. Write lines like minutes = 10, or leave out --config.")
    if "seed" in given and "seeds" in given:
        raise Rummy500Error("Give either seed or seeds, but not both.")
    code = UserCode()
    values = overridden(saved, code.named(given))
    seeds = values.pop("seeds", None)
    seeds = None if seeds is None or "seed" in given else checked_seeds(seeds)
    usual_threads = torch.get_num_threads()
    threads = usual_threads if threads is None else whole_number("threads", threads, 1, MAX_THREADS)
    with contextlib.closing(Group()) as group, contextlib.ExitStack() as restore:
        restore.callback(torch.set_num_threads, usual_threads)
        torch.set_num_threads(threads)
        context = Context(code, group, choose_device(device), threads, quiet)
        if seeds:
            return run_seeds(Path(out), values, seeds, resume, context)
        return run_training(Path(out), values, resume, context).history
