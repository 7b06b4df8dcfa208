from collections.abc import Mapping

import pandas as pd

from fairfit.config.params import Params
from fairfit.evidence.saved_outcomes import table_outcomes
from fairfit.files import Json
from fairfit.report.pages import model_card, report_page
from fairfit.report.results import Results


def report(
    details: Mapping[str, Json], train: pd.DataFrame, predictions: pd.DataFrame, params: Params
) -> tuple[str, str, str]:
    """The HTML report, the model card and a summary for the terminal, from the stages' details."""
    results = Results(params, details, train, table_outcomes(predictions))
    return report_page(results), model_card(results), results.summary()
