"""What can be read off a simple model: its coefficients, its top splits or its strongest words."""

from dataclasses import dataclass, field

from fairfit.arrays import Real


@dataclass(frozen=True)
class Coefficient:
    term: str
    label: str  # of the class, if any
    value: Real


@dataclass(frozen=True)
class WordWeights:
    label: str
    highest: dict[str, Real]
    lowest: dict[str, Real]


@dataclass(frozen=True)
class TreeSplit:
    feature: str
    threshold: float | None  # None where the feature is an indicator
    above: TreeNode
    below: TreeNode


@dataclass(frozen=True)
class TreeNode:
    n_rows: int
    label: str
    value: Real  # the prediction, or the share of rows that have the label
    split: TreeSplit | None


@dataclass(frozen=True)
class Explanation:
    tree: TreeNode | None = None
    coefficients: list[Coefficient] = field(default_factory=list)
    words: list[WordWeights] = field(default_factory=list)
    log_target: bool = False
