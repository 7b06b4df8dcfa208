"""The expressions of `clean.filter` and `clean.derive`. They are interpreted, never executed."""

import ast
import operator
import re
from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fairfit import limits
from fairfit.arrays import Array
from fairfit.errors import UserError, nearest, require_columns
from fairfit.tables.dates import month_number, parse_date
from fairfit.tables.labels import as_label, by_value, fold
from fairfit.tables.profiles import as_floats, kind_of
from fairfit.tables.schema import Kind

_QUOTED = re.compile(r"""`([^`]*)`|"[^"]*"|'[^']*'""")
_ARITHMETIC: dict[type, Callable[[Array, Array], Array]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.FloorDiv: np.floor_divide,
    ast.Mod: np.mod,
    ast.Pow: np.power,
}
_ORDERINGS = {
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
}
_MATHS: dict[str, np.ufunc] = {
    **{
        name: getattr(np, name) for name in ("log", "log10", "log1p", "exp", "sqrt", "abs", "floor")
    },
    **{"round": np.rint, "min": np.minimum, "max": np.maximum},
}
_DATE_PARTS = ["year", "month", "day", "weekday", "hour"]
_MAX_DAYS_FROM_EPOCH = 700_000  # a date beyond this becomes missing
_MAX_YEAR = 10_000
_SECONDS_PER_DAY = 86_400


class _Value(NamedTuple):
    kind: Kind
    data: Array  # floats, with NaN for missing; for a category, strings, with None


