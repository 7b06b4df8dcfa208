import ast
import re
import sys

import pytest
from support import ROOT, run

from fairfit.config.documents import Section
from fairfit.config.params import Params

SUBJECTS = (
    "config tables preparation metrics models predictor evidence bias report serving project steps"
)
ORDER = SUBJECTS.split()


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("subject", ORDER)
def test_a_subject_imports_only_those_before_it(subject):
    later = tuple(f"fairfit.{name}" for name in ORDER[ORDER.index(subject) + 1 :])
    paths = list((ROOT / "src/fairfit" / subject).glob("*.py"))
    assert paths
    assert [name for path in paths for name in imports(path) if name.startswith(later)] == []


def test_stage_scripts_import_only_the_steps():
    names = {name for path in (ROOT / "stages").glob("[a-z]*.py") for name in imports(path)}
    assert {".".join(name.split(".")[:2]) for name in names} == {"fairfit.steps"}


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("cli", "pandas"),
        *(
            (f"steps.{name}", "sklearn")
            for name in ("ingest", "validate", "clean", "split", "report")
        ),
    ],
)
def test_slow_libraries_stay_out_of_what_does_not_need_them(module, unwanted):
    loaded = run(sys.executable, "-c", f"import sys, fairfit.{module}; print(*sys.modules)").stdout
    assert unwanted not in loaded.split()


def test_every_param_is_in_the_reference():
    reference = (ROOT / "docs/params.md").read_text(encoding="utf-8")

    def keys(section):
        for name, field in section.model_fields.items():
            yield field.alias or name
            if isinstance(field.annotation, type) and issubclass(field.annotation, Section):
                yield from keys(field.annotation)

    assert [key for key in keys(Params) if not re.search(rf"[`.]{key}[`.]", reference)] == []
