"""Classes that have an order: grades, ratings, low to high."""

import re
from typing import ClassVar, Self

import pandas as pd

from fairfit.config.params import TaskSettings
from fairfit.errors import UserError, some
from fairfit.metrics.classification import GRADES_OFF, WITHIN_ONE
from fairfit.metrics.metric import Metric
from fairfit.tables.labels import labels_of, name_words
from fairfit.tables.profiles import kind_of
from fairfit.tasks.classification import Multiclass, is_named_as_classes

_GRADE_WORDS = "grade rating ratings rate stars star quality score level severity stage rank mark"
_MORE_GRADE_WORDS = "satisfaction priority risk tier"
_MIN_PEAKED_VALUES = 5  # fewer rise and fall by chance
_MAX_GRADES = 20
_SCALES = [
    "none,very low,low,moderate,medium,mid,high,very high,urgent,critical",
    "very poor,very bad,bad,poor,fair,average,ok,good,very good,great,excellent",
    "strongly disagree,disagree,neutral,agree,strongly agree",
    "very dissatisfied,dissatisfied,neutral,satisfied,very satisfied",
    "very negative,negative,neutral,positive,very positive",
    "none,slight,mild,minor,moderate,major,serious,severe,critical,fatal",
    "bronze,silver,gold,platinum",
    "never,rarely,sometimes,often,usually,always",
    "xs,s,small,m,medium,l,large,xl",
]
_LETTER_GRADE = r"[a-g][-+]?"


def _ranks(labels: list[str]) -> list[float] | None:
    """Return numbers that put the labels in order, if they are of a known scale."""
    words = [" ".join(label.casefold().replace("_", " ").split()) for label in labels]
    for scale in (each.split(",") for each in _SCALES):
        if set(words) <= set(scale):
            return [scale.index(word) for word in words]
    if all(re.fullmatch(_LETTER_GRADE, word) for word in words):
        return [-ord(word[0]) + {"+": 0.3, "-": -0.3}.get(word[-1], 0) for word in words]
    starts = [re.match(r"\d+(\.\d+)?", word.replace(",", "")) for word in words]  # 1 star, 2 stars
    return [float(each[0]) for each in starts if each] if all(starts) else None


class Ordinal(Multiclass):
    name = "ordinal"
    settings: ClassVar = {"ordered": True}

    @classmethod
    def is_suggested_by(cls, target: pd.Series) -> bool:
        counts = target.value_counts().sort_index()
        if not 2 < len(counts) <= _MAX_GRADES or not super().is_suggested_by(target):
            return False
        words = f"{_GRADE_WORDS} {_MORE_GRADE_WORDS}".split()
        is_named = not set(name_words(str(target.name))).isdisjoint(words)
        if kind_of(target) == "number":
            rises = counts.diff().dropna() > 0
            has_one_peak = len(counts) >= _MIN_PEAKED_VALUES and rises.is_monotonic_decreasing
            return is_named or bool(
                has_one_peak and rises.iloc[0] and not is_named_as_classes(target)
            )
        labels = list(labels_of(pd.Series(counts.index)))
        are_words = not any(re.match(rf"(?i){_LETTER_GRADE}$|\d", label) for label in labels)
        return _ranks(labels) is not None and (is_named or are_words)

    @classmethod
    def from_counts(cls, counts: pd.Series, settings: TaskSettings) -> Self:
        labels = super().from_counts(counts, settings).classes
        if counts.index.dtype.kind in "if" or isinstance(counts.index, pd.CategoricalIndex):
            return cls(labels)
        if (ranks := _ranks(labels)) is None:
            raise UserError(
                f"task.ordered: the order of {some(labels)} is not known. Write it in schema.yaml,"
                f" as the `order` of {settings.target!r}."
            )
        return cls([label for _, label in sorted(zip(ranks, labels, strict=True))])

    @property
    def metrics(self) -> list[Metric]:
        return [*super().metrics, WITHIN_ONE, GRADES_OFF]
