"""Which column of a table holds the samples."""

import re

from firproof.files.layout import Layout, is_name
from firproof.files.numerals import is_number
from firproof.parameters import InputError

_MOST_LISTED = 12
# "1.5 V" or "$3" cannot be read, but may well be the column that is meant. A date is not.
_QUANTITY = re.compile(r"[^\w#]{0,3}\d+(?:[.,]\d+)?(?:e[-+]?\d+)?\D{0,8}", re.I)


def choose_column(layout: Layout, column: str | None) -> int:
    """The index of `column`, a name or else a number from 1, or of the only column of numbers."""
    names = layout.headers[0].cells if layout.headers else []
    names = [*names, *[""] * layout.width]
    choices = [i for i in range(layout.width) if _could_be_meant(layout, i, names[i])]
    if column is None:
        matches, problem = choices, "more than one column could hold the samples"
    else:
        matches = columns_named(layout, column) or [
            i for i in range(layout.width) if str(i + 1) == column
        ]
        problem = f"there is {'more than one' if matches else 'no'} column {column!r}"
    if len(matches) == 1:
        return matches[0]
    if column is None and len(layout.body) == 1 and not layout.has_header:
        raise InputError("the numbers are all in one row: put one sample on each line")

    def described(index: int) -> str:
        if any(map(str.isdecimal, names)):
            return repr(names[index])
        start = layout.body[0].cell(index)
        return f"{index + 1} ({repr(names[index]) if names[index] else f'starts {start!r}'})"

    more = f" and {len(choices) - _MOST_LISTED} more" if len(choices) > _MOST_LISTED else ""
    listed = ", ".join(map(described, choices[:_MOST_LISTED]))
    raise InputError(f"{problem}: choose with --column from {listed}{more}")


def _could_be_meant(layout: Layout, index: int, name: str) -> bool:
    cells = [cell for cell in layout.cells(index) if is_name(cell) or re.search(r"\d", cell)]
    if not cells:
        # Beside a column whose readings are all missing, the first is probably only the time.
        return index in layout.numeric or (bool(name) and layout.numeric == [0])
    quantities = sum(is_number(cell) or bool(_QUANTITY.fullmatch(cell)) for cell in cells)
    return index in layout.numeric or 2 * quantities >= len(cells)


def columns_named(layout: Layout, name: str) -> list[int]:
    """The columns of that name: spelled exactly if there are any, or else in any letter case."""
    for spelling in (str, str.casefold):
        for header in layout.headers:
            names = map(spelling, header.cells[: layout.width])
            if matches := [i for i, other in enumerate(names) if other == spelling(name.strip())]:
                return matches
    return []
