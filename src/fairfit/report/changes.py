"""All that differs between two revisions of a project."""

from dataclasses import dataclass
from typing import Any

from fairfit.bias.summary import BiasChanges
from fairfit.evaluation.comparison import ModelComparison
from fairfit.evaluation.data_changes import DataChanges


@dataclass(frozen=True)
class ParamChange:
    old: Any
    new: Any


@dataclass(frozen=True)
class InputChanges:
    params: dict[str, ParamChange]
    data: DataChanges | None
    schema: bool
    code: bool


@dataclass(frozen=True)
class Comparison:
    old: str
    new: str
    models: ModelComparison
    changed: InputChanges
    bias: BiasChanges
    upgraded: list[str]  # the revisions that were rebuilt with another fairfit than their own
