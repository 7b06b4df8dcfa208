"""What the parts of the screen hand to its judgement."""

from dataclasses import dataclass

from fairfit.preparation.exclusions import Exclusion

MIN_ROWS = 10  # fewer are no evidence of a leak


@dataclass(frozen=True)
class Suspect:
    """Columns that predict the target too well."""

    exclusions: dict[str, Exclusion]
    unexplained: float  # 0 where they are a leak, however well the other columns do