class Expression:
    """A parsed expression over columns. `setting` is the param that its errors name."""

    def __init__(self, text: str, setting: str) -> None:
        limits.refuse_past(limits.EXPRESSION_CHARACTERS, len(text), f"{setting}: characters")
        self._setting = f"{setting}: in {text!r}"
        self._quoted: dict[str, str] = {}
        try:
            self._tree = ast.parse(f"({_QUOTED.sub(self._placeholder, text)}\n)", mode="eval").body
        except SyntaxError, ValueError, RecursionError, MemoryError:
            raise self._error(
                "the syntax is wrong. Put `backticks` around names with spaces"
            ) from None

    @property
    def columns(self) -> list[str]:
        """The names of the columns that the expression uses."""
        nodes = list(ast.walk(self._tree))
        functions = [node.func for node in nodes if isinstance(node, ast.Call)]
        names = [node.id for node in nodes if isinstance(node, ast.Name) and node not in functions]
        return list(dict.fromkeys(self._quoted.get(name, name) for name in names))

    def evaluate(self, table: pd.DataFrame) -> pd.Series:
        """Return the value for each row. Results that are not finite become missing."""
        require_columns(self.columns, table.columns, self._setting)
        try:
            with np.errstate(all="ignore"):
                kind, data = self._evaluate_node(self._tree, table)
        except RecursionError, OverflowError:
            raise self._error("the nesting is too deep or a number too large") from None
        if kind == "category":
            return pd.Series(data, table.index, "str")
        values = pd.Series(np.where(np.isfinite(data), data, np.nan), table.index)
        if kind == "date":
            return _as_dates(values)
        return values.astype("boolean") if kind == "boolean" else values

    def _placeholder(self, match: re.Match[str]) -> str:
        """Return a Python name for a column in backticks, or a string literal unchanged."""
        if match[1] is None:
            return match[0]
        name = f"_quoted_{len(self._quoted)}"
        self._quoted[name] = match[1]
        return name

    def _error(self, cause: str) -> UserError:
        return UserError(f"{self._setting}: {cause}.")

    def _evaluate_node(self, node: ast.AST, table: pd.DataFrame) -> _Value:
        def visit(child: ast.AST) -> _Value:
            return self._evaluate_node(child, table)

        match node:
            case ast.Name(id=name):
                column = table[self._quoted.get(name, name)]
                if kind_of(column) == "category":
                    return _Value("category", by_value(column, as_label, None, object))
                return _Value(kind_of(column), as_floats(column))
            case ast.Constant(value=str(text)):
                return _Value("category", np.full(len(table), text, object))
            case ast.Constant(value=int(number) | float(number)):
                kind: Kind = "boolean" if isinstance(number, bool) else "number"
                return _Value(kind, np.full(len(table), float(number)))
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return _Value("number", -self._numbers(visit(operand)))
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return _Value("boolean", 1 - self._booleans(visit(operand)))
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _ARITHMETIC:
                return self._arithmetic(visit(left), op, visit(right))
            case ast.BoolOp(op=op, values=values):
                return _logical(
                    [self._booleans(visit(each)) for each in values], isinstance(op, ast.Or)
                )
            case ast.Compare(left=left, ops=[ast.In() | ast.NotIn() as op], comparators=[options]):
                if not isinstance(options, ast.List | ast.Tuple) or not options.elts:
                    raise self._error("`in` needs a list, such as ['a', 'b']")
                subject = visit(left)
                found = _logical(
                    [self._compare(subject, ast.Eq(), visit(o)) for o in options.elts], is_or=True
                )
                return found if isinstance(op, ast.In) else _Value("boolean", 1 - found.data)
            case ast.Compare(left=left, ops=ops, comparators=rest):
                sides = [visit(side) for side in (left, *rest)]
                links = map(self._compare, sides[:-1], ops, sides[1:], strict=True)
                return _logical(list(links), is_or=False)
            case ast.IfExp(test=test, body=body, orelse=otherwise):
                return self._if_else(self._booleans(visit(test)), visit(body), visit(otherwise))
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
                return self._call(name, [visit(argument) for argument in arguments])
        raise self._error("only columns, values, arithmetic, conditions and functions are allowed")

    def _numbers(self, value: _Value) -> Array:
        if value.kind not in ("number", "boolean"):
            raise self._error(f"a number is needed where there is a {value.kind}")
        return value.data

    def _booleans(self, value: _Value) -> Array:
        if value.kind != "boolean":
            raise self._error(f"a condition is needed where there is a {value.kind}")
        return value.data

    def _days(self, value: _Value) -> Array:
        if value.kind == "date":
            return value.data
        dates = by_value(pd.Series(value.data), _iso_date, None, "M8[us]")
        if np.isnat(dates).any():
            raise self._error("a date is needed, written as '2024-01-31'")
        return as_floats(pd.Series(dates))

    def _arithmetic(self, left: _Value, op: ast.operator, right: _Value) -> _Value:
        apply = _ARITHMETIC[type(op)]
        if left.kind == "date" and right.kind == "number" and isinstance(op, ast.Add | ast.Sub):
            return _Value("date", apply(left.data, right.data))
        if "date" in (left.kind, right.kind) and isinstance(op, ast.Sub):
            return _Value("number", self._days(left) - self._days(right))
        return _Value("number", apply(self._numbers(left), self._numbers(right)))

    def _compare(self, left: _Value, op: ast.cmpop, right: _Value) -> Array:
        if "date" in (left.kind, right.kind):
            a, b = self._days(left), self._days(right)
        elif left.kind == right.kind == "category" and isinstance(op, ast.Eq | ast.NotEq):
            a, b = (by_value(pd.Series(side.data), fold, None, object) for side in (left, right))
        else:
            a, b = self._numbers(left), self._numbers(right)
        if isinstance(op, ast.Eq | ast.NotEq):
            return np.where(pd.isna(a) | pd.isna(b), np.nan, (a == b) == isinstance(op, ast.Eq))
        if type(op) not in _ORDERINGS:
            raise self._error("compare with <, <=, >, >=, ==, != or in")
        return np.where(np.isnan(a) | np.isnan(b), np.nan, _ORDERINGS[type(op)](a, b))

    def _if_else(self, test: Array, yes: _Value, no: _Value) -> _Value:
        if yes.kind != no.kind:
            yes, no = _Value("number", self._numbers(yes)), _Value("number", self._numbers(no))
        blank: Any = None if yes.kind == "category" else np.nan
        return _Value(yes.kind, np.where(test == 1, yes.data, np.where(test == 0, no.data, blank)))

    def _call(self, name: str, arguments: list[_Value]) -> _Value:
        known = [*_MATHS, *_DATE_PARTS, "blank", "date"]
        if name not in known:
            raise self._error(f"there is no function {name!r}. {nearest(name, known)[:-1]}")
        needed = _MATHS[name].nin if name in _MATHS else 3 if name == "date" else 1
        if len(arguments) != needed:
            raise self._error(f"{name} takes {needed} value{'s' * (needed > 1)}")
        if name in _MATHS:
            return _Value("number", _MATHS[name](*map(self._numbers, arguments)))
        if name == "date":
            year, month, day = arguments
            if month.kind == "category":
                month = _Value(
                    "number", by_value(pd.Series(month.data), month_number, np.nan, float)
                )
            return _Value("date", _days_of(*map(self._numbers, (year, month, day))))
        if name == "blank":
            return _Value("boolean", pd.isna(arguments[0].data).astype(float))
        dates = _as_dates(pd.Series(self._days(arguments[0])))
        return _Value("number", as_floats(getattr(dates.dt, name)))


def _days_of(year: Array, month: Array, day: Array) -> Array:
    """Return the days since 1970, and NaN where there is no such date."""
    valid = (np.abs(year) < _MAX_YEAR) & np.isin(month, range(1, 13)) & np.isin(day, range(1, 32))
    months = np.where(valid, (year - 1970) * 12 + month - 1, 0).astype(int).astype("M8[M]")
    days = months.astype("M8[D]") + np.where(valid, day - 1, 0).astype("m8[D]")
    found: Array = np.where(valid & (days.astype("M8[M]") == months), days.astype(int), np.nan)
    return found


def _iso_date(value: Any) -> Any:
    text = str(value)
    return parse_date(text, "day-first") if re.match(r"\d{4}-", text) else None


def _as_dates(days: pd.Series) -> pd.Series:
    seconds = (days.where(days.abs() < _MAX_DAYS_FROM_EPOCH) * _SECONDS_PER_DAY).round()
    return pd.to_datetime(seconds.astype("Int64"), unit="s").astype("M8[us]")


def _logical(operands: list[Array], is_or: bool) -> _Value:
    """Return the `or` or the `and` of the operands, missing where a missing one could change it."""
    settled = reduce(operator.or_, [operand == is_or for operand in operands])
    unknown = reduce(operator.or_, [np.isnan(operand) for operand in operands])
    return _Value("boolean", np.where(settled, is_or, np.where(unknown, np.nan, not is_or)))
