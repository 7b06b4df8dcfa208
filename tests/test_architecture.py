import ast
import re
import sys

import pytest
from support import ROOT, run

from fairfit.config.documents import Section
from fairfit.config.params import Params

SUBJECTS = """config tables metrics tasks preparation features models selection predictor formats
evaluation exploration bias monitoring report serving project steps api cli"""
ORDER = SUBJECTS.split()
SOURCE = ROOT / "src/fairfit"
MAY_PRINT = ("cli/", "project/", "steps/__init__.py", "process.py", "terminal.py")


def parsed(path):
    return ast.parse(path.read_text(encoding="utf-8"))


def imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, "a relative import would slip past these checks"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def private_imports(tree):
    return [
        name
        for name in imports(tree)
        if not name.startswith("fairfit.") and re.search(r"(^|\.)_(?!_\w+__(\.|$))", name)
    ]


def printing(tree):
    """The ways in which the code can reach the terminal."""
    used = [
        ast.unparse(node) for node in ast.walk(tree) if isinstance(node, ast.Name | ast.Attribute)
    ]
    ways = r"(rich\.)?print|pprint\b.*|sys\.std(out|err)|fairfit\.(terminal\b.*|steps\.say)"
    return {name for name in [*imports(tree), *used] if re.fullmatch(ways, name)}


def test_every_package_has_a_place_in_the_order():
    assert {path.parent.name for path in SOURCE.glob("*/*.py")} == set(ORDER)


@pytest.mark.parametrize("subject", ORDER)
def test_a_subject_imports_only_those_before_it(subject):
    later = {f"fairfit.{name}" for name in ORDER[ORDER.index(subject) + 1 :]}
    names = {name for path in (SOURCE / subject).rglob("*.py") for name in imports(parsed(path))}
    assert names
    assert [name for name in names if ".".join(name.split(".")[:2]) in later] == []


@pytest.mark.parametrize(
    ("check", "code", "caught"),
    [
        (private_imports, "from library._module import Name", True),
        (private_imports, "from library import _name", True),
        (private_imports, "import _library", True),
        (private_imports, "from library import __version__, some_name", False),
        (printing, "print(1)", True),
        (printing, "sys.stderr.write('a')", True),
        (printing, "from fairfit import terminal", True),
        (printing, "from fairfit.terminal import say", True),
        (printing, "Console(file=stream).print(table)", False),
    ],
)
def test_the_checks_catch_what_they_are_for(check, code, caught):
    assert bool(check(ast.parse(code))) == caught


@pytest.mark.parametrize("folder", ["src", "stages", "tests"])
def test_no_private_name_of_a_library_is_imported(folder):
    found = {path: private_imports(parsed(path)) for path in (ROOT / folder).rglob("*.py")}
    assert found
    assert {path: names for path, names in found.items() if names} == {}


def test_the_library_does_not_print():
    found = {
        path.relative_to(SOURCE).as_posix(): printing(parsed(path)) for path in SOURCE.rglob("*.py")
    }
    assert {
        path: ways for path, ways in found.items() if ways and not path.startswith(MAY_PRINT)
    } == {"steps/train.py": {"fairfit.terminal.progress_bar", "fairfit.terminal.say"}}


def test_the_train_step_prints_only_in_shown_progress():
    printers = [
        getattr(statement, "name", ast.unparse(statement))
        for statement in parsed(SOURCE / "steps/train.py").body
        if any(
            isinstance(node, ast.Name) and node.id in ("say", "progress_bar", "shown_progress")
            for node in ast.walk(statement)
        )
    ]
    assert printers == ["shown_progress"]


def test_stage_scripts_import_only_the_steps():
    names = {name for path in (ROOT / "stages").glob("[a-z]*.py") for name in imports(parsed(path))}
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
