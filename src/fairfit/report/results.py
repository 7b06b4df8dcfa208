"""All that a run found."""

from dataclasses import dataclass

import pandas as pd

from fairfit.bias.checking import BiasResult
from fairfit.config.params import Params
from fairfit.evaluation.evaluation import Evaluation
from fairfit.metrics.metric import Outcomes
from fairfit.preparation.cleaning import CleanResult
from fairfit.preparation.plan import Plan
from fairfit.preparation.splitting import SplitResult
from fairfit.report.training_results import FinalizeResult, TrainResult
from fairfit.tables.results import IngestResult, ValidateResult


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
    training_rows: pd.DataFrame
    test_outcomes: Outcomes

    @property
    def plan(self) -> Plan:
        return self.cleaned.plan

    @property
    def in_project(self) -> bool:
        """Whether the run wrote the files of a project, which its pages may then name."""
        return self.ingested.md5 is not None
