"""One column of a CSV, TSV or plain text file: read it, and write the file with it replaced."""

import csv
import json
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from firproof.files import numerals
from firproof.files.arrays import Array
from firproof.files.columns import choose_column
from firproof.files.layout import Layout, find_layout
from firproof.files.rows import SPACES, Row, split_rows
from firproof.files.source import Block, Source
from firproof.parameters import InputError

MAX_TABLE_BYTES = 2**28

_DELIMITER_OF_SUFFIX = {".csv": ",", ".tsv": "\t"}


@dataclass(frozen=True, eq=False)
class Table(Array):
    text: str
    encoding: str
    layout: Layout
    column: int
    decimal: str


def open_table(path: Path, column: str | None, *, finite: bool) -> Table:
    with path.open("rb") as file:
        data = file.read(MAX_TABLE_BYTES + 1)
    if len(data) > MAX_TABLE_BYTES:
        raise InputError(f"{path} is over {MAX_TABLE_BYTES >> 20} MiB, the limit for text: use NPY")
    # This goes by the byte-order mark. Bytes of a legacy encoding pass through unchanged.
    encoding = json.detect_encoding(data)
    try:
        text = data.decode(encoding, "surrogateescape")
        if "\0" in text:
            raise InputError("this is not text, and its name does not end in .wav, .flac or .npy")
        layout = find_layout(text, column)
        index = choose_column(layout, column)
        decimal = _decimal_mark(text, layout, index)
        samples = np.fromiter(_samples(text, layout, index, decimal, finite), np.float64)
    except (InputError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: {error}") from error
    return Table(path, 1, len(samples), None, samples, text, encoding, layout, index, decimal)


def _is_sample(row: Row, layout: Layout) -> bool:
    return row.line >= layout.body[0].line and row.is_content


def _body(text: str, layout: Layout) -> Iterator[Row]:
    return (row for row in split_rows(text, layout.delimiter) if _is_sample(row, layout))


def _decimal_mark(text: str, layout: Layout, column: int) -> str:
    """The column decides if it can, then the other columns, then the delimiter."""
    own = layout.cells(column)
    if mark := numerals.proven_mark(own) or numerals.proven_mark(
        cell for index in layout.numeric for cell in layout.cells(index)
    ):
        return mark
    if any("." in cell for cell in own):
        return "."
    if layout.delimiter == ";":
        return ","
    doubtful = None
    for row in _body(text, layout) if "," in text else ():
        cells = row.cells[column : column + 1]
        if mark := numerals.proven_mark(cells):
            return mark
        if doubtful is None and any("," in cell and numerals.is_number(cell) for cell in cells):
            doubtful = row
    if doubtful:
        raise InputError(
            f"line {doubtful.line}: the comma in {doubtful.cells[column]!r} could mark decimals "
            "or thousands: save the numbers with a decimal point and no grouping"
        )
    return "."


def _samples(text: str, layout: Layout, column: int, decimal: str, finite: bool) -> Iterator[float]:
    for row in _body(text, layout):
        cell = row.cells[column] if column < len(row.cells) else ""
        value = numerals.parse(cell, decimal)
        if value is None or (finite and not math.isfinite(value)):
            raise InputError(f"line {row.line}: {_fault(cell, value, column)}")
        if not layout.fits(row):
            raise InputError(
                f"line {row.line} has {len(row.cells)} cells, where the others have {layout.width}"
            )
        yield value
    for end in (layout.body[0], row):
        if layout.is_mislabelled(end):
            raise InputError(
                f"line {end.line} starts with {end.cells[0][:40]!r}, unlike the other rows: "
                "if it is a total or a note, remove it or put # before it"
            )


def _fault(cell: str, value: float | None, column: int) -> str:
    if not cell:
        return f"there is a gap in column {column + 1}"
    if value is not None:
        return f"{cell[:40]!r} is not a finite number"
    if numerals.is_number(cell):
        return f"{cell[:40]!r} has another decimal mark than the numbers around it"
    return f"{cell[:40]!r} in column {column + 1} is not a number"


def write_table(source: Source, path: Path, blocks: Iterable[Block]) -> None:
    """A table keeps all but its samples. Other sources get a column a channel."""
    delimiter = _DELIMITER_OF_SUFFIX.get(path.suffix.lower())
    encoding = source.encoding if isinstance(source, Table) else "utf-8"
    with path.open("w", encoding=encoding, errors="surrogateescape", newline="") as file:
        writer = csv.writer(file, delimiter=delimiter or SPACES, lineterminator="\n")
        if not isinstance(source, Table):
            if source.channels > 1:
                writer.writerow(f"channel_{index + 1}" for index in range(source.channels))
            for block in blocks:
                writer.writerows(block.T.tolist())
            return
        converting = delimiter and path.suffix.lower() != source.path.suffix.lower()
        for row in _replaced(source, blocks):
            if converting and row.is_content:
                writer.writerow(row.cells)
            else:
                file.write(row.text)


def _replaced(table: Table, blocks: Iterable[Block]) -> Iterator[Row]:
    rows = split_rows(table.text, table.layout.delimiter)
    for value in (value for block in blocks for value in block[0].tolist()):
        while not _is_sample(row := next(rows), table.layout):
            yield row
        start, end = row.span(table.column)
        cell = row.cells[table.column] = repr(value).replace(".", table.decimal)
        if table.layout.delimiter in cell and not row.text[:start].rstrip().endswith('"'):
            cell = f'"{cell}"'
        yield row._replace(text=row.text[:start] + cell + row.text[end:])
    yield from rows
