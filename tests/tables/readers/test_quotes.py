import csv
import io
import random

import pytest

from fairfit import UserError

PIECES = ["\\", '\\"', "\\\\", '"', '""', ",", ";", "\t", "|", "\n", "\r\n", "a", "b c", "1  2"]


def written(table, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(table)
    return text.getvalue()


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_valid_csv_reads_back_exactly(rows, separator, quoting):
    pick = random.Random(f"{separator}{quoting}")

    def cell(width):
        if pick.random() < 0.3:  # lines that each look like a row
            lines = [separator.join("x" * pick.choice([width, width, 1])) for _ in range(5)]
            return "\n".join(lines[: pick.randint(2, 5)])
        return "".join(pick.choices(PIECES, k=pick.randint(0, 5))).strip()

    for _ in range(25):
        width = pick.randint(2, 4)
        table = [["n", *"pqr"[: width - 1]]]
        table += [[str(n), *(cell(width) for _ in range(width - 1))] for n in range(12)]
        order = pick.sample(range(width), width)
        table = [[row[j] for j in order] for row in table]
        assert rows(written(table, delimiter=separator, quoting=quoting)) == table


@pytest.mark.parametrize("cell", ["C:\\dir\\", 'a\\"b', "a,\\", "x\n2,b,8\n3,c,y", 'x,\\"\ny\\\\z'])
def test_a_valid_cell_is_never_mended(rows, cell):
    table = [["n", "m", "k"], ["0", "5", "a"], ["1", "7", cell], ["4", "6", "\\\\host"]]
    assert rows(written(table)) == table


def test_aligned_numbers_in_a_cell_do_not_make_the_file_spaced(rows):
    table = [["the grid", "n"], *(["\n".join(["1  2"] * 60), str(n)] for n in range(3))]
    assert rows(written(table)) == table


def test_backslashes_escape_throughout_a_file_that_needs_them(rows):
    table = [["n", "k"], ["1", "a\\b"], ["2", '5", red'], ["3", 'two\n"lines"'], ["4", "end\\"]]
    assert rows(written(table, quoting=csv.QUOTE_ALL, doublequote=False, escapechar="\\")) == table


@pytest.mark.parametrize(
    ("separator", "titles"),
    [
        (",", ["A", '"Giliap', "B", "C"]),
        (",", ["A", '"Crocodile" Dundee', '12" single', '"Last']),
        ("\t", ["A", '"Giliap', 'Swing It"', '"Crocodile" Dundee']),
        ("\t", ["A", '"Giliap', *["x" * 5000] * 250]),
    ],
)
def test_a_lone_quote_is_a_character(rows, separator, titles):
    table = [["title", "n", "m"], *([title, str(n), "7"] for n, title in enumerate(titles))]
    assert rows("".join(separator.join(row) + "\n" for row in table)) == table


@pytest.mark.parametrize(
    "text",
    [
        'k,n,m\na,1,7\n"b,2,8\nc",3,9\n5" d,4,6\n',
        'k\tn\tm\n"a"\t1\t7\n"b\t2\t8\nc"\t3\t9\n5" d\t4\t6\n',
        'k,n,m\na,1,7\n"b,2,8\nc,3,9"\nd,4,6\n',
        'k,n,m\na,1,7\nb,2,"never\nclosed\nc,3,9\n',
    ],
)
def test_lines_that_may_be_rows_or_a_cell_are_refused(rows, text):
    with pytest.raises(UserError, match="line 3: a quote"):
        rows(text)


def test_a_stray_quote_leaves_a_cell_of_several_lines_whole(rows):
    found = rows('n,m,k\n1,7,"a\n2,8,b\n3,9,"two\nlines"\n')
    assert [row[2] for row in found] == ["k", '"a', "b", "two\nlines"]
