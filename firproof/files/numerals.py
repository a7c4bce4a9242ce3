"""Numbers as people and programs spell them."""

import re
from collections.abc import Iterable

_EXPONENT = r"(?:[ed][-+−]?[0-9]+)?"
# Microsoft's C library prints nan(ind).
_NOT_FINITE = r"inf|infinity|nan(?:\(\w*\))?"


def _numeral(decimal: str, grouping: str) -> re.Pattern[str]:
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}(?:[{grouping}'’\u00a0\u202f][0-9]{{3}})+"
    digits = rf"(?:{whole})(?:[{decimal}][0-9]+)?|[{decimal}][0-9]+"
    bare_point = r"|[0-9]+\." if decimal == "." else ""
    return re.compile(rf"[-+−]?(?:(?:{digits}{bare_point}){_EXPONENT}|{_NOT_FINITE})", re.I | re.A)


_NUMERALS = {".": _numeral(".", ","), ",": _numeral(",", ".")}
_TO_PYTHON = {
    decimal: str.maketrans(f"{decimal}−dD", ".-ee", f"{grouping}'’\u00a0\u202f")
    for decimal, grouping in (".,", ",.")
}


def parse(cell: str, decimal: str) -> float | None:
    """The number in `cell`, if it is one when `decimal` is the decimal mark."""
    if not _NUMERALS[decimal].fullmatch(cell):
        return None
    return float(cell.partition("(")[0].translate(_TO_PYTHON[decimal]))


def is_number(cell: str) -> bool:
    return bool(_NUMERALS["."].fullmatch(cell) or _NUMERALS[","].fullmatch(cell))


def proven_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark of the first cell that leaves no doubt: 1,5 does, and 1,500 does not."""
    for cell in cells:
        if "." in cell or "," in cell:
            marks = [mark for mark, numeral in _NUMERALS.items() if numeral.fullmatch(cell)]
            if len(marks) == 1:
                return marks[0]
    return None
