"""The loader that an exported folder names to MLflow."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from fairfit.serving.model import Model, load


@dataclass(frozen=True)
class _Pyfunc:
    model: Model

    def predict(self, data: Any) -> pd.DataFrame:
        return self.model.predict(data if isinstance(data, pd.DataFrame) else pd.DataFrame(data))


def _load_pyfunc(path: str, config: Mapping[str, Any] | None = None) -> _Pyfunc:
    return _Pyfunc(load(path, (config or {}).get("trust", [])))
