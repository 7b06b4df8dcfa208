"""Every key of params.yaml, with its default."""

import re
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from fairfit.config.documents import Section, checked, require_sound_yaml
from fairfit.errors import UserError
from fairfit.files import load_text


def _as_text(value: Any) -> Any:
    return str(value) if isinstance(value, bool | int | float) else value


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


# YAML makes numbers of the column name 2024 and of the label 1.
Text = Annotated[str, BeforeValidator(_as_text)]
Texts = Annotated[list[Text], BeforeValidator(_as_list)]
Share = Annotated[float, Field(gt=0, lt=1)]
Seed = Annotated[int, Field(ge=0, lt=2**31)]
DateOrder = Literal["day-first", "month-first"]
DecimalMark = Literal["point", "comma"]
Criterion = Literal[
    "false_positive_rate",
    "false_negative_rate",
    "signed_error",
    "identity_swap",
    "probe",
    "selection_rate",
    "precision",
    "calibration",
    "error",
    "counterfactual",
    "weak_slice",
    "representation",
]


class KnownBiases(Section):
    historical: Text | None = None
    representation: Text | None = None
    measurement: Text | None = None
    aggregation: Text | None = None
    evaluation: Text | None = None
    deployment: Text | None = None


class Card(Section):
    """What only a person can answer, for the model card."""

    use: Text | None = None
    not_for: Text | None = None
    error_cost: Text | None = None
    biases: KnownBiases = Field(default_factory=KnownBiases)
    feedback: Text | None = None


class TaskSettings(Section):
    target: Text
    type: str  # one that `fairfit.tasks` knows
    positive: Text | None = None
    id: Text | None = None
    weight: Text | None = None
    exposure: Text | None = None
    loss: Literal["squared_error", "poisson", "tweedie"] = "squared_error"
    ordered: bool = False
    bounds: tuple[float | None, float | None] | None = None
    card: Card = Field(default_factory=Card)
    tolerance: Text = "10%"

    @model_validator(mode="after")
    def _number_or_percent(self) -> Self:
        if not re.fullmatch(r"\d+(\.\d+)?\s*%?", self.tolerance):
            raise ValueError("tolerance is a number of units (5000) or a percentage (10%).")
        return self


class Reading(Section):
    """What to assume where a file does not make it plain."""

    sheet: Text | None = None
    encoding: str | None = None
    separator: Annotated[str, Field(pattern=r'^([^"\r\n]|tab|\\t)$')] | None = None
    header_row: Annotated[int, Field(ge=0)] | None = None
    columns: Texts = []
    dates: DateOrder | None = None
    decimal: DecimalMark | None = None


class Ingest(Reading):
    source: str


class Validate(Section):
    max_bad_rows: Annotated[float, Field(ge=0, le=1)] = 0.01


class Derived(Section):
    name: Text
    value: Text


class Excluded(Section):
    """A column that was once found to be an identifier, or a leak of the target `of`."""

    column: Text
    of: Text | None = None


class Clean(Section):
    features: Texts = []
    drop: Texts = []
    keep: Texts = []
    excluded: list[Excluded] = []
    filter: str | None = None
    derive: list[Derived] = []
    missing: Literal["impute", "drop_rows"] = "impute"
    oversampled: Literal["drop", "keep"] = "drop"


class Split(Section):
    method: Literal["stable", "random", "stratified", "time", "given"] = "stable"
    test_size: Share = 0.25
    seed: Seed = 42
    key: Texts = []
    duplicates: Literal["together", "apart"] = "together"
    near_copies: Literal["together", "apart"] = "apart"
    blank_key: Literal["row", "inputs"] = "inputs"
    group: Text | None = None
    time: Text | None = None
    test_file: str | None = None
    earlier: str | None = None

    @model_validator(mode="after")
    def _method_has_what_it_needs(self) -> Self:
        if self.method == "time" and not self.time:
            raise ValueError("the method 'time' needs split.time, the column to order rows by.")
        if self.method == "given" and not self.test_file:
            raise ValueError(
                "the method 'given' needs split.test_file: a file in the folder ingest.source."
            )
        return self


class Costs(Section):
    miss: Annotated[float, Field(gt=0)]
    false_alarm: Annotated[float, Field(gt=0)]


