from dataclasses import MISSING, fields, is_dataclass

import pytest

from fairfit.formats import format_2
from fairfit.formats.stored import Stored

LAYOUTS = [
    each
    for each in vars(format_2).values()
    if isinstance(each, type) and issubclass(each, Stored) and hasattr(each, "of")
]


def is_required(kind):
    """Whether each field of the class has no default."""
    if is_dataclass(kind):
        return {
            each.name: each.default is MISSING and each.default_factory is MISSING
            for each in fields(kind)
        }
    return {name: each.is_required() for name, each in kind.model_fields.items()}


@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout.__name__)
def test_a_layout_has_every_field_that_has_no_default_and_none_that_the_class_lacks(layout):
    known = is_required(layout.of)
    assert {name for name in known if known[name]} <= set(layout.attributes()) <= set(known)


def test_each_class_has_one_layout():
    assert format_2.StoredPredictor in LAYOUTS
    assert len({layout.of for layout in LAYOUTS}) == len(LAYOUTS)
