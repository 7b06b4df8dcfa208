"""Metrics, their confidence intervals, and decision thresholds."""

from fairfit.metrics import classification, regression

METRICS = {
    metric.name: metric
    for metric in (
        regression.MAE,
        regression.RMSE,
        regression.MSE,
        regression.RMSLE,
        regression.R2,
        classification.ACCURACY,
        classification.BALANCED_ACCURACY,
        classification.PRECISION,
        classification.RECALL,
        classification.F1,
        classification.ROC_AUC,
        classification.AVERAGE_PRECISION,
        classification.LOG_LOSS,
    )
}
