"""Sentences that go with predictions: warnings, reasons, and notes on a whole file."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.errors import some
from fairfit.metrics import METRICS
from fairfit.predictor.drift import FileSummary
from fairfit.predictor.novelty import (
    FarDate,
    NegativePrediction,
    OddRow,
    OutOfRange,
    RowWarning,
    UnknownInputs,
    UnseenLevel,
    UnusualPair,
)
from fairfit.predictor.predictor import Predictor
from fairfit.predictor.reasons import Reason
from fairfit.tables.labels import as_label, labels_of
from fairfit.tables.parsing import BadCell
from fairfit.tables.profiles import as_day
from fairfit.tables.rows import Role
from fairfit.wording import cell, count, figure, percent

_ODD_ROWS = {
    Role.BLANK: "the row is blank",
    Role.HEADER: "the row repeats the header",
    Role.NOTE: "the row looks like a note",
    Role.TOTAL: "the row looks like a total",
}
_MAX_SENTENCES = 4
_MAX_VALUE_CHARACTERS = 40


def warning_column(n_rows: int, warnings: Iterable[RowWarning]) -> Array:
    """Return all that is amiss in each row, as one short text. A cell gets one sentence."""
    by_row: dict[int, dict[str | None, RowWarning]] = defaultdict(dict)
    for each in warnings:
        by_row[each.row].setdefault(each.column, each)
    texts = np.full(n_rows, "", object)
    for row, by_column in by_row.items():
        if isinstance(odd := by_column.get(""), OddRow) and odd.role != Role.TOTAL:
            by_column = {"": odd}  # its cells are beside the point
        others = [name for name in by_column if name is not None]
        sentences = [_describe_warning(by_column[name]) for name in others[:_MAX_SENTENCES]]
        if more := others[_MAX_SENTENCES:]:
            sentences.append(f"also check {some(more)}")
        if unknown := by_column.get(None):
            sentences.append(_describe_warning(unknown))
        texts[row] = "; ".join(sentences)
    return texts


def describe_bad_cells(cells: list[BadCell]) -> str:
    first = f"row {cells[0].row}, {_describe_warning(cells[0])}"
    return f"{count(len(cells), 'cell')} cannot be read. The first is in {first}."


def describe_unseen_columns(names: list[str]) -> str:
    return f"Most values of {some(names)} did not occur in training."


def _describe_warning(warning: RowWarning) -> str:
    match warning:
        case OddRow(_, role, fault):
            return _ODD_ROWS.get(role, fault)
        case BadCell(_, column, value, reason):
            return f"{column}: {value[:_MAX_VALUE_CHARACTERS]!r} {reason}, so it counts as blank"
        case OutOfRange(_, column, value, span):
            known = f"{cell(span.minimum)} to {cell(span.maximum)}"
            return f"{column} is {cell(value)}, outside the known range ({known})"
        case FarDate(_, column, day):
            return f"{column} is {as_day(day)}, far from the known dates"
        case UnseenLevel(_, column, level):
            return f"{column} is {level!r}, which the model has never seen"
        case UnusualPair(_, _, values):
            together = " with ".join(f"{name} {cell(value)}" for name, value in values.items())
            return f"{together} is an unusual combination"
        case NegativePrediction(_, column):
            return f"{column} was never below zero in training"
        case UnknownInputs(_, names, True):
            return f"blank or absent, so taken as unknown: {some(names, 3)}"
        case UnknownInputs(_, names):
            return (
                "blank or absent, and taken as typical, so the prediction is too sure until"
                f" this old model is trained again: {some(names, 3)}"
            )


def describe_reason(reason: Reason, is_probability: bool) -> str:
    value = "blank" if pd.isna(reason.value) else as_label(reason.value)[:_MAX_VALUE_CHARACTERS]
    effect, unit = (100 * reason.effect, " points") if is_probability else (reason.effect, "")
    size = figure(float(f"{abs(effect):.3g}"))
    said = {"cell": f"is {value}", "word": f'has "{value}"', "text": "as a whole"}[reason.of]
    return f"{reason.column} {said} ({'+' if effect > 0 else '-'}{size}{unit})"


def row_names(table: pd.DataFrame, id_column: str | None) -> list[str]:
    """Return each row's id, or else where it stands in its source."""
    files, lines = (table.index.get_level_values(each) for each in ("_file", "_line"))
    named = table.index.levels[0].size > 1
    places = [f"{file} " * named + f"line {line}" for file, line in zip(files, lines, strict=True)]
    ids = labels_of(table[id_column]) if id_column in table else [None] * len(table)
    return [own or place for own, place in zip(ids, places, strict=True)]


def describe_count(summary: FileSummary) -> str:
    return f"Predicted {count(summary.n_rows)}, {summary.n_warned:,} of them with a warning."


def describe_file(summary: FileSummary) -> list[str]:
    lines = []
    if drifted := summary.drifted():
        lines.append(f"Drifted from the training data: {some(drifted, 8)}.")
    for name, last_day in list(summary.all_later().items())[:1]:
        lines.append(
            f"Every row is dated after the training data, whose {name} ends on {as_day(last_day)}. "
            "The model knows nothing of what has changed since."
        )
    return lines


def describe_model(predictor: Predictor) -> str:
    plan, performance = predictor.plan, predictor.performance
    inputs = predictor.ranked_inputs
    lines = [
        f"fairfit model of {plan.target!r}: {plan.task.type}, {predictor.ensemble.recipe.name}",
        f"  {count(len(inputs), 'input')}: {_few(inputs)}",
    ]
    if plan.task.has_threshold:
        lines.append(
            f"  Predicts {plan.classes[1]!r} from a probability of {percent(predictor.threshold)},"
            f" and else {plan.classes[0]!r}"
        )
    elif plan.task.is_classifier:
        lines.append(f"  {len(plan.classes)} classes: {_few(plan.classes)}")
    if (score := performance.test.get(performance.metric)) is not None:
        lines.append(f"  Test {METRICS[performance.metric].label}: {figure(score)}")
    return "\n".join(lines)


def _few(names: list[str]) -> str:
    return some([name[:_MAX_VALUE_CHARACTERS] for name in names], 6)
