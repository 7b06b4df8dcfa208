"""The cost of a binary classifier's mistakes."""

from functools import partial

import numpy as np

from fairfit.arrays import Array
from fairfit.config.params import Costs
from fairfit.metrics.classification import LOG_LOSS
from fairfit.metrics.metric import Metric, Outcomes, Sums


def _mean_cost(costs: Costs, outcomes: Outcomes, sums: Sums) -> Array:
    of_error = np.where(outcomes.y_true == 1, costs.miss, costs.false_alarm)
    return sums.mean(of_error * (outcomes.y_true != outcomes.y_pred))


def cost_metric(costs: Costs) -> Metric:
    compute = partial(_mean_cost, costs)
    return Metric("cost", "cost a row", "decision", compute, is_headline=True, surrogate=LOG_LOSS)


COST = cost_metric(Costs(miss=1, false_alarm=1))  # for its name and traits
