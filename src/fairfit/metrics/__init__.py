"""Metrics, their confidence intervals, and decision thresholds."""

from fairfit.metrics import classification, costs, regression

METRICS = {
    metric.name: metric
    for metric in (
        regression.MAE,
        regression.RMSE,
        regression.MSE,
        regression.RMSLE,
        regression.R2,
        regression.POISSON_DEVIANCE,
        regression.TWEEDIE_DEVIANCE,
        classification.ACCURACY,
        classification.BALANCED_ACCURACY,
        classification.PRECISION,
        classification.RECALL,
        classification.F1,
        classification.ROC_AUC,
        classification.AVERAGE_PRECISION,
        classification.LOG_LOSS,
        classification.WITHIN_ONE,
        classification.GRADES_OFF,
        costs.COST,
    )
}
