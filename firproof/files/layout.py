"""Where, under a given delimiter, a table's numbers start and what stands above them."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from statistics import median_low

from firproof.files.numerals import is_number
from firproof.files.rows import SPACES, Row
from firproof.parameters import InputError

MAX_COLUMNS = 4096

# A row's stamp: it opens with no digit, with a label such as ch1, or with a number, date or time.
_NONE, _LABEL, _TIME = range(3)

# What stands where a number was meant to be: a damaged one, or a sign that it is missing.
_NO_NAME = re.compile(r"\W*(?:\d.*)?|#.*|n/?a|n\.a\.|null|none|nil|missing|err(?:or)?", re.I | re.S)
_DATED_TITLE = re.compile(r"(?:19|20)\d\d\S* [^\W\d]{3}")
_WORD_AND_NUMBER = re.compile(r"\S+ [-+]?(?:\d+[.,]\d+|\d{3,})")
_DATE_OR_TIME = re.compile(r"^\W?\d{1,4}([-/. ])(?:[^\W\d]+\1)?\d|\d:\d\d")


@dataclass(frozen=True)
class Layout:
    """`above` holds the titles and headers, and `body` the first rows of samples."""

    delimiter: str
    width: int
    numeric: list[int]
    above: list[Row]
    body: list[Row]

    @property
    def headers(self) -> list[Row]:
        """The rows that could name the columns, nearest first. numpy writes one as a comment."""
        rows = [row for row in reversed(self.above) if self.fits(row)]
        comments = [row for row in rows if row.is_comment and not any(map(is_number, row.cells))]
        return [row for row in rows if not row.is_comment and self.has_header] + comments

    @property
    def row_above(self) -> Row | None:
        return next((row for row in reversed(self.above) if not row.is_comment), None)

    @property
    def has_header(self) -> bool:
        return self.row_above is not None and self.fits(self.row_above)

    def fits(self, row: Row) -> bool:
        """Whether the row reaches every column of numbers, and has nothing beyond the last."""
        if self.delimiter == SPACES:
            return len(row.cells) == self.width
        return len(row.cells) > self.numeric[-1] and not any(row.cells[self.width :])

    def cells(self, column: int) -> list[str]:
        return [row.cell(column) for row in self.body]

    def lacks_stamp(self, row: Row) -> bool:
        """Whether the row opens with "Total" or the like, where the others have a time or index."""
        return _stamp(row) < self._usual_stamp

    def is_subtotal(self, row: Row) -> bool:
        """Whether the row has a word, not just a gap, where the others have a time or index."""
        return self._usual_stamp == _TIME and self.lacks_stamp(row) and is_name(row.cells[0])

    @property
    def may_open_with_a_setting(self) -> bool:
        """Among words such as "Mon", only a header or a repeat tells a sample from "rate,1000"."""
        first, *others = self.cells(0)
        return is_name(first) and not (self._usual_stamp or self.has_header or first in others)

    @cached_property
    def _usual_stamp(self) -> int:
        return median_low(map(_stamp, self.body))


def arrange(delimiter: str, sample: list[Row]) -> Layout:
    """The layout of a table's first rows."""
    content = [row for row in sample if row.is_content]
    with_numbers = [row for row in content if any(map(is_number, row.cells))]
    if not with_numbers:
        raise InputError("found no column of plain numbers")
    # The later half is clear of any preamble, such as "rate, 1000".
    typical = with_numbers[len(with_numbers) // 2 :]
    width = Counter(len(row.cells) for row in typical).most_common(1)[0][0]
    if width > MAX_COLUMNS:
        raise InputError(f"{width:,} columns are over the limit: put one sample on each line")
    typical = [row for row in typical if len(row.cells) == width]
    counts = [sum(is_number(row.cells[column]) for row in typical) for column in range(width)]
    numeric = [column for column, count in enumerate(counts) if 2 * count >= max(counts)]
    first = _first_of_body(content, typical, numeric)
    # Rows may leave out a last column, such as notes, that the header has.
    if delimiter != SPACES and first and all(content[first - 1].cells[width:]):
        width = max(width, len(content[first - 1].cells))
    above = [row for row in sample if row.line < content[first].line]
    return Layout(delimiter, width, numeric, above, content[first:])


def is_name(cell: str) -> bool:
    return bool(_DATED_TITLE.match(cell)) or not (_NO_NAME.fullmatch(cell) or is_number(cell))


def _first_of_body(rows: list[Row], typical: list[Row], numeric: list[int]) -> int:
    """Damaged rows at the top belong to the body: to skip them would shift the signal."""
    stamped = median_low(map(_stamp, typical))

    def is_sound(row: Row) -> bool:
        return all(is_number(row.cell(i)) for i in numeric) and _stamp(row) >= stamped

    def is_damaged(index: int) -> bool:
        row = rows[index]
        cells = [row.cells[i] for i in numeric if i < len(row.cells)]
        under_header = index > 0 and all(is_name(rows[index - 1].cell(i)) for i in numeric)
        if row.cells == ["", "0", *map(str, range(1, len(row.cells) - 1))]:
            return under_header  # This is how pandas heads columns that have no names.
        if stamped and len(row.cells) > 1 and row.cells[0][:1].isdigit():
            return True
        if any(map(is_number, cells)):
            return under_header or not (stamped and is_name(row.cells[0]))
        if under_header and any(map(_WORD_AND_NUMBER.fullmatch, cells)):
            return True
        return not any(map(is_name, cells + row.cells[:1] if stamped or not cells else cells))

    first = next((i for i, row in enumerate(rows) if is_sound(row)), rows.index(typical[0]))
    while first > 0 and is_damaged(first - 1):
        first -= 1
    return first


def _stamp(row: Row) -> int:
    cell = row.cells[0]
    if is_number(cell) or _DATE_OR_TIME.search(cell):
        return _TIME
    return _LABEL if any(map(str.isdigit, cell)) else _NONE
