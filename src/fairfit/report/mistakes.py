"""The tables of the worst-predicted rows and of likely wrong labels."""

from collections.abc import Iterator
from typing import NamedTuple

from fairfit.arrays import Array
from fairfit.evaluation.mistakes import mistakes
from fairfit.report.predictions import row_names
from fairfit.report.results import RunResults
from fairfit.wording import cell, count, figure, percent


class RowTable(NamedTuple):
    title: str
    note: str
    rows: list[tuple[str, str, str]]  # each row's name, its label and its prediction


def mistake_tables(run: RunResults) -> Iterator[RowTable]:
    plan, outcomes = run.plan, run.held_out.outcomes
    found = mistakes(outcomes, plan.task)

    def described(row: int) -> tuple[str, str]:
        actual, predicted = outcomes.y_true[row], outcomes.y_pred[row]
        if not plan.task.is_classifier:
            return cell(actual), figure(predicted)
        probability = percent(outcomes.y_score[row, predicted])
        return plan.classes[actual], f"{plan.classes[predicted]} ({probability})"

    def listed(rows: Array) -> list[tuple[str, str, str]]:
        names = row_names(run.table.iloc[run.held_out.rows[rows]], plan.id)
        return [(name, *described(row)) for name, row in zip(names, rows, strict=True)]

    yield RowTable("The worst-predicted rows", "", listed(found.worst))
    note = "No label stands out."
    if found.n_doubted:
        note = f"The model would hardly ever expect the label of {count(found.n_doubted)}."
        if found.n_expected is not None:
            note += f" About {found.n_expected:,.0f} would be so if all labels were right."
        note += " Check them at their source: a rare case looks the same."
    yield RowTable("Likely wrong labels", note, listed(found.doubted))
