"""The candidates that `train.model`, `train.params` and `train.search` ask for."""

import math
from itertools import product

import numpy as np

from fairfit import limits
from fairfit.config.params import Train
from fairfit.errors import UserError, nearest
from fairfit.models import named
from fairfit.models.ensemble import Candidate
from fairfit.models.estimators import Wrapped
from fairfit.models.fitting import Course, fit_member
from fairfit.models.skops_files import dump_estimator, load_estimator
from fairfit.models.stored import Entries


def named_candidates(settings: Train, classifies: bool, weighted: bool) -> list[Candidate]:
    """Each model at each point of the grid. A param goes to those of the models that take it."""
    from sklearn.utils.validation import has_fit_parameter

    takes = {model: named.param_names(model, classifies) for model in settings.model}
    known = set().union(*takes.values())
    for key in [*settings.params, *settings.search]:
        if key not in known:
            models = " or ".join(settings.model)
            raise UserError(f"train: {models} has no param {key!r}. {nearest(key, sorted(known))}")
    size = len(takes) * math.prod(map(len, settings.search.values()))
    limits.refuse_past(limits.CANDIDATES, size, "train.search: candidates")

    candidates = []
    for model, keys in takes.items():
        if weighted and not has_fit_parameter(
            named.estimator_class(model, classifies), "sample_weight"
        ):
            raise UserError(f"train.model: {model} cannot use weights. Choose another model.")
        fixed = {key: value for key, value in settings.params.items() if key in keys}
        grid = {key: values for key, values in settings.search.items() if key in keys}
        for values in product(*grid.values()):
            point = dict(zip(grid, values, strict=True))
            name = ", ".join([model, *(f"{key}={value}" for key, value in point.items())])
            log = settings.target_transform == "log"
            candidates.append(Candidate(name, model, named.encoding_for(model), fixed | point, log))
    return candidates


def gives_margins_only(candidate: Candidate) -> bool:
    """As an SVM does. Its margins must be calibrated to pass for log odds."""
    return not hasattr(named.build(candidate.learner, True, candidate.params, 0), "predict_proba")


def require_savable(course: Course, candidate: Candidate) -> None:
    """Fit an estimator of the user's on a few rows, to find out now whether it suits."""
    from sklearn.base import is_classifier

    examples, model = course.examples, candidate.learner
    one_of_each = np.unique(examples.y, return_index=True)[1][: examples.classes]
    few = np.union1d(np.arange(min(len(examples.y), 300)), one_of_each).astype(int)
    small = Course(examples.take(few), course.layout, course.seed)
    try:
        classifies = is_classifier(named.build(model, examples.classes > 0, candidate.params, 0))
    except (TypeError, AttributeError) as error:
        raise UserError(f"train.model: cannot build {model}: {error}") from error
    if classifies != (examples.classes > 0):
        raise UserError(
            f"train.model: {model} is not for {'classes' if examples.classes else 'amounts'}."
        )
    estimator = fit_member(small, candidate).estimator
    if isinstance(estimator, Wrapped):
        try:
            load_estimator(dump_estimator(estimator.estimator), Entries(trusted=(model,)))
        except Exception as error:  # skops raises whatever the object does
            raise UserError(
                f"train.model: {model} cannot be saved and loaded without code. {error}"
            ) from error
