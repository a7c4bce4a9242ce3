"""Which character separates a table's cells. Where two readings differ, neither is guessed."""

import re
from itertools import islice, pairwise

from firproof.files.columns import columns_named
from firproof.files.layout import Layout, arrange
from firproof.files.numerals import is_number
from firproof.files.rows import SPACES, Row, split_rows
from firproof.parameters import InputError

# In order of precedence: a comma may be a decimal mark, and a space may be anywhere.
_DELIMITERS = ("\t", ";", "|", ",", SPACES)
_ROWS_EXAMINED = 500
_LINES_EXAMINED = 20_000
_WITH_DECIMAL_COMMA = re.compile(r"([-+]?\d{1,30}),\d+(?:[eE][-+]?\d+)?")
# Nobody writes whole numbers as -0, 05 or 5e-3.
_SURELY_A_FRACTION = re.compile(r"^-0,|,0\d|[eE]")


def find_layout(text: str, column: str | None) -> Layout:
    samples = {delimiter: _sample(text, delimiter) for delimiter in _DELIMITERS}
    votes = {
        delimiter: sum(
            any(map(is_number, row.cells))
            for row in rows
            if row.is_content and (len(row.cells) > 1 or delimiter == SPACES)
        )
        for delimiter, rows in samples.items()
    }

    def by(delimiter: str) -> Layout:
        layout = arrange(delimiter, samples[delimiter])
        if delimiter == SPACES and layout.width == 1:
            # The name of a single column may have spaces in it.
            return arrange("\t", samples["\t"]) if "\t" not in layout.body[0].text else layout
        return layout

    best, *others = [d for d in _DELIMITERS if 2 * votes[d] > max(votes.values())] or [SPACES]
    layout = by(best)
    if best == ",":
        return _settle_commas(layout, by(SPACES) if votes[SPACES] else None, column)
    words = "".join(cell for cell in layout.body[0].cells if not is_number(cell))
    for other in [] if layout.has_header else others:
        if other != SPACES and other in words and by(other).has_header:
            raise InputError(
                f"the rows are separated by {best!r}, but the line above them by {other!r}"
            )
    return layout


def _sample(text: str, delimiter: str) -> list[Row]:
    sample, wanted = [], _ROWS_EXAMINED
    for row in islice(split_rows(text, delimiter, strict=False), _LINES_EXAMINED):
        if row.is_content or any(row.cells):
            sample.append(row)
        if not (wanted := wanted - row.is_content):
            break
    return sample


def _settle_commas(separated: Layout, decimal: Layout | None, column: str | None) -> Layout:
    """Is 1,5 two numbers or one?"""
    line, above = separated.body[0].line, separated.row_above
    numbers = _with_decimal_commas(decimal) if decimal else []
    if decimal is None or not numbers:
        if (
            above
            and 1 < len(above.cells) <= separated.numeric[-1]
            and "." not in separated.body[0].text
        ):
            raise InputError(
                f"line {line} has {separated.width} cells, but the header has {len(above.cells)}: "
                "numbers with a decimal comma need quotation marks, or semicolons between them"
            )
        return separated
    if (column and separated.has_header and columns_named(separated, column)) or (
        decimal.width == 1 and (separated.has_header or column == "2")
    ):
        return separated
    if any(row.text.count(",") != 1 for row in decimal.body) or any(
        _SURELY_A_FRACTION.search(number[0]) for number in numbers
    ):
        return decimal
    # A single name above 1,5 and 2,7 and 3,1 may be a title above an index and its values.
    is_index = all(int(a[1]) < int(b[1]) for a, b in pairwise(numbers))
    if decimal.has_header and not (is_index and (column or "1").isdecimal()):
        return decimal
    raise InputError(
        f"line {line}: {numbers[0][0]!r} could be one number or two: "
        "give each column a header, and choose one by name with --column"
    )


def _with_decimal_commas(layout: Layout) -> list[re.Match[str]]:
    """The cells that hold a comma, or none unless each could be a single number."""
    cells = [cell.replace("−", "-") for row in layout.body for cell in row.cells if "," in cell]
    numbers = list(filter(None, map(_WITH_DECIMAL_COMMA.fullmatch, cells)))
    return numbers if len(numbers) == len(cells) else []
