"""All that a run found."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from fairfit.arrays import sample_rows
from fairfit.bias.checking import BiasResult
from fairfit.config.params import Params
from fairfit.evaluation.evaluation import Evaluation
from fairfit.evaluation.outcome_tables import HeldOut
from fairfit.exploration.exploring import Exploration, Target, explore
from fairfit.metrics.metric import Outcomes
from fairfit.preparation.cleaning import CleanResult
from fairfit.preparation.plan import Plan
from fairfit.preparation.splitting import SplitIndices, SplitResult
from fairfit.report.training_results import FinalizeResult, TrainResult
from fairfit.tables.results import IngestResult, ValidateResult

_EXPLORED_ROWS = 100_000


@dataclass(frozen=True)
class RunResults:
    params: Params
    ingested: IngestResult
    validated: ValidateResult
    cleaned: CleanResult
    split: SplitResult
    trained: TrainResult
    evaluation: Evaluation
    bias: BiasResult
    finalized: FinalizeResult
    table: pd.DataFrame  # after clean
    indices: SplitIndices
    cv: HeldOut
    test_outcomes: Outcomes

    @property
    def plan(self) -> Plan:
        return self.cleaned.plan

    @cached_property
    def held_out(self) -> HeldOut:
        """The rows of `table` that were scored by a model that never saw them."""
        rows = np.concatenate([self.indices.train[self.cv.rows], self.indices.test])
        return HeldOut(rows, Outcomes.concatenate([self.cv.outcomes, self.test_outcomes]))

    @cached_property
    def explored(self) -> Exploration:
        """A look at the training rows alone."""
        plan, train = self.plan, self.indices.train
        rows = self.table.iloc[train[sample_rows(len(train), _EXPLORED_ROWS)]]
        kinds = {plan.target: plan.columns[plan.target].kind} | plan.features
        return explore(rows, kinds, Target.of(rows[plan.target], plan.task))

    @property
    def in_project(self) -> bool:
        """Whether the run wrote the files of a project, which its pages may then name."""
        return self.ingested.md5 is not None
