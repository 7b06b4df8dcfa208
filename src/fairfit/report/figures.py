"""The report's charts."""

from collections.abc import Iterator

import numpy as np

from fairfit.arrays import sample_rows
from fairfit.bias.checking import BiasResult
from fairfit.evaluation.classification import ClassificationDetails
from fairfit.evaluation.effects import Effect
from fairfit.metrics import METRICS
from fairfit.metrics.metric import Outcomes
from fairfit.models.explanations import WordWeights
from fairfit.report.charts import Bar, Chart, Series, bars, chart, histogram
from fairfit.report.results import RunResults
from fairfit.report.training_results import TrainResult
from fairfit.selection.leaderboard import LeaderboardRow
from fairfit.tables.profiles import as_day

_DOTS = 1200
_COLOURS = 6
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
    note = f"A sample of {len(dots):,} rows." * (len(dots) < len(outcomes))
    yield chart("Predicted against actual", f"actual {target}", "predicted", scatter, note=note)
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
    n_classes, note = len(details.per_class), ""
    if n_classes > max(len(curves), 2):
        note = f"For the {len(curves)} commonest of {n_classes} classes."
    yield chart("ROC curve", "false positive rate", "recall", [diagonal, *roc], note=note)
    precision = [Series(label, "line", c.recall, c.precision) for label, c in curves.items()]
    yield chart("Precision against recall", "recall", "precision", [floor, *precision], note=note)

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
    """Yield the scores along the param with the most values, with a line for each of the others."""
    scored = [r for r in trained.leaderboard if r.grid_point and np.isfinite(r.cv + r.train)]
    for family in dict.fromkeys(row.family for row in scored):
        rows = [row for row in scored if row.family == family]
        values = {
            name: list(dict.fromkeys(str(row.grid_point[name]) for row in rows))
            for name in rows[0].grid_point
        }
        along = max(values, key=lambda name: len(values[name]))
        lines: dict[str, list[LeaderboardRow]] = {}
        for row in rows:
            others = (f"{n}={v}" for n, v in row.grid_point.items() if n != along and values[n][1:])
            lines.setdefault(", ".join(others), []).append(row)
        best = sorted(lines, key=lambda name: min(map(trained.ranking.index, lines[name])))
        series = [
            Series(
                name or "validation",
                "marked",
                [values[along].index(str(row.grid_point[along])) for row in lines[name]],
                [row.cv for row in lines[name]],
            )
            for name in best[:_COLOURS]
        ]
        if len(lines) == 1:
            series.append(series[0]._replace(name="training", y=[row.train for row in rows]))
        note = f"The best {_COLOURS} of {len(lines)} lines." * (len(lines) > _COLOURS)
        title, label = f"Validation curve of {family}", METRICS[trained.metric].label
        if len(rows) > 1:
            yield chart(title, along, label, series, values[along], note)


def word_bars(words: WordWeights) -> list[Bar]:
    return bars([*words.highest.items(), *reversed(words.lowest.items())])


def identity_bars(bias: BiasResult) -> dict[str, list[Bar]]:
    """Return each term's score in neutral sentences, by kind, for the first class reported."""
    by_kind: dict[str, list[tuple[str, float]]] = {}
    for each in bias.term_scores:
        if each.texts == "neutral" and each.label == bias.term_scores[0].label:
            by_kind.setdefault(each.kind, []).append((each.term, each.score))
    return {kind: bars(scores) for kind, scores in by_kind.items()}


def confusion(details: ClassificationDetails) -> tuple[list[str], list[str], list[list[float]]]:
    """Return the rows' labels, the columns' and the matrix. Of many classes, the rarer are one."""
    labels, matrix = [each.label for each in details.per_class], np.array(details.confusion)
    if len(labels) <= _SHOWN_CLASSES:
        return labels, labels, matrix.tolist()
    shown = np.sort(np.argsort(-matrix.sum(axis=1), kind="stable")[: _SHOWN_CLASSES - 1])
    pooling = np.eye(len(labels))[shown]
    pooling = np.vstack([pooling, 1 - pooling.sum(axis=0)])
    pooled, right = pooling @ matrix @ pooling.T, np.zeros(len(pooling))
    right[-1] = pooling[-1] @ np.diag(matrix)
    pooled = np.column_stack([pooled[:, :-1], right, pooled[:, -1] - right])
    names, others = [labels[each] for each in shown], f"({len(labels) - len(shown)} others)"
    return [*names, others], [*names, "(others, right)", "(others, wrong)"], pooled.tolist()


def _effect_on(effect: Effect, run: RunResults) -> str:
    return f"probability of {effect.label}" if effect.label else run.plan.target


def effect_curve(effect: Effect, run: RunResults) -> Chart:
    curve, is_date = (
        [Series("", "marked", effect.knots, effect.scores)],
        run.plan.columns[effect.column].kind == "date",
    )
    y_label = _effect_on(effect, run)
    return chart(effect.column, effect.column, y_label, curve, x_format=as_day if is_date else None)


def effect_bars(effect: Effect, run: RunResults) -> tuple[str, list[Bar]]:
    some = f", for its {len(effect.levels)} commonest of {effect.n_levels:,} levels"
    title = f"{effect.column}: {_effect_on(effect, run)}" + some * (
        len(effect.levels) < effect.n_levels
    )
    return title, bars(
        sorted(zip(effect.levels, effect.scores, strict=True), key=lambda pair: -pair[1])
    )
