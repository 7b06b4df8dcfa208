"""The form that a model's columns make, and what one filled-in form predicts."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from fairfit.errors import UserError
from fairfit.predictor.novelty import UnknownInputs
from fairfit.predictor.predictor import Predictor
from fairfit.predictor.reasons import reasons_for
from fairfit.report.charts import Bar, bars
from fairfit.report.predictions import warning_column
from fairfit.serving.model import Model
from fairfit.serving.output import in_words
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
    may_be_none: bool  # training had blanks in it, so a blank means something to the model

    @property
    def none_key(self) -> str:
        return f"{self.key}-none"


@dataclass(frozen=True)
class Answer:
    prediction: Any
    interval: tuple[float, float] | None
    probabilities: list[Bar]
    n_unknown: int
    warning: str
    faulty: set[str]  # the columns that the warning is about
    raised_by: list[str]
    lowered_by: list[str]


def fields_of(predictor: Predictor) -> list[Field]:
    """Return the fields, those that matter most first."""
    plan, fields = predictor.plan, []
    for rank, name in enumerate(predictor.ranked_inputs):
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
                may_be_none=profile.has_missing,
            )
        )
    return fields


def known_cells(fields: list[Field], form: Mapping[str, str]) -> dict[str, str]:
    """Return what was typed, and a blank where "none" was ticked. Other fields are unknown."""
    typed = [(field, form.get(field.key, "").strip()) for field in fields]
    return {f.name: text for f, text in typed if text or form.get(f.none_key)}


def answer_to(model: Model, cells: Mapping[str, str]) -> Answer:
    if not any(cells.values()):
        raise UserError("Fill in at least one field.")
    predictor = model.predictor
    predictions = model.predictions_for(pd.DataFrame([cells], dtype="str"), partial=True)
    row = {name: values.tolist()[0] for name, values in predictions.columns.items()}
    [reasons] = reasons_for(predictor, predictions.inputs, predictions.unknown)
    probabilities = [(label, row[f"proba_{label}"]) for label in predictor.plan.classes]
    warnings = [
        each
        for each in predictions.warnings
        if not (isinstance(each, UnknownInputs) and each.is_allowed_for)
    ]
    return Answer(
        row["prediction"],
        (row["lower"], row["upper"]) if predictor.intervals else None,
        bars(sorted(probabilities, key=lambda pair: -pair[1])[:_SHOWN_CLASSES]),
        int(predictions.unknown.sum()),
        warning_column(1, warnings)[0],
        {each.column for each in warnings if each.column},
        in_words(reasons.up, predictor),
        in_words(reasons.down, predictor),
    )
