"""scikit-learn estimators in skops's format, which holds data and names classes but has no code."""

import io
import json
import zipfile
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

import numpy as np

from fairfit import limits
from fairfit.errors import UserError, some
from fairfit.models.booster_files import require_sound_tree
from fairfit.models.stored import Entries, as_entry

_TREE = "sklearn.tree._tree.Tree"
# The classes that fairfit's own models are made of.
_TRUSTED = {
    _TREE,
    *(
        f"sklearn.{name}{task}"
        for task in ("Classifier", "Regressor")
        for name in (
            "tree._classes.DecisionTree",
            "tree._classes.ExtraTree",
            "ensemble._forest.RandomForest",
            "ensemble._forest.ExtraTrees",
        )
    ),
}


def zipped(contents: Mapping[str, bytes]) -> bytes:
    """An archive with no dates in it, so that the same contents give the same bytes."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED, compresslevel=1)
    return stream.getvalue()


def unzipped(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(entry.file_size for entry in archive.infolist())
        limits.refuse_past(limits.expansion_limit(len(data)), size, "Bytes in the unpacked model")
        return {name: archive.read(name) for name in archive.namelist()}


def dump_estimator(estimator: Any) -> bytes:
    """skops numbers objects by their addresses in memory. Number them in order instead."""
    import skops.io

    contents = unzipped(skops.io.dumps(estimator))
    schema, files = json.loads(contents["schema.json"]), {}
    for number, node in enumerate(_nodes(schema), 1):
        if "__id__" in node:
            node["__id__"] = number
        if isinstance(old := node.get("file"), str):
            node["file"] = f"{number}.{old.rpartition('.')[2]}"
            files[node["file"]] = _without_noise(old, contents[old])
    return zipped({"schema.json": json.dumps(schema).encode(), **files})


def _without_noise(name: str, data: bytes) -> bytes:
    if name.endswith(".npz"):
        return zipped(unzipped(data))
    if not name.endswith(".npy") or (array := np.load(io.BytesIO(data))).dtype.names is None:
        return data
    clean = np.zeros(array.shape, array.dtype)  # the padding between fields holds stray bytes
    for field in array.dtype.names:
        clean[field] = array[field]
    return data[: len(data) - clean.nbytes] + clean.tobytes()


def _nodes(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict) and "__loader__" in value:
        yield value
    if isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from _nodes(child)


def load_estimator(data: bytes, entries: Entries) -> Any:
    import skops.io

    schema = json.loads(unzipped(data)["schema.json"])
    name = f"{schema['__module__']}.{schema['__class__']}"
    strange = set(skops.io.get_untrusted_types(data=data))
    # Naming a class vouches for the parts that it is made of in its own package and scikit-learn.
    packages = (
        {"sklearn", "collections", "functools"}
        if any(_is(name, each) for each in entries.trusted)
        else set()
    )
    packages |= {name.partition(".")[0]} if packages else set()
    refused = [
        each
        for each in sorted(strange - _TRUSTED)
        if each.partition(".")[0] not in packages and each not in entries.trusted
    ]
    if refused or not (packages or _is_own(name)):
        options = " ".join(f"--trust {each}" for each in (refused if packages else [name]))
        raise UserError(
            f"This model holds {some(refused or [name])}, which fairfit does not load unasked. "
            f"If you trust where the file came from, add {options} (in Python, trust=[...])."
        )
    estimator = skops.io.loads(data, trusted=sorted(strange))
    if _is_own(name):
        _check_trees(estimator)
    return estimator


def _is_own(name: str) -> bool:
    return name in _TRUSTED or (name.startswith("sklearn.neighbors.") and ".KNeighbors" in name)


def _is(full_name: str, import_path: str) -> bool:
    """sklearn.svm.SVR is the public path of sklearn.svm._classes.SVR."""
    module, _, name = import_path.rpartition(".")
    return full_name.startswith(f"{module}.") and full_name.endswith(f".{name}")


def _check_trees(estimator: Any) -> None:
    """scikit-learn walks a tree's arrays without checking their bounds."""
    members = getattr(estimator, "estimators_", [estimator] if hasattr(estimator, "tree_") else [])
    for tree in (member.tree_ for member in members):
        if not 0 < tree.node_count <= tree.capacity:
            raise ValueError("a tree has the wrong number of nodes")
        splits = np.flatnonzero(tree.children_left != -1)
        children = np.stack([tree.children_left[splits], tree.children_right[splits]])
        require_sound_tree(
            children, splits, tree.node_count, tree.feature[splits], estimator.n_features_in_
        )


_read, _write = as_entry("skops", dump_estimator, load_estimator)
StoredEstimator = Annotated[Any, _read, _write]
