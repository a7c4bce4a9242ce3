"""A report, drawn for a terminal, a program, a CI server or a browser."""

from firproof.report.junit import to_junit
from firproof.report.page import to_html
from firproof.report.plots import check_plot_path, save_plots
from firproof.report.stored import to_json
from firproof.report.terminal import show, to_text
from firproof.report.words import printable

__all__ = [
    "check_plot_path",
    "printable",
    "save_plots",
    "show",
    "to_html",
    "to_json",
    "to_junit",
    "to_text",
]
