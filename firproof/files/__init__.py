"""Signals in files: WAV, FLAC, NPY and tables of text, read and written in one way."""

from firproof.files.reading import Signal, open_signal, read_column, read_signal
from firproof.files.source import Source
from firproof.files.whole import written_whole
from firproof.files.writing import write_like

__all__ = [
    "Signal",
    "Source",
    "open_signal",
    "read_column",
    "read_signal",
    "write_like",
    "written_whole",
]
