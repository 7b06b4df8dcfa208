"""What a final model keeps of its training, to be monitored from its file alone."""

from dataclasses import dataclass

import numpy as np

from fairfit.arrays import Array
from fairfit.config.params import Derived
from fairfit.metrics.intervals import Estimate

_ROWS_PER_BUCKET = 8
_MAX_BUCKETS = 16_384
_MIN_SEEN_SHARE = 0.03
_MAX_REPEATED_SHARE = 0.3


@dataclass(frozen=True)
class RowSketch:
    """A count sketch of the training rows. It shows whether many rows are among them, not which."""

    sums: Array
    repeated_share: float  # of the rows. So many new rows may equal one by chance.

    @classmethod
    def of(cls, hashes: Array) -> RowSketch:
        distinct, counts = np.unique(hashes, return_counts=True)
        n_buckets = int(np.clip(len(distinct) // _ROWS_PER_BUCKET, 1, _MAX_BUCKETS))
        return cls(_signed_sums(distinct, n_buckets), float(1 - (counts == 1).sum() / len(hashes)))

    @property
    def tells_rows_apart(self) -> bool:
        return self.repeated_share < _MAX_REPEATED_SHARE

    def seen_share(self, hashes: Array) -> float:
        """Return about what share of these rows were trained on, or 0 where it may be none."""
        distinct = np.unique(hashes)
        own, old = _signed_sums(distinct, len(self.sums)).astype(float), self.sums.astype(float)
        share, error = own @ old / len(distinct), np.sqrt(np.mean(old**2) / len(distinct))
        is_plain = share > self.repeated_share + max(_MIN_SEEN_SHARE, 3 * error)
        return float(min(share, 1)) if is_plain else 0


def _signed_sums(hashes: Array, n_buckets: int) -> Array:
    buckets, signs = (hashes >> np.uint64(1)) % np.uint64(n_buckets), 1 - 2.0 * (hashes % 2)
    return np.bincount(buckets.astype(int), signs, n_buckets).astype(np.int16)


@dataclass(frozen=True)
class TrainingRecord:
    data_hash: str
    params_hash: str
    scores: dict[str, Estimate]  # on rows that were held out
    baseline: dict[str, float]
    expected: dict[str, float]  # the scores that the model itself expected on those rows
    rows: RowSketch
    derive: list[Derived]  # that the filter and the time need
    filter: str | None  # that the rows passed
    group: str | None
    time: str | None  # a column or an expression
    last_time: float | None
