"""The layout of model.json in format 2. A change here is a new format, and needs a migration."""

from typing import Annotated, Any, Literal

from pydantic import Field

from fairfit.arrays import Real
from fairfit.config.params import BiasCheck, Costs, Decision, Derived
from fairfit.features import categorical, numeric
from fairfit.features.sentences import SentenceEncoder
from fairfit.features.terms import Embeddings, TermEncoder
from fairfit.features.text import Vocabulary
from fairfit.features.trends import Trend
from fairfit.features.vectorizer import Combination, Exposure, Vectorizer
from fairfit.formats.entries import LightGBMEntry, NpyEntry, SkopsEntry
from fairfit.formats.stored import Stored
from fairfit.metrics.intervals import Estimate
from fairfit.models.boosting import Booster
from fairfit.models.ensemble import Candidate, Ensemble, Recipe
from fairfit.models.member import Member
from fairfit.models.network import Network
from fairfit.models.scikit_learn import SklearnEstimator
from fairfit.models.trees import Trees
from fairfit.predictor.joint import JointModel
from fairfit.predictor.marginals import Marginal
from fairfit.predictor.mixture import Mixture
from fairfit.predictor.pairs import CorrelatedPairs
from fairfit.predictor.predictor import Performance, Predictor
from fairfit.predictor.record import RowSketch, TrainingRecord
from fairfit.preparation.plan import Plan
from fairfit.selection.adjustment import Adjustment
from fairfit.selection.conformal import PredictionIntervals
from fairfit.tables.profiles import Profile, Span
from fairfit.tables.schema import Column, Seen
from fairfit.tasks.classification import ClassLink
from fairfit.tasks.counts import LogLink
from fairfit.tasks.regression import RegressionLink

Kind = Literal["number", "boolean", "date", "category", "text"]


# The table


class StoredSeen(Stored, of=Seen):
    range: tuple[str, str] | None
    sizes: tuple[float, float, float] | None
    levels: list[str]


class StoredColumn(Stored, of=Column):
    kind: Kind
    format: str | None
    unit: str | None
    percent: str
    utc: bool
    earliest_year: int | None
    missing: list[str]
    order: list[str]
    seen: StoredSeen


class StoredDerived(Stored, of=Derived):
    name: str
    value: str


class StoredPlan(Stored, of=Plan):
    target: str
    task_name: str
    classes: list[str]
    id: str | None
    weight: str | None
    key: list[str]
    features: dict[str, Kind]
    derive: list[StoredDerived]
    inputs: list[str]
    columns: dict[str, StoredColumn]
    headerless_columns: list[str]
    bounds: tuple[float | None, float | None]
    exposure: str | None
    blank_key: list[str]
    leaks: dict[str, Kind]


class StoredSpan(Stored, of=Span):
    minimum: float
    maximum: float
    low: float
    high: float


class StoredProfile(Stored, of=Profile):
    kind: Kind
    n_rows: int
    edges: list[float]
    top_levels: list[str]
    shares: list[float]
    typical: str
    span: StoredSpan | None
    levels: list[str] | None
    last_day: float | None


class StoredMarginal(Stored, of=Marginal):
    kind: Kind
    numbers: NpyEntry
    levels: list[str]
    shares: NpyEntry


class StoredMixture(Stored, of=Mixture):
    shares: NpyEntry
    means: NpyEntry
    factors: NpyEntry
    discrete: dict[int, NpyEntry]


class StoredJoint(Stored, of=JointModel):
    marginals: dict[str, StoredMarginal]
    mixture: StoredMixture


class StoredPairs(Stored, of=CorrelatedPairs):
    names: list[str]
    quantiles: list[NpyEntry]
    normal_scores: list[NpyEntry]
    first: NpyEntry
    second: NpyEntry
    correlations: NpyEntry
    bounds: NpyEntry


# Features


class StoredVocabulary(Stored, of=Vocabulary):
    word_ngrams: list[str]
    char_ngrams: list[str]
    masked: list[str]


class StoredCombination(Stored, of=Combination):
    columns: list[int]
    hashes: NpyEntry


class StoredExposure(Stored, of=Exposure):
    column: str
    typical: float


class StoredSentenceEncoder(Stored, of=SentenceEncoder):
    source: str
    revision: str | None
    weights_hash: str
    tokenizer_hash: str


class StoredVectorizer(Stored, of=Vectorizer):
    kinds: dict[str, Kind]
    levels: dict[str, list[str]]
    orders: dict[str, list[str]]
    vocabularies: dict[str, StoredVocabulary]
    number_names: list[str]
    quantities: list[str]
    coordinates: list[tuple[str, str]]
    combinations: list[StoredCombination]
    exposure: StoredExposure | None
    text_model: StoredSentenceEncoder | None


class StoredScaler(Stored, of=numeric.Scaler):
    type: Literal["scaler"] = "scaler"
    fill: NpyEntry
    centre: NpyEntry
    scale: NpyEntry


class StoredMissingIndicator(Stored, of=numeric.MissingIndicator):
    type: Literal["missing_indicator"] = "missing_indicator"
    columns: NpyEntry


class StoredSplines(Stored, of=numeric.Splines):
    type: Literal["splines"] = "splines"
    fill: NpyEntry
    columns: NpyEntry
    start: NpyEntry
    width: NpyEntry
    height: NpyEntry
    centre: NpyEntry


class StoredOneHot(Stored, of=categorical.OneHotEncoder):
    type: Literal["one_hot"] = "one_hot"
    columns: NpyEntry
    codes: NpyEntry


