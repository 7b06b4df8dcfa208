"""Gradient boosting, with LightGBM."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np

from fairfit.arrays import Array
from fairfit.metrics.classification import PROBABILITY_FLOOR
from fairfit.models.boosting_params import MAIN_NAMES
from fairfit.models.family import Family, Hyperparameters, Problem, Step, checkpoints
from fairfit.tasks.task import Task
from fairfit.threads import n_threads

# The same trees on any number of cores.
_DEFAULTS = {
    "num_iterations": 100,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
}
_SKLEARN_PARAMS = {"class_weight", "importance_type"}  # that LightGBM has only in its estimators
_MAX_MULTICLASS_STEP = 4  # uncapped, the first steps for a rare class overshoot and never recover
_GROWTH_EXPONENT = 0.6  # more rows can use more rounds, though not in proportion
_MIN_THREADED_ROWS = 50
_BLOCK_TREES, _MIN_BLOCKED_ROWS = 32, 300
_MIN_THREADED_FIT_ROWS = 10_000

Output = Literal["raw", "values", "probabilities"]


@dataclass(frozen=True)
class Booster:
    booster: Any
    output: Output  # what is asked of LightGBM

    def predict(self, x: Any, start_iteration: int = 0) -> Array:
        predict = partial(
            self.booster.predict,
            # The cuts were learnt on float32, and a float64 next to one could cross it.
            x.astype(np.float32, copy=False),
            raw_score=self.output == "raw",
            num_threads=1 if x.shape[0] < _MIN_THREADED_ROWS else n_threads(),
        )
        if self.output == "raw" and x.shape[0] >= _MIN_BLOCKED_ROWS:
            # A few trees at a time stay in the processor's cache, which halves the time.
            size = -(-max(_BLOCK_TREES, x.shape[1]) // self.booster.num_model_per_iteration())
            starts = range(start_iteration, self.booster.current_iteration(), size)
            raw: Any = sum(predict(start_iteration=each, num_iteration=size) for each in starts)
        else:
            raw = predict(start_iteration=start_iteration)
        columns: Array = np.reshape(raw, (len(raw), -1))
        if self.output != "probabilities":
            return columns
        columns = np.hstack([1 - columns, columns]) if columns.shape[1] == 1 else columns
        logs: Array = np.log(np.maximum(columns, PROBABILITY_FLOOR))
        return logs


class Boosting(Family):
    def param_names(self, task: Task) -> set[str]:
        return MAIN_NAMES.keys() | _SKLEARN_PARAMS

    def fit(self, problem: Problem, params: Hyperparameters) -> Iterator[Step]:
        import lightgbm

        threads = n_threads() if len(problem.y) >= _MIN_THREADED_FIT_ROWS else 1
        settings = self._settings(problem, params) | {"num_threads": threads}
        data = lightgbm.Dataset(
            problem.x,
            problem.y,
            weight=_sample_weight(problem, params.get("class_weight")),
            categorical_feature=problem.categorical,
            params=settings,
        )
        booster = lightgbm.Booster(settings, data)
        estimator, output, done = Booster(booster, self._output(problem.task)), np.zeros(1), 0
        for rounds in self._rounds(settings["num_iterations"], problem.growth):
            for _ in range(rounds - done):
                booster.update()
            if booster.current_iteration() == done:  # no split helps any more
                return
            output = output + estimator.predict(problem.x_validation, done)
            done = booster.current_iteration()
            yield Step(estimator, output)

    def _output(self, task: Task) -> Output:
        if self.early_stopping:  # raw scores add up along a path
            return "raw"
        # Under params such as `rf`, raw scores are neither values nor logits.
        return "probabilities" if task.is_classifier else "values"

    def _settings(self, problem: Problem, params: Hyperparameters) -> dict[str, Any]:
        settings = _DEFAULTS | problem.task.boosting_params() | {"seed": problem.seed}
        if self.early_stopping and problem.task.n_outputs > 1:
            settings["max_delta_step"] = _MAX_MULTICLASS_STEP
        given = {name: value for name, value in params.items() if value is not None}
        settings |= {MAIN_NAMES[name]: given[name] for name in given if name in MAIN_NAMES}
        return settings | ({"monotone_constraints": problem.directions} if problem.monotone else {})

    def _rounds(self, most: int, growth: float) -> list[int]:
        """Return the numbers of rounds at which to yield."""
        if most < 1:
            raise ValueError("the number of rounds must be at least 1")
        if not self.early_stopping:
            return [most]
        return [round(each * growth**_GROWTH_EXPONENT) for each in checkpoints(20, most, 1.2)]


def _sample_weight(problem: Problem, class_weight: Any) -> Array | None:
    if class_weight is None:
        return problem.unequal_weights
    from sklearn.utils.class_weight import compute_sample_weight

    weights: Array = problem.sample_weight * compute_sample_weight(class_weight, problem.y)
    return weights


BOOSTING = Boosting("boosting", "native", can_be_monotone=True)
BOOSTING_PATH = Boosting(
    "boosting_path",
    "native",
    early_stopping=True,
    keeps_sign=True,
    has_log_link=True,
    can_be_monotone=True,
)
