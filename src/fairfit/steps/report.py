from pathlib import Path

import pandas as pd

from fairfit.bias.checking import BiasResult
from fairfit.config.params import Params
from fairfit.evaluation.evaluation import Evaluation
from fairfit.evaluation.outcome_tables import HeldOut, outcomes_from_table
from fairfit.files import load_result
from fairfit.preparation.cleaning import CleanResult
from fairfit.preparation.splitting import SplitIndices, SplitResult
from fairfit.report.pages import model_card, report_page
from fairfit.report.results import RunResults
from fairfit.report.summary import describe_run as describe
from fairfit.report.training_results import FinalizeResult, TrainResult
from fairfit.tables.results import IngestResult, ValidateResult

__all__ = ["describe", "load_run", "model_card", "report_page"]


def load_run(
    folder: str,
    table: pd.DataFrame,
    sides: pd.DataFrame,
    cv_predictions: pd.DataFrame,
    test_predictions: pd.DataFrame,
    params: Params,
) -> RunResults:
    """Return the results that the other stages saved in `folder`."""
    return RunResults(
        params,
        load_result(IngestResult, Path(folder, "ingest.json")),
        load_result(ValidateResult, Path(folder, "validate.json")),
        load_result(CleanResult, Path(folder, "clean.json")),
        load_result(SplitResult, Path(folder, "split.json")),
        load_result(TrainResult, Path(folder, "train.json")),
        load_result(Evaluation, Path(folder, "evaluate.json")),
        load_result(BiasResult, Path(folder, "bias_check.json")),
        load_result(FinalizeResult, Path(folder, "finalize.json")),
        table,
        SplitIndices.from_table(sides),
        HeldOut.from_table(cv_predictions),
        outcomes_from_table(test_predictions),
    )
