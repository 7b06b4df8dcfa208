"""The encoding that suits each family of models, fitted on the rows of one fold."""

from dataclasses import dataclass, field
from typing import Any, Literal, Self

import numpy as np

from fairfit.arrays import Array, ratio, sample_rows
from fairfit.models.blocks import Blanks, Block, Lookup, Numbers, OneHot, Ramps, Words, encode
from fairfit.models.layout import Layout, Matrix
from fairfit.preparation.units import lottery

Style = Literal["plain", "scaled", "levels", "means", "additive", "neural"]
_ONE_HOT_LEVELS = 60
_PRIOR_ROWS = 10  # a level's mean is pulled to the overall mean as by this many rows
_INNER_FOLDS = 5
_STRONG_WORDS = 200


@dataclass(frozen=True)
class Examples:
    matrix: Matrix
    y: Array
    weights: Array
    units: Array
    classes: int  # 0 for regression

    def take(self, rows: Array) -> Self:
        parts = self.y[rows], self.weights[rows], self.units[rows]
        return type(self)(self.matrix.take(rows), *parts, self.classes)

    def targets(self) -> Array:
        """Standardised columns that stand for the target: itself, or its commonest classes."""
        columns = self.y[:, None].astype(float)
        if self.classes > 2:
            columns = (columns == np.argsort(-np.bincount(self.y), kind="stable")[:6]).astype(float)
        return ratio(columns - columns.mean(axis=0), columns.std(axis=0), 0)


@dataclass
class Encoding:
    """Blocks as they are fitted."""

    examples: Examples
    layout: Layout
    blocks: list[Block] = field(default_factory=list)
    held_out: dict[int, Array] = field(default_factory=dict)  # by block, for the training rows

    def add(self, block: Block) -> None:
        self.blocks.append(block)

    def level_sizes(self, column: int) -> Array:
        """How many rows have each known level."""
        return np.bincount(
            self.examples.matrix.codes[:, column], minlength=self.layout.sizes[column]
        )[:-1]


@dataclass(frozen=True)
class Encoded:
    blocks: list[Block]
    x: Any
    categorical: list[int]  # the columns of x that hold a level's number


def fit_encoding(style: Style, examples: Examples, layout: Layout, seed: int) -> Encoded:
    encoding = Encoding(examples, layout)
    categories = range(len(layout.levels))
    variety = [int((encoding.level_sizes(column) > 0).sum()) for column in categories]
    many = [column for column in categories if variety[column] > _ONE_HOT_LEVELS]
    combinations = list(range(len(layout.levels), len(layout.sizes)))

    if style in ("levels", "means"):
        _numbers(encoding, keep_blanks=True)
        if style == "levels":
            _levels(encoding, [column for column in categories if column not in many])
            _mean_targets(encoding, many, seed)
        else:
            _levels(encoding, [column for column in categories if variety[column] <= 2])
            _mean_targets(encoding, [c for c in categories if variety[c] > 2] + combinations, seed)
        _frequencies(encoding, many + combinations * (style == "means"))
    else:
        if style in ("plain", "scaled"):
            _numbers(encoding, scaled=style == "scaled")
        else:
            _ramps(encoding, style)
        _blanks(encoding)
        _one_hot(encoding, many, least=1 if style in ("plain", "scaled") else 3)
        _mean_targets(encoding, many + combinations * (style == "additive"), seed)
    if examples.matrix.counts.shape[1]:
        (_all_words if style in ("scaled", "additive") else _strong_words)(encoding)

    blocks, one_row = encoding.blocks, examples.matrix.take(slice(1))
    starts = np.cumsum([0] + [block.apply(one_row).shape[1] for block in blocks])
    categorical = [
        int(start)
        for start, block in zip(starts, blocks, strict=False)
        if isinstance(block, Lookup) and block.meaning == "level"
    ]
    dtype = np.float64 if style == "scaled" else np.float32
    return Encoded(blocks, encode(blocks, examples.matrix, dtype, encoding.held_out), categorical)


def _quantiles(encoding: Encoding, shares: Any) -> Array:
    """Of each column, and 0 for a blank one. np.nanquantile would loop over the columns."""
    numbers = encoding.examples.matrix.numbers
    ordered = np.asfortranarray(numbers[sample_rows(len(numbers), 20_000)])
    ordered.sort(axis=0)  # blanks go last
    places = np.outer(shares, np.maximum(np.isfinite(ordered).sum(axis=0) - 1, 0))
    below, above = (
        np.take_along_axis(ordered, side(places).astype(int), 0) for side in (np.floor, np.ceil)
    )
    found: Array = np.nan_to_num(below + (above - below) * (places % 1))
    return found


def _numbers(encoding: Encoding, scaled: bool = False, keep_blanks: bool = False) -> None:
    numbers = encoding.examples.matrix.numbers
    blank, fill = np.isnan(numbers), _quantiles(encoding, [0.5])[0]
    centre, scale = np.zeros(len(fill)), np.ones(len(fill))
    if scaled:
        filled = np.where(blank, fill, numbers)
        centre, scale = filled.mean(axis=0), np.where(np.ptp(filled, axis=0), filled.std(axis=0), 1)
    if keep_blanks:  # LightGBM reads a blank as 0 in a column where it has never met one
        fill[blank.any(axis=0)] = np.nan
    encoding.add(Numbers(fill, centre, scale))


