"""Averages the weights of runs that continue one another. Usage: python average.py OUT RUN RUN..."""

import sys

from rummy500.agents.trained.weights import Weights, load_weights
from rummy500.env.support.files import write_atomically

out, *paths = sys.argv[1:]
first, *rest = map(load_weights, paths)
mean = {name: sum((w.tensors[name] for w in rest), tensor) / len(paths) for name, tensor in first.tensors.items()}
write_atomically(out, Weights(first.design, first.rules, mean).to_bytes(learner="ppo"))