class Decision(Section):
    threshold: Annotated[float, Field(ge=0, le=1)] = 0.5
    best: Literal["f1"] | None = None
    recall: Annotated[float, Field(gt=0, le=1)] | None = None
    top: Share | None = None
    costs: Costs | None = None

    @model_validator(mode="after")
    def _one_rule(self) -> Self:
        rules = list(self.model_dump(exclude_defaults=True))
        if len(rules) > 1:
            raise ValueError(f"give one rule, not {' and '.join(rules)}. Set the other to null.")
        return self

    @property
    def has_aim(self) -> bool:
        """Whether the threshold is chosen for a purpose, and not given."""
        return bool(self.best or self.recall or self.top or self.costs)


class Mitigate(Section):
    constrain: Texts = []
    reweight: Texts = []
    mask: bool = False
    terms: Texts = []


class Monotone(Section):
    increasing: Texts = []
    decreasing: Texts = []

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if both := sorted(set(self.increasing) & set(self.decreasing)):
            raise ValueError(f"{both[0]!r} cannot be both increasing and decreasing.")
        return self

    @property
    def directions(self) -> dict[str, int]:
        return dict.fromkeys(self.increasing, 1) | dict.fromkeys(self.decreasing, -1)


class Train(Section):
    model: Annotated[Texts, Field(min_length=1)] = ["auto"]
    params: dict[str, Any] = {}
    search: dict[str, Annotated[list[Any], Field(min_length=1)]] = {}
    metric: str = "auto"
    folds: Annotated[int, Field(ge=2, le=100)] = 5
    seed: Seed = 42
    target_transform: Literal["auto", "none", "log"] = "auto"
    outliers: Literal["ignore", "keep"] = "ignore"
    effort: Literal["fast", "thorough"] = "fast"
    decision: Decision = Field(default_factory=Decision)
    interval: Share = 0.9
    text_model: str | None = None
    monotone: Monotone = Field(default_factory=Monotone)
    mitigate: Mitigate = Field(default_factory=Mitigate)


class Probe(Section):
    text: Text
    expect: Text


class Identities(Section):
    kind: Text
    terms: Texts


class Reference(Section):
    column: Text
    group: Text
    share: Share


class Justified(Section):
    """A sensitive column that rightly drives the outcome."""

    column: Text
    reason: Annotated[Text, Field(pattern=r"\S")]


class BiasCheck(Section):
    sensitive: Texts = []
    justified: list[Justified] = []
    tolerance: Annotated[float, Field(gt=0)] = 0.1
    criteria: Annotated[list[Criterion], BeforeValidator(_as_list)] = []
    identities: list[Identities] = []
    not_identities: Texts = []
    probes: list[Probe] = []
    reference: list[Reference] = []


class Limit(Section):
    metric: str
    min: float | None = None
    max: float | None = None

    @model_validator(mode="after")
    def _has_a_bound(self) -> Self:
        if self.min is None and self.max is None:
            raise ValueError("a limit needs min or max.")
        return self


class Accepted(Section):
    id: str
    reason: Text = ""


class Check(Section):
    limits: list[Limit] = []
    accepted: list[Accepted] = []


class Params(Section):
    code: str
    task: TaskSettings
    ingest: Ingest
    validation: Validate = Field(default_factory=Validate, alias="validate")
    clean: Clean = Field(default_factory=Clean)
    split: Split = Field(default_factory=Split)
    train: Train = Field(default_factory=Train)
    bias_check: BiasCheck = Field(default_factory=BiasCheck)
    check: Check = Field(default_factory=Check)


@lru_cache(maxsize=4)  # a command reads the same file several times
def parse_params(text: str, source: str = "params.yaml") -> Params:
    from ruamel.yaml import YAML  # late, since it adds warning filters
    from ruamel.yaml.error import YAMLError

    require_sound_yaml(text, source)
    try:
        # DVC's own parser: PyYAML would read 1e-6 as text and the label `no` as false.
        given = YAML(typ="safe").load(text)
    except YAMLError as error:
        raise UserError(f"{source} is not valid YAML: {error}") from None
    return checked(Params, given, source)


def load_params(path: str | Path = "params.yaml") -> Params:
    if not Path(path).exists():
        raise UserError(f"There is no {path} here. Go to a project, or make one: fairfit init.")
    return parse_params(load_text(path), str(path))
