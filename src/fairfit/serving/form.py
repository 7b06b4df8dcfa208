"""The form that a model's columns make, and what one filled-in form predicts."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from fairfit.errors import UserError
from fairfit.predictor.predictor import Predictor
from fairfit.predictor.reasons import reasons_for
from fairfit.report.charts import Bar, bars
from fairfit.serving.model import Model
from fairfit.wording import cell

_MAIN_FIELDS = 8
_MAX_CHOICES = 300
_SHOWN_CLASSES = 8


@dataclass(frozen=True)
class Field:
    key: str  # in the page, where the column's own name could mean something
    name: str
    kind: str
    choices: list[str]
    hint: str
    main: bool


@dataclass(frozen=True)
class Answer:
    prediction: Any
    interval: tuple[float, float] | None
    probabilities: list[Bar]
    warning: str
    raised_by: list[str]
    lowered_by: list[str]


def fields_of(predictor: Predictor) -> list[Field]:
    """Return the fields, those that matter most first."""
    plan, fields = predictor.plan, []
    for rank, name in enumerate(predictor.performance.ranked_inputs or plan.inputs):
        column, profile = plan.columns[name], predictor.profiles[name]
        levels = ["True", "False"] if column.kind == "boolean" else column.order or profile.levels
        fields.append(
            Field(
                key=f"field{plan.inputs.index(name)}",
                name=name,
                kind=column.kind,
                choices=levels if levels and len(levels) <= _MAX_CHOICES else [],
                hint=f"{cell(s.minimum)} to {cell(s.maximum)}" if (s := profile.span) else "",
                main=rank < _MAIN_FIELDS or column.kind == "text",
            )
        )
    return fields


def first_entries(predictor: Predictor) -> dict[str, str]:
    """Return a typical value for each field in which the model has learnt what a blank means.

    A skipped field must not say "no garage". The value can be cleared.
    """
    return {name: each.typical for name, each in predictor.profiles.items() if each.has_missing}


def answer_to(model: Model, entered: Mapping[str, str]) -> Answer:
    if not any(map(str.strip, entered.values())):
        raise UserError("Fill in at least one field.")
    predictor, predictions = (
        model.predictor,
        model.predictions_for(pd.DataFrame([entered], dtype="str")),
    )
    row = model.to_frame(predictions, reasons=False).astype(object).iloc[0]
    [reasons] = reasons_for(predictor, predictions.inputs)
    probabilities = [(label, row[f"proba_{label}"]) for label in predictor.plan.classes]
    return Answer(
        row["prediction"],
        (row["lower"], row["upper"]) if predictor.intervals else None,
        bars(sorted(probabilities, key=lambda pair: -pair[1])[:_SHOWN_CLASSES]),
        row["warning"],
        model.in_words(reasons.up),
        model.in_words(reasons.down),
    )
