import numpy as np
import pandas as pd

from fairfit.config.params import Params
from fairfit.evaluation.evaluation import Evaluation, evaluate_model
from fairfit.evaluation.outcome_tables import HeldOut, outcomes_to_table
from fairfit.files import Json
from fairfit.metrics import METRICS
from fairfit.predictor.predictor import Predictor

__all__ = ["Evaluation", "evaluate", "importance_plot", "metrics"]


def evaluate(
    model: Predictor,
    train: pd.DataFrame,
    cv_predictions: pd.DataFrame,
    test: pd.DataFrame,
    params: Params,
) -> tuple[pd.DataFrame, Evaluation]:
    """Return the predictions for the test rows, and the model's scores on them."""
    held_out = HeldOut.from_table(cv_predictions)
    outcomes, result = evaluate_model(model, train, held_out, test, params)
    return outcomes_to_table(outcomes, np.arange(len(test))), result


def metrics(result: Evaluation) -> Json:
    # The report has every interval. These few keep `dvc exp show` readable.
    headline = [name for name in result.test if name in result.judges or METRICS[name].is_headline]
    harder = {"future": result.future, "new": result.new_entities}
    others = {
        "rule": result.rule,
        "with_leaks": result.with_leaks,
        "without_main": result.without_main,
    }
    return {
        "test": {name: each.value for name, each in result.test.items()},
        "train": result.train,
        "baseline": result.baseline,
        "low": {name: result.test[name].low for name in headline},
        "high": {name: result.test[name].high for name in headline},
        **{
            n: {result.metric: each.score.value}
            for n, each in harder.items()
            if each and each.differs
        },
        **{name: {result.metric: each.score} for name, each in others.items() if each},
    }


def importance_plot(result: Evaluation) -> list[Json]:
    return [{"column": name, "importance": rise} for name, rise in result.importance.items()]
