"""What `fairfit.fit` returns."""

import warnings
from contextlib import chdir
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from fairfit.errors import as_path
from fairfit.files import Json, save_text, to_document
from fairfit.preparation.guessing import Guesses
from fairfit.project.changes import Changes
from fairfit.report.guesses import describe_guesses
from fairfit.report.pages import inline_frame, model_card, report_page
from fairfit.report.results import RunResults
from fairfit.report.summary import describe_run
from fairfit.serving.model import Model
from fairfit.steps import bias_check, clean, evaluate, train, validate


@dataclass(frozen=True, repr=False, eq=False)
class Run:
    """A model and the evidence about it. In a notebook, it shows its report."""

    model: Model  # for use: refitted on all rows
    tested_model: Model  # that the scores describe: fitted on the training rows
    results: RunResults
    _guesses: Guesses
    _cells: pd.DataFrame
    _test_rows: pd.DataFrame  # as the user gave them
    _typed_test_rows: pd.DataFrame

    def __repr__(self) -> str:
        return "\n".join([*describe_guesses(self._guesses), describe_run(self.results)])

    def _repr_html_(self) -> str:
        return inline_frame(report_page(self.results))

    @property
    def params(self) -> Json:
        """The sections of params.yaml, with all that was guessed."""
        return self.results.params.model_dump(by_alias=True, exclude={"code"})

    @cached_property
    def metrics(self) -> dict[str, Json]:
        """What the pipeline writes to metrics/<stage>.json, by stage."""
        results = self.results
        by_stage = {
            "validate": validate.metrics(results.validated),
            "clean": clean.metrics(results.cleaned),
            "train": train.metrics(results.trained, results.params),
            "evaluate": evaluate.metrics(results.evaluation),
            "bias_check": bias_check.metrics(results.bias),
        }
        return {stage: to_document(metrics) for stage, metrics in by_stage.items()}

    @cached_property
    def test_predictions(self) -> pd.DataFrame:
        """The test rows, with their own index, beside the predictions of `tested_model`."""
        plan, rows = self.results.plan, self._test_rows.copy(deep=False)
        # With its target, a row whose inputs are all missing is not taken for a blank one.
        predictions = self.tested_model.predict(self._typed_test_rows[[*plan.inputs, plan.target]])
        for name, values in predictions.items():
            rows[f"{name} (model)" if name in rows else name] = values.array
        return rows

    def report(self, path: str | Path | None = None) -> str | None:
        """Write the HTML report to `path`, or return it if there is none."""
        return _written(report_page(self.results), path)

    def model_card(self, path: str | Path | None = None) -> str | None:
        """Write the model card, in Markdown, to `path`, or return it if there is none."""
        return _written(model_card(self.results), path)

    def save(self, path: str | Path) -> None:
        """Write `model` to a file for `fairfit.load`, `fairfit predict` and `fairfit serve`."""
        self.model.save(path)

    def to_project(self, folder: str | Path) -> None:
        """Set up `folder` as `fairfit init` would. `dvc repro` there gives this run's results."""
        with warnings.catch_warnings(), Changes() as changes:
            from fairfit.project.creation import init_from_table  # its imports add warning filters

            folder = changes.make_folder(as_path(folder))
            with chdir(folder):
                init_from_table(self._cells, self.results.params, self._guesses.columns)


def _written(text: str, path: str | Path | None) -> str | None:
    if path is None:
        return text
    save_text(text, as_path(path))
    return None
