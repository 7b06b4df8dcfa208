"""A small neural network, with RealMLP's learnt scale for each input, dropout and AdamW.

scikit-learn's has none of these, and without them it is the weakest member of a blend.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise

import numpy as np
from scipy.special import softmax

from fairfit.arrays import Array
from fairfit.models.family import Family, Hyperparameters, Problem, Step, checkpoints
from fairfit.models.network import Network
from fairfit.threads import n_threads

_DROPPED = 32  # in 256 units
_KEPT = np.float32(1 - _DROPPED / 256)
_DECAY = 0.3
_SCALE_RATE = 10  # times that of the weights, so that useless inputs soon fade
_MOMENTUM, _SQUARES_MOMENTUM = 0.9, 0.98
_WARM_UP_STEPS = 20
_LAST_RATE = 0.05  # of the first
_SHARD_ROWS = 256
_MAX_STEPS = 6000  # beyond which batches grow, and their shards run side by side
_SIZING_ROWS = 2000
_MAX_ROWS = 1_500_000  # its inputs are dense, and take about a kilobyte a row


class Parameters:
    """One flat array, so that the optimiser takes few calls, with a view of each part."""

    def __init__(self, sizes: list[int], flat: Array | None = None) -> None:
        shapes = [*pairwise(sizes), *((size,) for size in sizes[1:]), (sizes[0],)]
        ends = np.cumsum([np.prod(each) for each in shapes]).tolist()
        self.sizes, self.flat = sizes, np.zeros(ends[-1], np.float32) if flat is None else flat
        parts = [
            self.flat[a:b].reshape(s)
            for s, (a, b) in zip(shapes, pairwise([0, *ends]), strict=True)
        ]
        self.weights, self.biases = parts[: len(sizes) - 1], parts[len(sizes) - 1 : -1]
        self.scales = parts[-1]

    def gradient(
        self, out: Parameters, x: Array, y: Array, weight: Array, kept: list[Array]
    ) -> Array:
        """Return that of the weighted cross-entropy, or of half the squared error."""
        layers, scaled = [x], [self.weights[0] * self.scales[:, None], *self.weights[1:]]
        for weights, biases, mask in zip(scaled, self.biases, kept, strict=False):
            layers.append(np.maximum(layers[-1] @ weights + biases, 0) * mask / _KEPT)
        raw = layers[-1] @ self.weights[-1] + self.biases[-1]
        error = ((softmax(raw, axis=1) if y.shape[1] > 1 else raw) - y) * weight[:, None]
        for at in reversed(range(len(layers))):
            np.matmul(layers[at].T, error, out=out.weights[at])
            out.biases[at][:] = error.sum(axis=0)
            if at:
                error = error @ self.weights[at].T * (layers[at] > 0) / _KEPT
        out.scales[:] = (out.weights[0] * self.weights[0]).sum(axis=1)
        out.weights[0] *= self.scales[:, None]
        return out.flat

    def network(self, centre: float, scale: float) -> Network:
        weights, biases = ([each.copy() for each in part] for part in (self.weights, self.biases))
        weights[0] *= self.scales[:, None]
        weights[-1], biases[-1] = (
            weights[-1].astype(float) * scale,
            biases[-1].astype(float) * scale + centre,
        )
        return Network(weights, biases)


class NeuralNetwork(Family):
    def fit(self, problem: Problem, params: Hyperparameters) -> Iterator[Step]:
        """Yield a running average of the weights, which is steadier than the latest ones."""
        y, centre, scale = problem.y, 0.0, 1.0
        if problem.task.is_classifier:
            y = np.eye(len(problem.task.classes), dtype=np.float32)[y]
        else:
            centre, scale = y.mean(), y.std() or 1
            y = ((y - centre) / scale).astype(np.float32)[:, None]
        validated, average = checkpoints(1, params["epochs"], 1.3), np.zeros(1, np.float32)
        for epoch, latest in enumerate(_epochs(problem, y, params), 1):
            average = average + min(1, 4 / (epoch + 3)) * (latest.flat - average)
            if epoch in validated:
                yield problem.step(Parameters(latest.sizes, average).network(centre, scale))


def _initial(x: Array, y: Array, layers: list[int], random: np.random.Generator) -> Parameters:
    start = Parameters([x.shape[1], *layers, y.shape[1]])
    squares = [max(float((x[:_SIZING_ROWS] ** 2).sum(axis=1).mean()), 1e-3), *layers]
    for weights, square in zip(start.weights, squares, strict=True):
        weights[:] = random.normal(0, square**-0.5, weights.shape)
    start.biases[-1][:] = np.log(y.mean(axis=0)) if y.shape[1] > 1 else 0
    start.scales[:] = 1
    return start


def _epochs(problem: Problem, y: Array, params: Hyperparameters) -> Iterator[Parameters]:
    x, random, n_epochs = problem.x, np.random.default_rng(problem.seed), params["epochs"]
    current, weight = (
        _initial(x, y, params["layers"], random),
        problem.sample_weight.astype(np.float32),
    )
    size = max(int(np.clip(len(y) // 30, 32, _SHARD_ROWS)), len(y) * n_epochs // _MAX_STEPS)
    n_batches, n_shards = -(-len(y) // size), -(-size // _SHARD_ROWS)
    rates, decays, *gradients = (Parameters(current.sizes) for _ in range(2 + n_shards))
    rates.flat[:], rates.scales[:] = 1, _SCALE_RATE
    for each in decays.weights:
        each[:] = _DECAY
    mean, square = np.zeros((2, len(current.flat)), np.float32)

    def shard(n_rows: int, out: Parameters, rows: Array, noise: Array) -> Array:
        kept = np.split(noise >= _DROPPED, np.cumsum(params["layers"])[:-1], axis=1)
        return current.gradient(out, x[rows], y[rows], weight[rows] / n_rows, kept)

    with ThreadPoolExecutor(n_threads()) as pool:
        run = pool.map if min(n_threads(), n_shards) > 1 else map
        for epoch in range(n_epochs):
            batches = np.array_split(random.permutation(len(y)), n_batches)
            for step, rows in enumerate(batches, epoch * n_batches + 1):
                noise = np.frombuffer(random.bytes(len(rows) * sum(params["layers"])), np.uint8)
                parts = (
                    np.array_split(each, n_shards) for each in (rows, noise.reshape(len(rows), -1))
                )
                gradient = sum(run(partial(shard, len(rows)), gradients, *parts), np.float32(0))
                mean += (1 - _MOMENTUM) * (gradient - mean)
                square += (1 - _SQUARES_MOMENTUM) * (gradient**2 - square)
                change = (
                    rates.flat * mean / (np.sqrt(square / (1 - _SQUARES_MOMENTUM**step)) + 1e-8)
                )
                left = 1 - (1 - _LAST_RATE) * step / (n_epochs * n_batches)
                rate = params["rate"] * min(1, step / _WARM_UP_STEPS) * left
                current.flat -= rate * (change + decays.flat * current.flat)
            yield current


NEURAL_NETWORK = NeuralNetwork(
    "neural_network", "neural", early_stopping=True, keeps_sign=True, max_rows=_MAX_ROWS
)
