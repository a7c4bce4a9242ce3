"""Which column of a table holds the samples."""

import re

from firproof.files.layout import Layout
from firproof.files.numerals import is_number
from firproof.parameters import InputError

_MOST_LISTED = 12
# "1.5 V" or "$3" cannot be read, but may well be the column that is meant. A date is not.
_QUANTITY = re.compile(r"[^\w#]{0,3}\d+(?:[.,]\d+)?(?:e[-+]?\d+)?\D{0,8}", re.I)


def choose_column(layout: Layout, column: str | None) -> int:
    """The index of `column`, a number from 1 or a name, or else of the only one with numbers."""
    choices = [index for index in range(layout.width) if _could_be_meant(layout, index)]
    if column is None:
        if len(choices) == 1:
            return choices[0]
        if len(layout.body) == 1 and not layout.has_header:
            raise InputError("the numbers are all in one row: put one sample on each line")
        problem = "more than one column holds numbers"
    elif column in map(str, range(1, layout.width + 1)):
        if _named(layout, column) in ([], [int(column) - 1]):
            return int(column) - 1
        problem = f"{column} is the number of one column and the name of another"
    else:
        matches = _named(layout, column)
        if len(matches) == 1:
            return matches[0]
        problem = f"{'more than one' if matches else 'no'} column is called {column!r}"
    listed = [_describe(layout, index) for index in choices[:_MOST_LISTED]]
    more = f" and {len(choices) - len(listed)} more" if len(choices) > len(listed) else ""
    raise InputError(f"{problem}: choose with --column from {', '.join(listed)}{more}")


def _could_be_meant(layout: Layout, index: int) -> bool:
    cells = [cell for cell in layout.cells(index) if cell]
    quantities = sum(is_number(cell) or bool(_QUANTITY.fullmatch(cell)) for cell in cells)
    return index in layout.numeric or 2 * quantities >= len(cells) > 0


def _named(layout: Layout, name: str) -> list[int]:
    """The columns of that name: spelled exactly if there are any, or else in any letter case."""
    for spelling in (str, str.casefold):
        for header in layout.headers:
            names = map(spelling, header.cells[: layout.width])
            if matches := [i for i, other in enumerate(names) if other == spelling(name.strip())]:
                return matches
    return []


def _describe(layout: Layout, index: int) -> str:
    names = layout.headers[0].cells[index : index + 1] if layout.has_header else []
    hint = repr(names[0]) if any(names) else f"starts {next(filter(None, layout.cells(index)))!r}"
    return f"{index + 1} ({hint})"
