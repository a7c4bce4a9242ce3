"""A report, drawn for a terminal, a program, a CI server or a browser."""

from firproof.report.junit import to_junit
from firproof.report.stored import to_json
from firproof.report.terminal import show, to_text
from firproof.report.words import printable

to_html = to_text

__all__ = ["printable", "show", "to_html", "to_json", "to_junit", "to_text"]
