import math

import pytest

from firproof.exhibits import Curve, Plot
from firproof.parameters import InputError
from firproof.report import save_plots
from firproof.report.plots import plot_svg


@pytest.mark.parametrize(("name", "magic"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF")])
def test_plots_are_saved_as_the_suffix_says(tmp_path, awkward, name, magic):
    plot = Plot(awkward, awkward, awkward, [Curve(awkward, [1, 2], [3, 4])])
    save_plots([plot, plot], tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(magic)


def test_another_suffix_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.png, \.svg, \.pdf"):
        save_plots([], tmp_path / "a.wav")


def test_a_label_is_neither_maths_nor_hidden():
    drawn = plot_svg(Plot("", "x", "y", [Curve("_$a$", [1, 2], [3, 4])]))
    assert "<!-- _$a$ -->" in drawn
    assert "Oblique" not in drawn


@pytest.mark.parametrize(
    "y", [[0, -1], [math.nan, math.inf], [0, 1], [1e-320, 1e149], [1, 1e308], []]
)
def test_values_that_a_log_axis_cannot_show_do_not_lose_the_plot(y):
    plot = Plot("", "x", "y", [Curve("error", [1, 2][: len(y)], y)], log_x=True, log_y=True)
    assert "<!-- error -->" in plot_svg(plot)
