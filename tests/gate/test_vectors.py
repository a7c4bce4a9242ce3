import json
from pathlib import Path

import numpy as np
import pytest

from firproof import InputError, fast, gate
from firproof.formulations.faults import FAULTS

STORED = Path(__file__).with_name("vectors-format-1.json")


def outputs(implementation, vectors):
    return np.concatenate([implementation(c.y, c.order, c.noise_var) for _, c in vectors.cases])


def test_a_file_from_the_first_release_still_judges():
    vectors = gate.Vectors.read(STORED)
    assert gate.replay(fast.estimate, vectors)
    assert not gate.replay(FAULTS["ridge-1.0001"].implementation, vectors)


def test_a_case_needs_no_name(tmp_path):
    (tmp_path / "v.json").write_text(STORED.read_text().replace('"name"', '"note"'))
    assert gate.replay(fast.estimate, gate.Vectors.read(tmp_path / "v.json"))


@pytest.mark.parametrize("precision", ["float64", "float32"])
def test_vectors_survive_a_file(precision, tmp_path):
    text = gate.Vectors.make(gate.Scope(precision)).to_json()
    (tmp_path / "v.json").write_text(text, encoding="utf-16")
    assert gate.Vectors.read(tmp_path / "v.json").to_json() == text


def test_captured_outputs_are_judged_and_explained():
    vectors = gate.Vectors.make(gate.Scope())
    right = outputs(fast.estimate, vectors)
    assert gate.judge(right, vectors)
    wrong = gate.judge(outputs(FAULTS["current-weights"].implementation, vectors), vectors)
    assert wrong.results[0].summary.startswith("uses w_t where")
    assert "the capture has 5 estimates" in gate.judge(right[:5], vectors).results[0].summary
    right[-1] = np.nan
    assert [r.id for r in gate.judge(right, vectors).results if not r.ok] == ["magnitudes"]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda d: d.update(format=2), "format 2"),
        (lambda d: d.pop("cases"), "not a vectors file"),
        (lambda d: d.pop("ridge"), "'ridge' is missing"),
        (lambda d: d.update(cases=[]), "no case"),
        (lambda d: d.update(cases=[3]), "case 0"),
        (lambda d: d["cases"][0].update(order=0), "case 0: order"),
        (lambda d: d["cases"][0]["y"].pop(), "one length"),
        (lambda d: d["cases"][0].update(y=["a"] * 6), "case 0"),
        (lambda d: d["cases"][0].update(tolerance=[None] * 6), "finite"),
        (lambda d: d["cases"][0].update(tolerance=[100] * 6), "so wide"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(change, said, tmp_path):
    document = json.loads(STORED.read_text())
    change(document)
    (tmp_path / "v.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match=said):
        gate.replay(fast.estimate, gate.Vectors.read(tmp_path / "v.json"))
