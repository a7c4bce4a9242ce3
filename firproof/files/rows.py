"""Text, cut into rows and cells by the csv module, with each row's own text kept."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from firproof.parameters import InputError

SPACES = " "
"""The delimiter that stands for any run of spaces and tabs."""

BYTE_ORDER_MARK = "\ufeff"
"""It belongs to no cell, but stays in its row's text, so that it is written back."""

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
        return not self.is_comment and (
            any(self.cells) or (self.cells == [""] and '"' in self.text)
        )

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
    taken: list[str] = []
    is_comment = False

    def lines() -> Iterator[str]:
        nonlocal is_comment
        for match in _LINE.finditer(text):
            line = match[0].removeprefix(BYTE_ORDER_MARK)
            comment = None if taken else _COMMENT.match(line)
            is_comment = comment is not None
            taken.append(match[0])
            if comment:
                # An open quotation mark would take in the lines that follow.
                line = line[comment.end() :].replace('"', "")
            yield line.replace("\t", " ").strip() if delimiter == SPACES else line

    number = 1
    try:
        for cells in csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=strict):
            yield Row(number, "".join(taken), [cell.strip() for cell in cells], is_comment)
            number += len(taken)
            taken.clear()
    except csv.Error as error:
        if strict:
            raise InputError(f"line {number} has a stray quotation mark ({error})") from error
