import pandas as pd

from fairfit.config.params import Params
from fairfit.errors import say
from fairfit.files import Json
from fairfit.preparation.cleaning import clean_table
from fairfit.tables.schema import Schema
from fairfit.wording import count


def clean(table: pd.DataFrame, schema: Schema, params: Params) -> tuple[pd.DataFrame, Json]:
    """The usable rows with their derived columns, and the plan that later stages follow."""
    cleaned = clean_table(table, schema.columns, params)
    features = list(cleaned.plan.kinds)
    say(f"Kept {count(len(cleaned.table))} and {count(len(features), 'feature')}.")
    for name, reason in cleaned.excluded.items():
        say(f"  Excluded {name}: {reason}")
    for reason, rows in cleaned.dropped.items():
        say(f"  Dropped {count(rows)}: {reason}")
    return cleaned.table, {
        "features": features,
        "excluded": cleaned.excluded,
        "dropped": cleaned.dropped,
        "target_filter": cleaned.target_filter,
        "plan": cleaned.plan.model_dump(mode="json", exclude_defaults=True),
    }
