"""Models that can be read: a linear model's coefficients, a tree's top, a text model's words."""

import numpy as np

from fairfit.arrays import Array
from fairfit.files import Json
from fairfit.models.blocks import Numbers, Words
from fairfit.models.ensemble import Ensemble, Member
from fairfit.models.estimators import Network
from fairfit.models.layout import Layout
from fairfit.models.trees import LEAF, Trees
from fairfit.wording import cell, figure, percent

_TREE_DEPTH = 3
_WORDS = 15
_MOST_COEFFICIENTS = 500


def readable(ensemble: Ensemble, classes: list[str]) -> Json:
    found: Json = {}
    for candidate, member in zip(ensemble.recipe.candidates, ensemble.members, strict=True):
        estimator = member.estimator
        if isinstance(estimator, Trees) and candidate.learner == "tree":
            names = [name for block in member.blocks for name in block.names(ensemble.layout)]
            found["tree"] = _branch(estimator, 0, _TREE_DEPTH, names, member, classes)
        if (
            isinstance(estimator, Network)
            and len(estimator.weights) == 1
            and candidate.learner != "baseline"
        ):
            outputs = [classes[c] for c in member.output.present][-estimator.biases[0].size :] or [
                ""
            ]
            found["words"] = _words(member, estimator, ensemble.layout, outputs)
            if candidate.encoding == "scaled":
                found["coefficients"] = _coefficients(member, estimator, ensemble.layout, outputs)
                found["log_target"] = candidate.log_target
    return found


def _coefficients(
    member: Member, linear: Network, layout: Layout, outputs: list[str]
) -> list[Json]:
    """Per unit of each column as the user has it. The scaling for the fit is undone."""
    weights, intercept, start = linear.weights[0], linear.biases[0], 0
    terms: list[tuple[str, Array, float]] = []
    for block in member.blocks:
        names = block.names(layout)
        own, start = weights[start : start + len(names)], start + len(names)
        sizes = np.abs(own).max(axis=1)
        if isinstance(block, Numbers):
            own = own / block.scale[:, None]
            intercept = intercept - block.centre @ own
        if not isinstance(block, Words):
            terms += zip(names, own, sizes, strict=True)
    terms.sort(key=lambda term: -term[2])
    return [
        {"term": name, "class": output, "coefficient": value}
        for name, values, _ in [("(intercept)", intercept, 0), *terms[:_MOST_COEFFICIENTS]]
        for output, value in zip(outputs, values, strict=True)
    ]


def _words(member: Member, linear: Network, layout: Layout, outputs: list[str]) -> list[Json]:
    terms = [
        term
        for each in layout.vocabularies.values()
        for term in [*each.terms, *[None] * len(each.pieces)]
    ]
    blocks = [block for block in member.blocks if isinstance(block, Words)]
    if not blocks:
        return []
    named = [terms[column] for block in blocks for column in block.columns]
    # Words come after all other columns. Pieces of words mean nothing to a reader.
    whole = np.flatnonzero([name is not None for name in named])
    weights = linear.weights[0][len(linear.weights[0]) - len(named) :]
    weights = weights * np.concatenate([block.weights for block in blocks])[:, None]
    found = []
    for output, column in zip(outputs[:6] if len(whole) else [], weights.T, strict=False):
        order = whole[np.argsort(column[whole], kind="stable")]
        ends = {"up": order[::-1][:_WORDS], "down": order[:_WORDS]}
        listed = {
            end: [{"word": named[i], "weight": column[i]} for i in rows]
            for end, rows in ends.items()
        }
        found.append({"class": output, **listed})
    return found


def _branch(
    tree: Trees, node: int, depth: int, names: list[str], member: Member, classes: list[str]
) -> Json:
    value, (below, above) = tree.values[node : node + 1], tree.children[node]
    if classes:
        answer = (
            f"{classes[member.output.present[value.argmax()]]}"
            f" ({percent(value.max() / value.sum())})"
        )
    else:
        answer = figure(member.output.apply(value)[0])
    branch: Json = {"rows": tree.rows[node], "answer": answer}
    if depth and below != LEAF:
        name, cut = names[tree.features[node]], tree.thresholds[node]
        yes_or_no = cut == 0.5 and (" is " in name or " has " in name)
        branch["question"] = name if yes_or_no else f"{name} is above {cell(cut)}"
        for side, child in (("yes", above), ("no", below)):
            branch[side] = _branch(tree, child, depth - 1, names, member, classes)
    return branch
