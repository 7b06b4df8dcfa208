"""The candidates that `train.model`, `train.params` and `train.search` ask for."""

import math
from itertools import product

import numpy as np

from fairfit import limits
from fairfit.config.params import Train
from fairfit.errors import UserError, nearest
from fairfit.features.training_data import TrainingData
from fairfit.models.ensemble import Candidate
from fairfit.models.imported import Imported
from fairfit.models.registry import family_of, require_selectable
from fairfit.models.scikit_learn import SklearnEstimator
from fairfit.selection.fitting import fit_member
from fairfit.tasks.task import Task

_TRIAL_ROWS = 300


def named_candidates(settings: Train, task: Task, weighted: bool) -> list[Candidate]:
    """Return each model at each point of the grid. A param goes to the models that take it."""
    for name in settings.model:
        require_selectable(name)
    param_names = {name: family_of(name).param_names(task) for name in settings.model}
    known = sorted(set().union(*param_names.values()))
    for key in [*settings.params, *settings.search]:
        if key not in known:
            models = " or ".join(settings.model)
            raise UserError(f"train: {models} has no param {key!r}. {nearest(key, known)}")
    size = len(param_names) * math.prod(map(len, settings.search.values()))
    limits.refuse_past(limits.CANDIDATES, size, "train.search: candidates")

    candidates, log_target = [], settings.target_transform == "log"
    for name, keys in param_names.items():
        family = family_of(name)
        if weighted and not family.supports_weights(task):
            raise UserError(f"train.model: {name} cannot use weights. Choose another model.")
        fixed = {key: value for key, value in settings.params.items() if key in keys}
        grid = {key: values for key, values in settings.search.items() if key in keys}
        for values in product(*grid.values()):
            point = dict(zip(grid, values, strict=True))
            label = ", ".join([name, *(f"{key}={value}" for key, value in point.items())])
            candidates.append(
                Candidate(label, name, family.encoding, fixed | point, log_target, list(point))
            )
    return candidates


def try_imported(data: TrainingData, candidates: list[Candidate]) -> None:
    """Fit and save each estimator of the user's on a few rows, to refuse an unsuitable one now."""
    one_of_each_class = np.unique(data.y, return_index=True)[1][: len(data.task.classes)]
    rows = np.union1d(np.arange(min(len(data), _TRIAL_ROWS)), one_of_each_class).astype(int)
    for name, candidate in {each.family: each for each in candidates}.items():
        if isinstance(family := family_of(name), Imported):
            family.require_suitable(data.task, candidate.params)
            fitted = fit_member(data.take(rows), candidate).estimator
            if isinstance(fitted, SklearnEstimator):
                family.require_savable(fitted)
