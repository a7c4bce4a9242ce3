import json

import numpy as np
import pytest
from click.testing import CliRunner

from firproof.cli import main

QUICK = ["--length", "5e1", "--order", "3", "--jobs", "1"]
PORT = """
from firproof.formulations.correct import FORMULATIONS

estimate = FORMULATIONS["footnote-3"]
"""


@pytest.fixture(autouse=True)
def in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def stability(*arguments):
    return CliRunner().invoke(main, ["stability", *arguments], catch_exceptions=False)


def test_both_precisions_reach_the_terminal_and_the_page(tmp_path):
    run = stability(*QUICK, "--sweep", "length", "--min-digits", "12", "--html", "page.html")
    assert run.exit_code == 0
    assert "float64/float32" in run.stdout
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "Digits in float32" in page
    assert "Drift: long noisy run in float64" in page


def test_a_target_is_gated_beside_ours(tmp_path):
    (tmp_path / "port.py").write_text(PORT)
    sweeps = ["--sweep", "amplitude", "--sweep", "snr"]
    run = stability("port.py:estimate", *QUICK, *sweeps, "--min-digits", "10", "--json", "out.json")
    assert run.exit_code == 1
    amplitude, snr = json.loads((tmp_path / "out.json").read_text())["results"]
    assert (amplitude["status"], snr["status"]) == ("failed", "passed")
    figures = amplitude["counterexample"]["formulations"]
    assert figures["candidate"]["digits"] == figures["footnote-3"]["digits"] < 1


def test_a_recording_replaces_the_sweeps():
    np.savetxt("in.csv", np.random.default_rng(0).standard_normal(80))
    run = stability("--signal", "in.csv", "--noise-var", "0.25", "--precision", "float32", *QUICK)
    assert run.exit_code == 0
    assert "noise_var 0.25, 50 samples" in run.stdout
    assert "float64" not in run.stdout


def test_jobs_change_nothing_and_a_candidates_words_come_back_from_the_workers(tmp_path):
    (tmp_path / "port.py").write_text("def estimate(y, order, noise_var):\n    return 1 / 0\n")
    call = ["port.py:estimate", *QUICK, "--sweep", "burst", "--sweep", "hunt", "--examples", "3"]
    one, two = (stability(*call, "-v", "--jobs", jobs).stdout for jobs in "12")
    assert one == two
    assert "return 1 / 0" in two


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--length", "2.5"], "--length"),
        (["--length", "1e12"], "length"),
        (["--noise-var", "1"], "--signal"),
        (["--sweep", "loud"], "amplitude"),
        (["missing.py:estimate"], "missing.py"),
    ],
)
def test_a_wrong_call_is_status_2(arguments, cause):
    run = stability(*arguments)
    assert run.exit_code == 2
    assert cause in run.stderr
