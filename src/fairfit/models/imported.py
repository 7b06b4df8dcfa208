"""An estimator of the user's, named by its import path."""

from dataclasses import dataclass

from fairfit.errors import UserError
from fairfit.models.boosting_params import MAIN_NAMES
from fairfit.models.family import Hyperparameters
from fairfit.models.scikit_learn import SklearnEstimator, SklearnFamily
from fairfit.models.skops_files import dump_estimator, load_estimator
from fairfit.tasks.task import Task


@dataclass(frozen=True)
class Imported(SklearnFamily):
    may_hold_rows: bool = True  # an SVM does, and we cannot tell of others

    def import_path(self, task: Task) -> str:
        return self.name

    def param_names(self, task: Task) -> set[str]:
        names = super().param_names(task)
        is_lightgbm = self.estimator_class(task).__module__.startswith("lightgbm.")
        return names | MAIN_NAMES.keys() if is_lightgbm else names

    def needs_calibration(self, task: Task, params: Hyperparameters) -> bool:
        return task.is_classifier and not hasattr(self.build(task, params, 0), "predict_proba")

    def require_suitable(self, task: Task, params: Hyperparameters) -> None:
        from sklearn.base import is_classifier

        try:
            classifies = is_classifier(self.build(task, params, 0))
        except (TypeError, AttributeError) as error:
            raise UserError(f"train.model: cannot build {self.name}: {error}") from error
        if classifies != task.is_classifier:
            raise UserError(f"train.model: {self.name} is not for {task.type}.")

    def require_savable(self, fitted: SklearnEstimator) -> None:
        try:
            load_estimator(dump_estimator(fitted.estimator), trusted=[self.name])
        except Exception as error:  # skops raises whatever the object does
            raise UserError(
                f"train.model: {self.name} cannot be saved and loaded without code. {error}"
            ) from error
