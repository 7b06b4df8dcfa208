"""The share of each subgroup against the one that the user expects."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.bias.estimates import ClusteredMean, Mean, gap_interval
from fairfit.bias.evidence import Representation
from fairfit.bias.findings import Measurement
from fairfit.config.params import Reference
from fairfit.errors import UserError
from fairfit.tables.labels import Spellings

_LIMIT = 0.2  # of the reference share


def representation(
    labels: Mapping[str, Array], clusters: Array, references: list[Reference]
) -> Iterator[Measurement]:
    for reference in references:
        if reference.column not in labels:
            raise UserError(
                f"bias_check.reference: {reference.column!r} is not in bias_check.sensitive."
            )
        values = labels[reference.column]
        inside = values == Spellings(sorted(set(values))).find(reference.group)
        mean = ClusteredMean(inside, np.ones(len(inside)), pd.factorize(clusters)[0])
        share, _ = mean.split(np.arange(len(inside)))
        exact = Mean(reference.share, 0, n_clusters=2, effective_size=2, is_rate=False)
        yield Measurement(
            "representation",
            f"{reference.column}={reference.group}",
            share.value / reference.share - 1,
            gap_interval(share, exact, reference.share),
            _LIMIT,
            Representation(reference.column, reference.group, share.value, reference.share),
        )
