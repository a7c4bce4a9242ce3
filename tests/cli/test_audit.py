import json

from click.testing import CliRunner

from firproof.cli import main
from firproof.fast import stage


def run(*arguments):
    return CliRunner().invoke(main, ["audit", *arguments])


def test_a_named_claim_is_printed_in_full_and_a_refutation_is_no_failure(tmp_path):
    done = run("lemma-3b", "--seed", "3", "--json", str(tmp_path / "audit.json"))
    assert done.exit_code == 0
    for part in ("exp(−t′C)", "By hand", "1 ≤ about 0.6746995", "Correction", "Taken on trust"):
        assert part in done.stdout
    assert "Verdict\nRefuted." in done.stdout
    assert "Verdict on the correction\nProved." in done.stdout
    assert not [line for line in done.stdout.splitlines() if "passed" in line]
    stored = json.loads((tmp_path / "audit.json").read_text(encoding="utf-8"))
    (result,) = stored["results"]
    assert (result["id"], result["status"], result["verdict"]) == ("lemma-3b", "passed", "refuted")
    assert (stored["seed"], result["figures"]["corrected"]) == (3, "proved")


def test_an_unknown_id_gets_status_2_and_the_nearest_ids():
    done = run("eq-8", "lemma-3c")
    assert (done.exit_code, done.stdout) == (2, "")
    assert "'lemma-3c'" in done.stderr
    assert "lemma-3b" in done.stderr


def test_a_verdict_that_changes_gets_status_1(monkeypatch):
    monkeypatch.setattr(stage, "denoised", lambda y, f, forward, shrink: y)
    done = run("lattice")
    assert done.exit_code == 1
    assert "lattice should be checked but is unchecked" in done.stdout
