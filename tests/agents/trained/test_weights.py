import json
import pickle
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from rummy500.agents import load_agent
from rummy500.agents.nets.tensor_file import pack, unpack
from rummy500.env import Game, Rummy500Error, action_name
from rummy500.eval import evaluate

SAMPLES = Path(__file__).parents[2] / "data" / "formats"
SCORER, PLAIN = SAMPLES / "run-1" / "best.safetensors", SAMPLES / "weights-1-plain.safetensors"


def first_round(agent):
    game, moves = Game(seed=3), []
    while len(moves) < 60:
        moves.append(agent.act(game.view()))
        game.apply(moves[-1])
    return [action_name(move) for move in moves]


@pytest.mark.parametrize(("path", "key"), [(SCORER, "scorer"), (SCORER.parent, "scorer"), (PLAIN, "plain")])
def test_stored_weights_open_and_play_as_they_did(path, key):
    assert first_round(load_agent(path)) == json.loads((SAMPLES / "weights-1-moves.json").read_text())[key]


def repacked(tensors=None, version=1, **changes):
    stored, details = unpack("weights", 1, SCORER)
    details = {key: details[key] for key in ("features", "design", "rules")}
    return pack("weights", version, stored | (tensors or {}), details | changes)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"", "damaged"),
        (lambda: SCORER.read_bytes()[:-100], "damaged"),
        (lambda: SCORER.read_bytes()[:-4] + b"\x01\x02\x03\x04", "checksum"),
        (lambda: pickle.dumps({"weights": 1}), "not a rummy500 weights file"),
        (lambda: safetensors.numpy.save({"a": np.zeros(3)}), "not a rummy500 weights file"),
        (lambda: (SCORER.parent / "checkpoint.safetensors").read_bytes(), "checkpoint file"),
        (lambda: repacked(version=2), "format 2"),
        (lambda: repacked(features=99), "feature version 99"),
        (lambda: repacked(rules=[]), "does not match"),
        (lambda: repacked(design={"network": "scorer", "width": 10**6, "depth": 2, "critic_width": 8}), "width"),
        (lambda: repacked({"policy.first": np.zeros((3, 3), np.float32)}), "shape"),
        (lambda: repacked({"policy.last_bias": np.array([np.nan], np.float32)}), "not finite"),
    ],
)
def test_a_bad_file_gets_a_clear_error(tmp_path, make, message):
    (tmp_path / "bad.safetensors").write_bytes(make())
    with pytest.raises(Rummy500Error, match=message):
        load_agent(tmp_path / "bad.safetensors")


def test_a_folder_without_weights(tmp_path):
    with pytest.raises(Rummy500Error, match=r"holds no best\.safetensors"):
        load_agent(tmp_path)


def test_a_plain_network_plays_only_its_own_table_size():
    with pytest.raises(Rummy500Error, match="--players 2"):
        evaluate(PLAIN, "let", players=3, matches=6)
