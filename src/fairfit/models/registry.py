"""The model families by name."""

from fairfit.errors import UserError, nearest
from fairfit.models import baseline, boosting, knn, linear, neural, trees
from fairfit.models.family import Family
from fairfit.models.imported import Imported

FAMILIES = {
    family.name: family
    for family in (
        baseline.BASELINE,
        linear.LINEAR,
        linear.RIDGE,
        linear.LASSO,
        linear.LOGISTIC,
        linear.RIDGE_PATH,
        knn.KNN,
        trees.TREE,
        trees.FOREST,
        trees.EXTRA_TREES,
        trees.BLENDED_FOREST,
        boosting.BOOSTING,
        boosting.BOOSTING_PATH,
        neural.NEURAL_NETWORK,
    )
}


def family_of(name: str) -> Family:
    """Return a built-in family, or the estimator at an import path."""
    return FAMILIES.get(name) or Imported(name)


def selectable_names() -> list[str]:
    """Return the families that `train.model` can name."""
    return [name for name, family in FAMILIES.items() if not family.early_stopping]


def require_selectable(name: str) -> None:
    if name not in selectable_names() and "." not in name:
        known = nearest(name, ["auto", *selectable_names()])
        raise UserError(f"train.model: there is no model {name!r}. {known}")
