"""The audit as a whole: its verdicts, its numbers, and that broken code changes them."""

from fractions import Fraction
from itertools import product

import pytest

from firproof.exhibits import Equation, Graph, Plot
from firproof.fast import stage
from firproof.parameters import InputError
from firproof.proofs_check.claims import CLAIMS, audit
from firproof.proofs_check.claims.evidence import Proof, Search
from firproof.proofs_check.claims.paper import theorem_1_1
from firproof.proofs_check.claims.paper.tail import LEVEL, tail_probabilities
from firproof.proofs_check.claims.setting import Setting, fractions
from firproof.reference import equations
from firproof.report import to_html
from firproof.results import Status

VERDICTS = {
    "proved": "lemma-1 eq-8 footnote-3 lemma-2a lemma-2b lemma-2c eq-15 eq-16",
    "checked": "theorem-1-1 lattice",
    "unchecked": "almost-sure unbounded-noise",
    "refuted": "theorem-1-2 bounded-martingale hindsight-optimum hessian lemma-3a lemma-3b "
    "cross-term eq-17 constant-f eq-18-19 eq-20 eq-21 eq-22-23 sum-integral",
}
BY_PENCIL = {
    "hindsight-optimum": "53/121 = 3/7",
    "hessian": "4 = 2",
    "lemma-3a": "4 ≤ 1",
    "lemma-3b": "1 ≤ about 0.6746995",
    "cross-term": "2 = 3",
    "eq-17": "1/9 ≤ 2/27",
    "constant-f": "7/3 ≤ 2",
    "eq-18-19": "1/500 ≤ 0",
    "eq-20": "3 ≤ 228/125",
    "eq-21": "3 ≤ 259/125",
    "eq-22-23": "24650 ≤ about 20182.75",
    "sum-integral": "3/2 ≤ 1",
}


def every(kind):
    return [
        pytest.param(evidence, id=name)
        for claim in CLAIMS
        for name, statement in claim.statements.items()
        for evidence in statement.evidence
        if isinstance(evidence, kind)
    ]


def test_every_claim_gets_its_verdict(report):
    expected = {name: verdict for verdict, names in VERDICTS.items() for name in names.split()}
    assert {result.id: result.verdict for result in report.results} == expected
    assert {result.status for result in report.results} == {Status.PASSED}


def test_counterexamples_give_the_numbers_of_a_pencil(report):
    cases = {result.id: result.counterexample for result in report.results}
    assert {name: cases[name]["evaluated"] for name in BY_PENCIL} == BY_PENCIL
    assert {name for name, case in cases.items() if case} == set(VERDICTS["refuted"].split())


def test_a_false_statement_has_a_correction_and_a_weight():
    for claim in CLAIMS:
        is_false = claim.printed.expected == "refuted"
        assert is_false == (claim.corrected is not None) == (claim.weight is not None), claim.id


def test_a_proof_rests_on_every_true_claim_that_it_uses():
    proved = set(VERDICTS["proved"].split())
    for claim in CLAIMS:
        if claim.id in proved:
            assert proved & set(claim.uses) <= set(claim.printed.rests_on), claim.id


@pytest.mark.parametrize("proof", every(Proof))
def test_accepted_steps_say_something_and_survive_exact_numbers(proof):
    for step in proof.steps:
        assert step.left != step.right, step.says
        assert step.witness(trials=3) is None, step.says


@pytest.mark.parametrize("search", every(Search))
def test_searches_come_out_the_same_on_another_seed(search):
    assert search.run(seed=2**40 + 7).held is True


def test_the_page_typesets_every_equation_and_draws_the_findings(report):
    assert {type(shown) for shown in report.findings} >= {Plot, Graph}
    shown = [s for result in report.results for s in result.details if isinstance(s, Equation)]
    assert to_html(report).count("<svg") > len(shown)


@pytest.mark.parametrize(
    ("name", "wrong"),
    [
        ("increments", lambda f, b, gamma: (f * f, gamma * b * b, gamma * f * b)),
        ("next_errors", lambda f, b, g, F, B, X, now: (f - X / B * b, b - X / B * f, B / now * g)),
        ("shrinkage", lambda count, noise_var, ridge: 1 + count * noise_var),
        ("denoised", lambda y, f, forward, shrink: y - f / forward),
    ],
)
def test_a_fault_in_the_shipped_stage_fails_the_lattice(monkeypatch, name, wrong):
    monkeypatch.setattr(stage, name, wrong)
    (result,) = audit(["lattice"]).results
    assert (result.status, result.verdict) == (Status.FAILED, "unchecked")


def test_a_fault_in_the_reference_loss_fails_lemma_1(monkeypatch):
    right = equations.loss
    monkeypatch.setattr(equations, "loss", lambda u, Y, noise_var: right(u, Y, noise_var / 2))
    assert audit(["lemma-1"]).results[0].status is Status.FAILED


def test_expected_regret_matches_known_values():
    cases = (Setting(1, n, fractions("1 " * n)) for n in (1, 2, 3))
    assert tuple(map(theorem_1_1.expected_regret, cases)) == fractions("1/2 69/25 2659/450")


def test_the_plotted_tail_encloses_the_reference_filters():
    longest = 9
    hits = [0] * longest
    for y in product(fractions("0 2"), repeat=longest):
        regret = 0
        for t, estimate in enumerate(equations.by_solving(y, 1, Fraction(1))):
            regret += (1 - estimate) ** 2 - 1
            hits[t] += regret >= LEVEL * (t + 1)
    low, high = (tail_probabilities(longest, round_up) for round_up in (False, True))
    for least, count, most in zip(low, hits, high, strict=True):
        assert least <= count / 2**longest <= most <= 1.1 * least


def test_named_claims_come_once_each_in_full_and_in_any_case():
    named = audit(["EQ-16", "eq-8", "eq-16"])
    assert [result.id for result in named.results] == ["eq-16", "eq-8"]
    assert named.in_full
    assert audit("eq-8").results == named.results[1:]


def test_progress_counts_the_claims():
    calls = []
    audit(["eq-8", "almost-sure"], progress=lambda *call: calls.append(call))
    assert calls == [("eq-8", 0, 2), ("almost-sure", 1, 2)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"ids": ["lemma3b"]}, "nearest ids are lemma-3b, "), ({"seed": -1}, "seed")],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        audit(**arguments)
