"""Which character separates a table's cells. Where two readings differ, neither is guessed."""

import re
from itertools import islice

from firproof.files.columns import columns_named
from firproof.files.layout import Layout, arrange
from firproof.files.numerals import is_number
from firproof.files.rows import SPACES, Row, split_rows
from firproof.parameters import InputError

# In order of precedence: a comma may be a decimal mark, and a space may be anywhere.
_DELIMITERS = ("\t", ";", "|", ",", SPACES)
_ROWS_EXAMINED = 500
_LINES_EXAMINED = 20_000
_WITH_DECIMAL_COMMA = re.compile(r"[-+]?(?:0|[1-9]\d{0,29}),\d+(?:[eE][-+]?\d+)?")
# Nobody writes whole numbers as -0 or 5e-3, or pads one column to 05 and not the other.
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
    if separated.width > 1 and (
        (column and separated.has_header and columns_named(separated, column))
        or (decimal.width == 1 and (separated.has_header or column == "2"))
    ):
        return separated
    if _are_fractions(numbers, decimal.body):
        return decimal
    # A single name above 512,98 may be a title above two columns. Only the user can tell.
    if column and decimal.has_header and columns_named(decimal, column):
        return decimal
    advice = "give each column a header, and choose one by name with --column"
    if decimal.has_header and decimal.width == 1:
        name = decimal.headers[0].cells[0]
        advice = f"give --column {name!r} if it is one, or else --column 2 for the second"
    raise InputError(f"line {line}: {numbers[0]!r} could be one number or two: {advice}")


def _with_decimal_commas(layout: Layout) -> list[str]:
    """The cells that hold a comma, or none unless each could be a single number."""
    cells = [cell.replace("−", "-") for row in layout.body for cell in row.cells if "," in cell]
    return cells if all(map(_WITH_DECIMAL_COMMA.fullmatch, cells)) else []


def _are_fractions(numbers: list[str], rows: list[Row]) -> bool:
    """Whether the rows cannot be two columns of whole numbers."""
    commas = [row.text.count(",") for row in rows]
    if max(commas) > 1 or any(map(_SURELY_A_FRACTION.search, numbers)):
        return True
    # What writes 3 for 3,0 drops every trailing zero. The first and last rows may only be cut.
    return 0 in commas[1:-1] and not any(number.endswith("0") for number in numbers)
