"""Saves a network that a user trained in a loop of their own, as a weights file of ours."""

import inspect
import os
from pathlib import Path

from torch import nn

from rummy500.agents.features.versions import chosen_version
from rummy500.agents.nets.cards import CardWeights
from rummy500.agents.plugins import name_of_class
from rummy500.agents.trained.networks import Networks
from rummy500.agents.trained.scorer import trained_agent
from rummy500.agents.trained.torch_policy import TorchPolicy, arrays_of, check_storable, unwrapped
from rummy500.agents.trained.weights import Design, Weights
from rummy500.env import Game, Rules, Rummy500Error
from rummy500.env.errors import shown
from rummy500.env.rules import RulesSource
from rummy500.env.support.files import StrPath, write_atomically
from rummy500.train.learn.card_net import CardNet
from rummy500.train.settings import Settings


def save_weights(
    network: nn.Module,
    path: StrPath,
    rules: RulesSource = "danish",
    players: int | None = None,
    features: int | None = None,
) -> None:
    """Save a `CardNet`, or a network with `forward(moves, state, rows)`, for `load_agent`, `search` and `init`.

    `rules` and `players` are what it was trained on, and `features` is the version that it reads.
    """
    if not isinstance(network, nn.Module):
        raise Rummy500Error(f"save_weights takes a torch.nn.Module and then a path, not {shown(network)} first.")
    if not isinstance(path, str | os.PathLike):
        raise Rummy500Error(f"save_weights takes a path like mine.safetensors, not {shown(path)}.")
    network = unwrapped(network)
    name = name_of_class(type(network))
    check_storable(network, name)
    if isinstance(network, CardNet):
        weights = _card_weights(network, rules, players)
    else:
        weights = _scorer_weights(network, name, Rules.load(rules, players), features)
    try:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Rummy500Error(f"Cannot write {path}: {error.strerror}. Choose another folder.") from None
    write_atomically(path, weights.to_bytes())


def _card_weights(network: CardNet, rules: RulesSource, players: int | None) -> Weights:
    table = Rules.load(rules, network.players if players is None and isinstance(rules, str) else players)
    if table.players != network.players:
        raise Rummy500Error(
            f"The CardNet is for {network.players} players, but the rules are for {table.players}. Give its own rules."
        )
    methods = [name for name, method in vars(CardNet).items() if inspect.isfunction(method) and name != "__init__"]
    if any(getattr(type(network), name) is not getattr(CardNet, name) for name in methods):
        raise Rummy500Error(
            f"{type(network).__name__} changes how CardNet works out its logits, which our file cannot hold. "
            "Save it with torch, and play it through PolicyAgent."
        )
    arrays = arrays_of(network)
    tensors = {f"policy.{name}": arrays[name].astype("float32") for name in CardWeights._fields}
    return Weights(network.design, (table,), tensors)


def _scorer_weights(network: nn.Module, name: str, rules: Rules, features: int | None) -> Weights:
    """The shape of the critic is that of the one which `init` would add."""
    design = Design(name, Settings.width, Settings.depth, Settings.critic_width, chosen_version(features, rules))
    weights = Weights(design, (rules,), arrays_of(network, "policy."))
    modes = {module: module.training for module in network.modules()}
    try:
        trained_agent(Networks(weights, TorchPolicy(network, name))).policy(Game(rules, seed=0).view())
    except Rummy500Error as error:
        raise Rummy500Error(
            f"{error} save_weights takes a CardNet, or a network with forward(moves, state, rows) on version "
            f"{design.features} of the features."
        ) from error
    finally:
        for module, training in modes.items():
            module.training = training
    return weights
