"""Text, cut into rows and cells by the csv module, with each row's own text kept."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from firproof.parameters import InputError

SPACES = " "
"""The delimiter that stands for any run of spaces and tabs."""

_LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")
# A spreadsheet's #N/A or #DIV/0! is a gap among the numbers, and no comment.
_COMMENT = re.compile(r"\s*(?:#(?!N/[AD]\b|NV\b|[A-Z/0]+[!?])|%|//)+")


class Row(NamedTuple):
    line: int
    text: str
    cells: list[str]
    is_comment: bool

    @property
    def is_content(self) -> bool:
        # A lone "" is how the csv module and pandas write a missing value in a single column.
        return not self.is_comment and (any(self.cells) or self.text.strip() == '""')

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def span(self, column: int) -> tuple[int, int]:
        """Where the cell of that column, which holds no quotation mark, stands in `text`."""
        end = 0
        for cell in self.cells[: column + 1]:
            for piece in re.split(r'["\s]', cell):
                end = self.text.index(piece, end) + len(piece)
        return end - len(self.cells[column]), end


def split_rows(text: str, delimiter: str, *, strict: bool = True) -> Iterator[Row]:
    """Every row, comments and empty ones included. Their texts add up to `text`."""
    lines = (match[0] for match in _LINE.finditer(text))
    number = 1
    for line in lines:
        taken = [line]
        comment = _COMMENT.match(line)
        # An open quotation mark takes in the lines that follow, but not from a comment.
        feed = [line[comment.end() :]] if comment else _recorded(taken, lines)
        if delimiter == SPACES:
            feed = (part.replace("\t", " ").strip() for part in feed)
        try:
            reader = csv.reader(
                feed, delimiter=delimiter, skipinitialspace=True, strict=strict and not comment
            )
            cells = [cell.strip() for cell in next(reader)]
        except csv.Error as error:
            if strict:
                raise InputError(f"line {number} has a stray quotation mark ({error})") from error
            return
        yield Row(number, "".join(taken), cells, bool(comment))
        number += len(taken)


def _recorded(taken: list[str], lines: Iterator[str]) -> Iterator[str]:
    yield taken[0]
    for line in lines:
        taken.append(line)
        yield line