def _blanks(encoding: Encoding) -> None:
    encoding.add(Blanks(np.flatnonzero(np.isnan(encoding.examples.matrix.numbers).any(axis=0))))


def _ramps(encoding: Encoding, style: Style) -> None:
    rows, width = encoding.examples.matrix.numbers.shape
    pieces = int(np.clip(min(rows**0.5 / 10, min(400, 1.5e8 / rows) / max(width, 1)), 1, 24))
    knots = _quantiles(encoding, np.linspace(0.002, 0.998, pieces + 1))
    ramps: list[tuple[float, ...]] = []
    for column in range(width):
        edges = np.unique(knots[:, column])
        if len(edges) > 2:  # the whole span too, so that a straight line is cheap
            ramps.append((column, edges[0], edges[-1] - edges[0], 0))
        ramps += [
            (column, start, size, 1) for start, size in zip(edges, np.diff(edges), strict=False)
        ]
    columns, start, size, is_piece = np.array(ramps).reshape(-1, 4).T
    plain = Ramps(
        _quantiles(encoding, [0.5])[0], columns.astype(int), start, size, size * 0 + 1, size * 0
    )
    values = plain.apply(encoding.examples.matrix.take(sample_rows(rows, 5000)))
    height = np.where(
        is_piece, 0.5 if style == "additive" else 1, 1 / np.maximum(values.std(axis=0), 0.1)
    )
    encoding.add(Ramps(plain.fill, plain.columns, start, size, height, values.mean(axis=0)))


def _one_hot(encoding: Encoding, many: list[int], least: int) -> None:
    pairs = []
    for column in range(len(encoding.layout.levels)):
        sizes = encoding.level_sizes(column)
        common = np.argsort(-sizes, kind="stable")[: 30 if column in many else None]
        pairs += [(column, code) for code in sorted(common) if sizes[code] >= least]
    encoding.add(OneHot(*np.array(pairs, int).reshape(-1, 2).T))


def _levels(encoding: Encoding, columns: list[int]) -> None:
    for column in columns:
        seen = np.append(encoding.level_sizes(column) > 0, False)
        encoding.add(Lookup(column, np.where(seen, np.cumsum(seen) - 1, np.nan)[:, None], "level"))


def _frequencies(encoding: Encoding, columns: list[int]) -> None:
    for column in columns:
        sizes = np.append(encoding.level_sizes(column), 0)
        encoding.add(Lookup(column, (sizes / len(encoding.examples.y))[:, None], "frequency"))


def _mean_targets(encoding: Encoding, columns: list[int], seed: int) -> None:
    """A training row gets its level's mean without its own unit's labels, as a new row will."""
    examples = encoding.examples
    inner = (lottery(examples.units, seed + 1) * _INNER_FOLDS).astype(int)
    weighted = (examples.targets() * examples.weights[:, None]).T
    for column in columns:
        size, codes = encoding.layout.sizes[column], examples.matrix.codes[:, column]
        cells = inner * size + codes
        tallies = np.stack(
            [
                np.bincount(cells, each, _INNER_FOLDS * size)
                for each in (examples.weights, *weighted)
            ],
            1,
        ).reshape(_INNER_FOLDS, size, -1)
        whole = tallies.sum(axis=0)
        others = whole - tallies
        table = whole[:, 1:] / (whole[:, :1] + _PRIOR_ROWS)
        held_out = others[..., 1:] / (others[..., :1] + _PRIOR_ROWS)
        encoding.held_out[len(encoding.blocks)] = held_out.astype(np.float32)[inner, codes]
        encoding.add(Lookup(column, table, "mean target"))


def _text_frequencies(encoding: Encoding) -> Array:
    counts = encoding.examples.matrix.counts
    return np.bincount(counts.indices, minlength=counts.shape[1])


def _all_words(encoding: Encoding) -> None:
    texts = _text_frequencies(encoding)
    weights = _word_weights(encoding.examples, texts).astype(np.float32)
    start = 0
    for vocabulary in encoding.layout.vocabularies.values():
        for size in (len(vocabulary.terms), len(vocabulary.pieces)):
            columns = start + np.flatnonzero(texts[start : start + size] > 1)
            encoding.add(Words(columns, weights[columns], length=3))
            start += size


def _word_weights(examples: Examples, texts: Array) -> Array:
    """For two classes, how much likelier a term is in one of them; otherwise how rare it is."""
    weights: Array = np.log((1 + len(examples.y)) / (1 + texts)) + 1
    if examples.classes == 2:
        present = examples.matrix.counts.sign().T
        no, yes = (present @ (examples.weights * (examples.y == each)) + 1 for each in (0, 1))
        weights = np.abs(np.log(yes / yes.sum()) - np.log(no / no.sum()))
    return weights


def _strong_words(encoding: Encoding) -> None:
    """Trees cannot use a hundred thousand columns, so they get those most tied to the target."""
    texts = _text_frequencies(encoding)
    sums = encoding.examples.matrix.counts.sign().T @ encoding.examples.targets()
    strength = np.abs(sums).max(axis=1) / np.sqrt(texts + 10) * (texts > 1)
    strongest = np.argsort(-strength, kind="stable")[:_STRONG_WORDS]
    columns = np.sort(strongest[strength[strongest] > 0])
    encoding.add(Words(columns, np.ones(len(columns), np.float32), length=0))
