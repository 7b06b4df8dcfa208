import pandas as pd

from fairfit.config.params import Params
from fairfit.errors import say
from fairfit.files import Json
from fairfit.preparation.plan import Plan
from fairfit.preparation.splitting import sides_table, split_rows


def split(
    table: pd.DataFrame, cleaned: Json, params: Params
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame, Json]:
    """The training rows, the test rows, where each came from in `table`, and a summary."""
    sides, notes = split_rows(table, Plan.model_validate(cleaned["plan"]), params.split)
    train, test = (table.iloc[rows].reset_index(drop=True) for rows in sides)
    say("\n".join([f"{len(train):,} rows to train on and {len(test):,} to test on.", *notes]))
    return (
        train,
        test,
        sides_table(sides),
        {"train_rows": len(train), "test_rows": len(test), "notes": notes},
    )
