import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from firproof.report import to_json
from firproof.results import Report, Result, Status


def parsed(report):
    return json.loads(to_json(report).encode(), parse_constant=pytest.fail)


def test_format_1_keeps_its_keys_and_their_meaning(mixed):
    stored = json.loads(Path(__file__).with_name("format-1.json").read_text("utf-8"))
    now = parsed(mixed)
    assert stored.pop("versions").keys() <= now["versions"].keys()
    assert now["versions"]["numpy"] == np.__version__
    for old, new in zip(stored.pop("results"), now["results"], strict=True):
        assert old.items() <= new.items()
    assert stored.items() <= now.items()


def test_figures_of_any_kind_become_strict_json():
    figures = {
        "odd": (float("nan"), np.float32("-inf"), np.array([[np.inf, 0.1]])),
        "numpy": [np.int64(3), np.True_, np.longdouble(0.5)],
        "exact": {2: Fraction(1, 3)},
    }
    report = Report("A run", [Result("a", Status.PASSED, "", figures=figures)])
    assert parsed(report)["results"][0]["figures"] == {
        "odd": ["NaN", "-Infinity", [["Infinity", 0.1]]],
        "numpy": [3, True, 0.5],
        "exact": {"2": "1/3"},
    }


def test_text_is_kept_but_for_what_is_not_unicode(awkward_report, awkward):
    text = awkward.replace("\udce9", "\\udce9")
    assert parsed(awkward_report)["results"][0]["counterexample"] == {text: [text]}


def test_a_run_that_checked_nothing_is_not_ok():
    assert parsed(Report("A run", []))["ok"] is False
