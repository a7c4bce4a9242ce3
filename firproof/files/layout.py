"""Work out from a table's first rows how it is separated, and where its numbers start."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice, pairwise

from firproof.files.numerals import is_number
from firproof.files.rows import SPACES, Row, split_rows
from firproof.parameters import InputError

ROWS_EXAMINED = 500

# In order of precedence: a comma may be a decimal mark, and a space may be anywhere.
_DELIMITERS = ("\t", ";", "|", ",", SPACES)
# What stands where a number was meant to be: a damaged one, or a sign that it is missing.
_NO_NAME = re.compile(r"\W*(?:\d.*)?|#.*|n/?a|n\.a\.|null|none|nil|missing|err(?:or)?", re.I | re.S)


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
        fitting = [row for row in reversed(self.above) if self.fits(row)]
        return sorted(fitting, key=lambda row: row.is_comment)

    @property
    def has_header(self) -> bool:
        last = [row for row in self.above if not row.is_comment][-1:] or self.above[-1:]
        return any(map(self.fits, last))

    def fits(self, row: Row) -> bool:
        """Whether the row reaches every column of numbers, and has nothing beyond the last."""
        if self.delimiter == SPACES:
            return len(row.cells) == self.width
        return len(row.cells) > self.numeric[-1] and not any(row.cells[self.width :])

    def cells(self, column: int) -> list[str]:
        return [row.cells[column] for row in self.body if column < len(row.cells)]

    def is_mislabelled(self, row: Row) -> bool:
        """Whether the row opens with "Total" or the like, where the others have a time or index."""
        return _is_labelled(self.body) and not _is_label(row.cells[0])


def find_layout(text: str, column: str | None) -> Layout:
    samples = {
        delimiter: list(
            islice(
                (row for row in split_rows(text, delimiter, strict=False) if any(row.cells)),
                ROWS_EXAMINED,
            )
        )
        for delimiter in _DELIMITERS
    }
    votes = {
        delimiter: sum(
            _has_number(row) and (len(row.cells) > 1 or delimiter == SPACES) for row in rows
        )
        for delimiter, rows in samples.items()
    }
    if not any(votes.values()):
        raise InputError("found no column of plain numbers")
    delimiter = next(d for d in _DELIMITERS if 2 * votes[d] > max(votes.values()))
    layout = _arrange(delimiter, samples[delimiter])
    if delimiter == "," and votes[SPACES] and not layout.has_header:
        return _settle_commas(layout, _arrange(SPACES, samples[SPACES]), column)
    return layout


def _arrange(delimiter: str, sample: list[Row]) -> Layout:
    with_numbers = [row for row in sample if _has_number(row)]
    # The later half is clear of any preamble, such as "rate, 1000".
    typical = with_numbers[len(with_numbers) // 2 :]
    width = Counter(len(row.cells) for row in typical).most_common(1)[0][0]
    typical = [row for row in typical if len(row.cells) == width]
    counts = [sum(is_number(row.cells[column]) for row in typical) for column in range(width)]
    numeric = [column for column, count in enumerate(counts) if 2 * count >= max(counts)]
    labelled = _is_labelled(typical)

    def in_numeric(row: Row) -> list[str]:
        return [row.cells[column] for column in numeric if column < len(row.cells)]

    def is_sound(row: Row) -> bool:
        cells = in_numeric(row)
        complete = len(cells) == len(numeric) and all(map(is_number, cells))
        return complete and (_is_label(row.cells[0]) or not labelled)

    content = [row for row in sample if row.is_content]
    first = next((i for i, row in enumerate(content) if is_sound(row)), content.index(typical[0]))
    # Damaged rows at the top belong to the body: skipping them would shift the signal.
    while first > 0:
        row = content[first - 1]
        has_name = not all(_NO_NAME.fullmatch(cell) or is_number(cell) for cell in in_numeric(row))
        if not in_numeric(row) and not _NO_NAME.fullmatch(row.cells[0]):
            break
        if has_name and not any(map(is_number, in_numeric(row))):
            break
        if (
            first == 1
            and (labelled and not _NO_NAME.fullmatch(row.cells[0]))
            and not _is_label(row.cells[0])
        ):
            break
        first -= 1
    above = [row for row in sample if row.line < content[first].line]
    # Rows may leave out a last column, such as notes, that the header has.
    if delimiter != SPACES and first and all(content[first - 1].cells[width:]):
        width = max(width, len(content[first - 1].cells))
    return Layout(delimiter, width, numeric, above, content[first:])


def _settle_commas(separated: Layout, decimal: Layout, column: str | None) -> Layout:
    """Without a header to say so, is 1,5 two numbers or one?"""
    with_commas = [[cell for cell in row.cells if "," in cell] for row in decimal.body]
    cells = [cell for row in with_commas for cell in row]
    if not all(re.fullmatch(r"[-+−]?\d+,\d+(?:[eE][-+]?\d+)?", cell) for cell in cells):
        return separated
    is_counter = all(
        int(a.partition(",")[0].replace("−", "-")) < int(b.partition(",")[0].replace("−", "-"))
        for a, b in pairwise(cells)
    )
    # Nobody writes whole numbers as -0 or 05, or gives a comma to only some of the rows.
    if (
        any(len(row) != 1 for row in with_commas)
        or any(re.search(r"^[-−]0,|,0\d|[eE]", cell) for cell in cells)
        or (decimal.has_header and (not is_counter or not (column or "1").isdecimal()))
    ):
        return decimal
    if column == str(separated.width):
        return separated
    raise InputError(
        f"line {separated.body[0].line}: {cells[0]!r} could be one number or two: "
        "put a header above it that names each column"
    )


def _has_number(row: Row) -> bool:
    return row.is_content and any(map(is_number, row.cells))


def _is_label(cell: str) -> bool:
    return is_number(cell) or any(map(str.isdigit, cell))


def _is_labelled(rows: list[Row]) -> bool:
    return 2 * sum(_is_label(row.cells[0]) for row in rows) > len(rows)
