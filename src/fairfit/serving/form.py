"""The form that a model's columns make, and what one filled-in form predicts."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from fairfit.files import Json
from fairfit.predictor.predictor import Predictor
from fairfit.report.charts import bars
from fairfit.wording import cell

_MAIN_FIELDS = 8
_MOST_CHOICES = 300


@dataclass(frozen=True)
class Field:
    key: str  # in the page, where the column's own name could mean something
    name: str
    kind: str
    choices: list[str]
    hint: str
    main: bool


def fields_of(predictor: Predictor) -> list[Field]:
    """The columns that matter most come first."""
    plan, known = predictor.plan, predictor.familiarity
    fields = []
    for rank, name in enumerate(predictor.record.importance or plan.inputs):
        column, span = plan.columns[name], known.spans.get(name)
        choices = (
            ["True", "False"]
            if column.kind == "boolean"
            else column.order or known.levels.get(name, [])
        )
        hint = f"{cell(span.least)} to {cell(span.most)}" if span else ""
        key, main = f"field{plan.inputs.index(name)}", rank < _MAIN_FIELDS or column.kind == "text"
        fields.append(
            Field(
                key, name, column.kind, choices if len(choices) <= _MOST_CHOICES else [], hint, main
            )
        )
    return fields


def first_entries(predictor: Predictor) -> dict[str, str]:
    """Where the model has learnt what a blank means, such as no garage, a field that is merely
    skipped must not say so. It starts with a typical value, which can be cleared."""
    meaningful = predictor.profiles.keys() - predictor.familiarity.never_blank
    return {name: predictor.profiles[name].typical for name in meaningful}


def answer_to(predictor: Predictor, row: Mapping[str, str]) -> Json:
    answer: Json = (
        predictor.predict(pd.DataFrame([row], dtype="str"), reasons=True)
        .astype(object)
        .iloc[0]
        .to_dict()
    )
    chances = sorted(
        ((label, answer[f"proba_{label}"]) for label in predictor.plan.classes),
        key=lambda pair: -pair[1],
    )
    return answer | {"chances": bars(chances[:8])}
