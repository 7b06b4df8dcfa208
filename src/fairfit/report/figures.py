"""The report's charts."""

import numpy as np

from fairfit.arrays import sample_rows
from fairfit.evidence.description import followed_class, target_against
from fairfit.metrics.scores import METRICS
from fairfit.report.charts import Bar, Chart, Series, bars, chart, histogram
from fairfit.report.results import Results


def error_charts(results: Results) -> list[Chart]:
    tested, target = results.tested, results.plan.target
    dots, errors = tested.take(sample_rows(len(tested.truth), 1200)), tested.scores - tested.truth
    ends = [min(dots.truth.min(), dots.scores.min()), max(dots.truth.max(), dots.scores.max())]
    scatter = [Series("", "guide", ends, ends), Series("", "dots", dots.truth, dots.scores)]
    charts = [
        chart("Predicted against actual", f"actual {target}", "predicted", scatter),
        histogram("Errors", "predicted less actual", errors),
    ]
    if (nonzero := tested.truth != 0).mean() > 0.5:
        shares = 100 * errors[nonzero] / np.abs(tested.truth[nonzero])
        charts.append(
            histogram("Errors in percent", "predicted less actual, in % of actual", shares)
        )
    return charts


def class_charts(results: Results) -> list[Chart]:
    curves, deciles = results.scores["curves"], results.scores["deciles"]
    diagonal = Series("", "guide", [0, 1], [0, 1])
    named = {label: label if len(curves) > 1 else "" for label in curves}
    roc = [
        Series(named[label], "line", [0, *each["false_positive_rate"]], [0, *each["recall"]])
        for label, each in curves.items()
    ]
    precision = [
        Series(named[label], "line", each["recall"], each["precision"])
        for label, each in curves.items()
    ]
    predicted, actual, lift = (
        [row[key] for row in deciles] for key in ("predicted", "actual", "lift")
    )
    chance = "predicted chance" if len(results.plan.classes) == 2 else "chance given to the answer"
    tenths = [str(row["decile"]) for row in deciles]
    return [
        chart("ROC curve", "false positive rate", "recall", [diagonal, *roc]),
        chart(
            "Precision against recall",
            "recall",
            "precision",
            [Series("", "guide", [0, 1], [0, 0]), *precision],
        ),
        chart(
            "Calibration",
            chance,
            "share that came true",
            [diagonal, Series("", "marked", predicted, actual)],
        ),
        chart(
            "Lift by decile",
            f"rows, the highest {chance} first",
            "times the overall rate",
            [Series("", "columns", range(len(lift)), lift)],
            tenths,
        ),
    ]


def fit_curves(results: Results) -> list[Chart]:
    """Training and validation scores along each model's search."""
    details, charts = results.stages["train"], []
    for model in dict.fromkeys(row["model"] for row in details["leaderboard"]):
        rows = [row for row in details["leaderboard"] if row["model"] == model and "reading" in row]
        rows = [row for row in rows if None not in (row["train"], row["cv"])]
        if len(rows) > 1:
            points = [
                [part.partition("=") for part in row["name"].split(", ") if "=" in part]
                for row in rows
            ]
            series = [
                Series(name, "marked", range(len(rows)), [row[key] for row in rows])
                for name, key in (("validation", "cv"), ("training", "train"))
            ]
            keys, values = (
                ", ".join(part[0] for part in points[0]),
                [", ".join(p[2] for p in each) for each in points],
            )
            charts.append(
                chart(
                    f"Fit curve of {model}", keys, METRICS[details["metric"]].label, series, values
                )
            )
    return charts


def target_shape(results: Results) -> Chart | list[Bar]:
    plan = results.plan
    y = plan.truth(results.train)
    if not plan.classes:
        return histogram(f"{plan.target} in the training rows", plan.target, y)
    shares = zip(
        plan.classes, (np.bincount(y, minlength=len(plan.classes)) / len(y)).tolist(), strict=True
    )
    return bars(sorted(shares, key=lambda pair: -pair[1])[:12])


def target_by_feature(results: Results) -> dict[str, list[Bar]]:
    plan, train = results.plan, results.train
    what = (
        f"Share of {plan.classes[followed_class(train, plan)]!r}"
        if plan.classes
        else f"Mean {plan.target}"
    )
    found = {
        f"{what} by {name}": bars(target_against(train, plan, name)) for name in results.leans_on()
    }
    return {title: marks for title, marks in found.items() if marks}
