"""The report's charts."""

from collections.abc import Iterator

import numpy as np

from fairfit.arrays import sample_rows
from fairfit.bias.checking import BiasResult
from fairfit.evaluation.classification import ClassificationDetails
from fairfit.evaluation.description import mean_by_bin, mean_by_level
from fairfit.metrics import METRICS
from fairfit.metrics.metric import Outcomes
from fairfit.models.explanations import WordWeights
from fairfit.report.charts import Bar, Chart, Series, bars, chart, histogram
from fairfit.report.results import RunResults
from fairfit.report.training_results import TrainResult
from fairfit.tables.profiles import as_day
from fairfit.wording import cell

_DOTS = 1200
_DESCRIBED_ROWS = 100_000
_SHOWN_CLASSES = 12
_MIN_NONZERO_SHARE = 0.5  # for errors in percent to mean something


def score_charts(run: RunResults) -> Iterator[Chart]:
    if isinstance(details := run.evaluation.details, ClassificationDetails):
        return _classification_charts(run, details)
    return _regression_charts(run.test_outcomes, run.plan.target)


def _regression_charts(outcomes: Outcomes, target: str) -> Iterator[Chart]:
    dots, errors = (
        outcomes.take(sample_rows(len(outcomes), _DOTS)),
        outcomes.y_pred - outcomes.y_true,
    )
    ends = [min(dots.y_true.min(), dots.y_pred.min()), max(dots.y_true.max(), dots.y_pred.max())]
    scatter = [Series("", "guide", ends, ends), Series("", "dots", dots.y_true, dots.y_pred)]
    yield chart("Predicted against actual", f"actual {target}", "predicted", scatter)
    yield histogram("Errors", "predicted minus actual", errors)
    if (nonzero := outcomes.y_true != 0).mean() > _MIN_NONZERO_SHARE:
        shares = 100 * errors[nonzero] / np.abs(outcomes.y_true[nonzero])
        yield histogram("Errors in percent", "predicted minus actual, in % of actual", shares)


def _classification_charts(run: RunResults, details: ClassificationDetails) -> Iterator[Chart]:
    curves = {label * (len(details.curves) > 1): each for label, each in details.curves.items()}
    diagonal, floor = Series("", "guide", [0, 1], [0, 1]), Series("", "guide", [0, 1], [0, 0])
    roc = [
        Series(label, "line", [0, *each.false_positive_rate], [0, *each.recall])
        for label, each in curves.items()
    ]
    yield chart("ROC curve", "false positive rate", "recall", [diagonal, *roc])
    precision = [Series(label, "line", c.recall, c.precision) for label, c in curves.items()]
    yield chart("Precision against recall", "recall", "precision", [floor, *precision])

    if not (deciles := run.evaluation.deciles):
        return
    score = "predicted probability" if run.plan.task.has_threshold else "confidence"
    points = Series("", "marked", [d.predicted for d in deciles], [d.actual for d in deciles])
    yield chart("Calibration", score, "observed frequency", [diagonal, points])
    yield chart(
        "Lift by decile",
        f"rows, the highest {score} first",
        "times the overall rate",
        [Series("", "columns", range(len(deciles)), [each.lift for each in deciles])],
        [str(each.decile) for each in deciles],
    )


def validation_curves(trained: TrainResult) -> Iterator[Chart]:
    """Yield the training and validation scores along each family's search."""
    scored = [r for r in trained.leaderboard if r.grid_point and np.isfinite(r.cv + r.train)]
    for family in dict.fromkeys(row.family for row in scored):
        if len(rows := [row for row in scored if row.family == family]) > 1:
            yield chart(
                f"Validation curve of {family}",
                ", ".join(rows[0].grid_point),
                METRICS[trained.metric].label,
                [
                    Series("validation", "marked", range(len(rows)), [row.cv for row in rows]),
                    Series("training", "marked", range(len(rows)), [row.train for row in rows]),
                ],
                [", ".join(map(str, row.grid_point.values())) for row in rows],
            )


def word_bars(words: WordWeights) -> list[Bar]:
    return bars([*words.highest.items(), *reversed(words.lowest.items())])


def identity_bars(bias: BiasResult) -> dict[str, list[Bar]]:
    """Return each term's score in neutral sentences, by kind, for the first class reported."""
    by_kind: dict[str, list[tuple[str, float]]] = {}
    for each in bias.term_scores:
        if each.texts == "neutral" and each.label == bias.term_scores[0].label:
            by_kind.setdefault(each.kind, []).append((each.term, each.score))
    return {kind: bars(scores) for kind, scores in by_kind.items()}


def target_histogram(run: RunResults) -> Chart:
    target = run.plan.target
    return histogram(f"{target} in the training rows", target, run.plan.y(run.training_rows))


def class_bars(run: RunResults) -> list[Bar]:
    classes, y = run.plan.classes, run.plan.y(run.training_rows)
    shares = zip(classes, (np.bincount(y, minlength=len(classes)) / len(y)).tolist(), strict=True)
    return bars(sorted(shares, key=lambda pair: -pair[1])[:_SHOWN_CLASSES])


def target_by_feature(run: RunResults) -> Iterator[tuple[str, list[Bar]]]:
    """Yield the mean target, or one class's share, along each of the most important columns."""
    plan, table = run.plan, run.training_rows
    table = table.iloc[sample_rows(len(table), _DESCRIBED_ROWS)]
    y, what = plan.y(table), f"Mean {plan.target}"
    if plan.task.is_classifier:
        shown = 1 if plan.task.has_threshold else np.bincount(y).argmax()
        y, what = y == shown, f"Share of {plan.classes[shown]!r}"
    for name in run.evaluation.important_columns[:3]:
        kind, means = plan.columns[name].kind, {}
        if kind in ("category", "boolean"):
            means = mean_by_level(y, table[name])
        elif kind != "text":
            for low, high, mean in mean_by_bin(y, table[name]):
                ends = dict.fromkeys(map(as_day if kind == "date" else cell, (low, high)))
                means[" to ".join(ends)] = mean
        if means:
            yield f"{what} by {name}", bars(means.items())
