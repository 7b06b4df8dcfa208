"""Writing down in params.yaml the exclusions that the last run found, so that none lapses."""

import io
from pathlib import Path

from ruamel.yaml import YAML

from fairfit.config.params import load_params
from fairfit.errors import UserError
from fairfit.files import load_result, load_text, save_text
from fairfit.preparation.cleaning import CleanResult
from fairfit.preparation.screening import as_recorded

_LAST_RUN = Path("reports/clean.json")


def record_exclusions() -> list[str]:
    """Return the columns that were added to `clean.excluded`."""
    try:
        cleaned = load_result(CleanResult, _LAST_RUN)
    except (OSError, ValueError, UserError):  # nothing has run yet, with this version
        return []
    known = load_params().clean.excluded
    found = [e for e in as_recorded(cleaned.exclusions, cleaned.plan.target) if e not in known]
    if found:
        yaml, text = YAML(), io.StringIO()
        yaml.width, yaml.preserve_quotes = 4096, True
        document = yaml.load(load_text("params.yaml"))
        entries = document.setdefault("clean", {}).setdefault("excluded", [])
        entries.extend(each.model_dump(exclude_none=True) for each in found)
        yaml.dump(document, text)
        save_text(text.getvalue(), "params.yaml")
    return [each.column for each in found]
