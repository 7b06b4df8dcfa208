"""scikit-learn estimators in skops's format, which holds data and names classes but has no code."""

import io
import json
import re
from collections.abc import Collection, Iterator
from importlib import import_module
from typing import Any

import numpy as np

from fairfit.archives import unzipped, zipped
from fairfit.errors import UserError, some

_NEIGHBOURS = re.compile(r"sklearn\.neighbors\._(classification|regression)\.KNeighbors[A-Za-z]+")
_DATA = re.compile(r"(Json|Dict|List|Tuple|NdArray|DType|SparseMatrix)Node")


def dump_estimator(estimator: Any) -> bytes:
    """Return the same bytes for equal estimators. skops numbers objects by their addresses."""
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


def load_estimator(data: bytes, trusted: Collection[str]) -> Any:
    """Return the estimator, if it is nearest neighbours or of a class that the user trusts."""
    import skops.io

    nodes = list(_nodes(json.loads(unzipped(data)["schema.json"])))
    name = _name(nodes[0])
    if _NEIGHBOURS.fullmatch(name) and all(map(_is_own, nodes)):
        return skops.io.loads(data)
    refused = [name]
    if any(_is(name, each) for each in trusted):
        strange = skops.io.get_untrusted_types(data=data)
        refused = [each for each in strange if each not in trusted and not _is_part(each, name)]
        if not refused:
            return skops.io.loads(data, trusted=strange)
    raise UserError(
        f"This model holds {some(refused)}, which fairfit does not load unasked. If you trust where"
        f" the file came from, add --trust {' --trust '.join(refused)} (in Python, trust=[...])."
    )


def _name(node: dict[str, Any]) -> str:
    return f"{node['__module__']}.{node['__class__']}"


def _is_own(node: dict[str, Any]) -> bool:
    """Return whether the node is plain data, or the one built-in model kept in this format."""
    if node["__loader__"] == "TypeNode":  # skops notes the type of a dict's keys
        return _name(node) == "builtins.str" or _name(node).startswith(
            ("builtins.int", "numpy.int")
        )
    return bool(_DATA.fullmatch(node["__loader__"]) or _NEIGHBOURS.fullmatch(_name(node)))


def _is(full_name: str, import_path: str) -> bool:
    """Return whether both name one class, as sklearn.svm._classes.SVR and sklearn.svm.SVR do."""
    module, _, name = import_path.rpartition(".")
    return full_name.startswith(f"{module}.") and full_name.endswith(f".{name}")


def _is_part(name: str, whole: str) -> bool:
    """Return whether trust in `whole` covers `name`: a class of its package or scikit-learn."""
    module, _, attribute = name.rpartition(".")
    if module.partition(".")[0] not in ("sklearn", "collections", whole.partition(".")[0]):
        return False
    found = getattr(import_module(module), attribute)
    return isinstance(found, type) and found.__module__ == module
