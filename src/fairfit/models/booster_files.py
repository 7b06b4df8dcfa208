"""LightGBM's own text format. Its loader trusts a file's numbers, so they are checked first."""

import re
from typing import Any

import numpy as np

from fairfit.arrays import Array
from fairfit.models.trees import require_valid_tree

_HEADER = {
    "version",
    "num_class",
    "num_tree_per_iteration",
    "label_index",
    "max_feature_idx",
    "objective",
    "feature_names",
    "feature_infos",
    "monotone_constraints",
}


def dump_booster(booster: Any) -> bytes:
    # What follows the trees records the thread count; the sizes only serve an unchecked loader.
    trees = booster.model_to_string().partition("end of trees")[0]
    trees = trees.replace("\nleaf_weight=0\n", "\nleaf_weight=\n")  # as a loaded lone leaf has it
    return f"{re.sub(r'(?m)^tree_sizes=.*$', '', trees)}end of trees\n".encode()


def load_booster(data: bytes) -> Any:
    import lightgbm

    text = data.decode("ascii")
    if (
        "tree_sizes" in text
        or "\r" in text
        or "\0" in text
        or not text.endswith("\nend of trees\n")
    ):
        raise ValueError("a booster is not as fairfit writes it")
    head, *trees = map(_fields, text.removesuffix("end of trees\n").split("\nTree="))
    if not text.startswith("tree\n") or not head.keys() <= _HEADER:
        raise ValueError("a booster's header is not as LightGBM writes it")
    outputs = int(head["num_class"])
    declared = re.findall(r"num_class:(\S+)", head.get("objective", "")) or ["1"]
    if (
        not trees
        or len(trees) % outputs
        or {int(head["num_tree_per_iteration"]), *map(int, declared)} != {outputs}
    ):
        raise ValueError("a booster's trees do not match its classes")
    for tree in trees:
        _check(tree, int(head["max_feature_idx"]) + 1)
    return lightgbm.Booster(model_str=text + "\npandas_categorical:null\n")


def _fields(block: str) -> dict[str, str]:
    lines = [
        line.split("=", 1) for line in block.strip("\n").split("\n")[1:] if line != "average_output"
    ]
    if len(dict(lines)) != len(lines):
        raise ValueError("a booster repeats a field")
    return dict(lines)


def _check(tree: dict[str, str], width: int) -> None:
    def values(name: str, size: int, dtype: type = int) -> Array:
        found: Array = np.array(tree[name].split(), dtype)
        if len(found) != size:
            raise ValueError(f"a tree's {name} has the wrong length")
        return found

    leaves, sets = int(tree["num_leaves"]), int(tree["num_cat"])
    if tree.get("is_linear", "0") != "0" or tree["leaf_value"].count(" ") != leaves - 1:
        raise ValueError("a tree's leaves are not plain values")
    children = np.stack([values(side, leaves - 1) for side in ("left_child", "right_child")])
    # A leaf is written as the complement of its number. Count the leaves on after the splits.
    children = np.where(children < 0, leaves - 1 + ~children, children)
    features = values("split_feature", leaves - 1)
    require_valid_tree(children, np.arange(leaves - 1), 2 * leaves - 1, features, width)
    by_level = values("decision_type", leaves - 1) % 2 == 1
    if sets or by_level.any():
        bounds, chosen = (
            values("cat_boundaries", sets + 1),
            values("threshold", leaves - 1, float)[by_level],
        )
        values("cat_threshold", bounds[-1])
        if bounds[0] or (np.diff(bounds) < 0).any() or not ((chosen >= 0) & (chosen < sets)).all():
            raise ValueError("a tree points outside its sets of levels")