class _StoredLevels(Stored):
    column: int
    table: NpyEntry


class StoredOrdinal(_StoredLevels, of=categorical.OrdinalEncoder):
    type: Literal["ordinal"] = "ordinal"


class StoredFrequency(_StoredLevels, of=categorical.FrequencyEncoder):
    type: Literal["frequency"] = "frequency"


class StoredTarget(_StoredLevels, of=categorical.TargetEncoder):
    type: Literal["target"] = "target"


class StoredTerms(Stored, of=TermEncoder):
    type: Literal["terms"] = "terms"
    columns: NpyEntry
    weights: NpyEntry
    norm: float


class StoredEmbeddings(Stored, of=Embeddings):
    type: Literal["embeddings"] = "embeddings"
    centre: NpyEntry


StoredEncoder = Annotated[
    StoredScaler
    | StoredMissingIndicator
    | StoredSplines
    | StoredOneHot
    | StoredOrdinal
    | StoredFrequency
    | StoredTarget
    | StoredTerms
    | StoredEmbeddings,
    Field(discriminator="type"),
]


# Estimators


class StoredNetwork(Stored, of=Network):
    type: Literal["network"] = "network"
    weights: list[NpyEntry]
    biases: list[NpyEntry]


class StoredBooster(Stored, of=Booster):
    type: Literal["booster"] = "booster"
    booster: LightGBMEntry
    output: Literal["raw", "values", "probabilities"]


class StoredTrees(Stored, of=Trees):
    type: Literal["trees"] = "trees"
    n_features: int
    roots: NpyEntry
    children: NpyEntry
    features: NpyEntry
    thresholds: NpyEntry
    values: NpyEntry
    n_rows: NpyEntry


class StoredSklearn(Stored, of=SklearnEstimator):
    type: Literal["sklearn"] = "sklearn"
    estimator: SkopsEntry
    is_classifier: bool


class StoredRegressionLink(Stored, of=RegressionLink):
    type: Literal["regression"] = "regression"
    log_offset: float | None
    log_ceiling: float
    floor: float | None


class StoredLogLink(Stored, of=LogLink):
    type: Literal["log"] = "log"
    log_ceiling: float


class StoredClassLink(Stored, of=ClassLink):
    type: Literal["classes"] = "classes"
    n_classes: int
    present: list[int]
    absent_log_probability: float


class StoredTrend(Stored, of=Trend):
    column: int
    slope: float
    first: float
    last: float


class StoredMember(Stored, of=Member):
    trend: StoredTrend | None
    encoders: list[StoredEncoder]
    estimator: Annotated[
        StoredNetwork | StoredBooster | StoredTrees | StoredSklearn, Field(discriminator="type")
    ]
    link: Annotated[
        StoredRegressionLink | StoredLogLink | StoredClassLink, Field(discriminator="type")
    ]


# The model


class StoredCandidate(Stored, of=Candidate):
    name: str
    family: str
    encoding: str
    params: dict[str, Any]
    log_target: bool
    half_life: float | None
    detrend: bool
    step: int
    growth: float
    scale: float
    weight: float


class StoredRecipe(Stored, of=Recipe):
    automatic: bool
    seed: int
    n_rows: int
    masked: list[str]
    reweight: list[str]
    terms: list[str]
    candidates: list[StoredCandidate]
    temperature: float
    monotone: dict[str, int]
    time: str | None
    ignores_outliers: bool
    text_model: StoredSentenceEncoder | None


class StoredEnsemble(Stored, of=Ensemble):
    recipe: StoredRecipe
    vectorizer: StoredVectorizer
    members: list[StoredMember]


class StoredIntervals(Stored, of=PredictionIntervals):
    level: float
    vectorizer: StoredVectorizer
    error_models: list[StoredMember]
    edges: list[float]
    quantiles: list[float]
    floor: float | None
    ceiling: float | None


class StoredCosts(Stored, of=Costs):
    miss: float
    false_alarm: float


class StoredDecision(Stored, of=Decision):
    threshold: float
    best: Literal["f1"] | None
    recall: float | None
    top: float | None
    costs: StoredCosts | None


class StoredPerformance(Stored, of=Performance):
    metric: str
    decision: StoredDecision
    test: dict[str, float]
    ranked_inputs: list[str]
    importance: dict[str, float]


class StoredAdjustment(Stored, of=Adjustment):
    vectorizer: StoredVectorizer
    group_models: list[list[StoredMember]]
    weights: list[float]
    pivot: float
    temperature: float


class StoredEstimate(Stored, of=Estimate):
    value: float
    low: Real
    high: Real


class StoredSketch(Stored, of=RowSketch):
    sums: NpyEntry
    repeated_share: float


class StoredRecord(Stored, of=TrainingRecord):
    data_hash: str
    params_hash: str
    scores: dict[str, StoredEstimate]
    baseline: dict[str, float]
    expected: dict[str, float]
    rows: StoredSketch
    derive: list[StoredDerived]
    filter: str | None
    group: str | None
    time: str | None
    last_time: float | None


class StoredPredictor(Stored, of=Predictor):
    plan: StoredPlan
    ensemble: StoredEnsemble
    threshold: float
    intervals: StoredIntervals | None
    profiles: dict[str, StoredProfile]
    pairs: StoredPairs
    performance: StoredPerformance
    adjustment: StoredAdjustment | None
    joint: StoredJoint | None
    record: StoredRecord | None
    bias_check: BiasCheck | None  # as in params.yaml, which every later release reads too
