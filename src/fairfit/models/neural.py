"""A small neural network."""

from collections.abc import Iterator

import numpy as np

from fairfit.arrays import Array
from fairfit.models.family import Family, Hyperparameters, Problem, Step, checkpoints
from fairfit.models.network import Network


class NeuralNetwork(Family):
    def fit(self, problem: Problem, params: Hyperparameters) -> Iterator[Step]:
        """Yield a running average of the weights, which is steadier than the latest ones."""
        from sklearn.neural_network import MLPClassifier, MLPRegressor

        n_rows, y, task = len(problem.y), problem.y, problem.task
        model = (MLPClassifier if task.is_classifier else MLPRegressor)(
            hidden_layer_sizes=params["layers"],
            alpha=params["penalty"],
            batch_size=int(np.clip(n_rows // 30, min(n_rows, 32), 512)),
            learning_rate_init=params["rate"],
            random_state=np.random.RandomState(problem.seed),
        )
        centre, scale, extra = 0, 1, {}
        if task.is_classifier:
            extra["classes"] = np.arange(len(task.classes))
        else:
            centre, scale = y.mean(), y.std() or 1
            y = ((y - centre) / scale).astype(np.float32)
        if (weights := problem.unequal_weights) is not None:
            extra["sample_weight"] = weights.astype(np.float32)

        validated = checkpoints(1, params["epochs"], 1.3)
        average: list[Array] = []
        for epoch in range(1, params["epochs"] + 1):
            model.partial_fit(problem.x, y, **extra)
            latest, share = [*model.coefs_, *model.intercepts_], min(1, 4 / (epoch + 3))
            pairs = zip(average or latest, latest, strict=True)
            average = [old + share * (new - old) for old, new in pairs]
            if epoch in validated:
                layers, biases = average[: len(model.coefs_)], average[len(model.coefs_) :]
                layers[-1] = layers[-1].astype(float) * scale
                biases[-1] = biases[-1].astype(float) * scale + centre
                yield problem.step(Network(layers, biases))


NEURAL_NETWORK = NeuralNetwork("neural_network", "neural", early_stopping=True, keeps_sign=True)
