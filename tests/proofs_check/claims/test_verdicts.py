from dataclasses import dataclass

import pytest

from firproof.exhibits import Equation
from firproof.proofs_check.claims.claim import Claim, Outcome, Statement, Verdict, Weight
from firproof.proofs_check.claims.evidence import Proof
from firproof.proofs_check.claims.findings import findings
from firproof.proofs_check.claims.steps import Step
from firproof.proofs_check.claims.verdicts import Judge
from firproof.results import Status

PROVED, CHECKED, REFUTED, UNCHECKED = Verdict


@dataclass
class Given:
    earns: Verdict
    held: bool | None = True

    def run(self, seed):
        return Outcome(self.held, [])


def statement(expected, *evidence, rests_on=()):
    return Statement(Equation("", ""), expected, evidence, rests_on)


def claim(name, printed, **rest):
    return Claim(id=name, place="here", summary="as hoped", printed=printed, **rest)


def last_result(*claims):
    return Judge(claims, 0).result(claims[-1])


@pytest.mark.parametrize(
    ("evidence", "verdict", "status"),
    [
        ([Given(PROVED), Given(CHECKED)], PROVED, Status.PASSED),
        ([Given(CHECKED)], CHECKED, Status.FAILED),
        ([], UNCHECKED, Status.FAILED),
        ([Given(PROVED), Given(CHECKED, False)], UNCHECKED, Status.FAILED),
        ([Given(PROVED, None)], UNCHECKED, Status.INCONCLUSIVE),
        ([Given(PROVED, None), Given(CHECKED, False)], UNCHECKED, Status.FAILED),
    ],
)
def test_the_verdict_comes_from_the_evidence(evidence, verdict, status):
    result = last_result(claim("a", statement(PROVED, *evidence)))
    assert (result.verdict, result.status) == (verdict, status)
    assert (result.summary == "as hoped") == (status is Status.PASSED)


def test_failed_evidence_is_a_failure_even_where_nothing_was_expected():
    result = last_result(claim("a", statement(UNCHECKED, Given(CHECKED, False))))
    assert result.status is Status.FAILED


@pytest.mark.parametrize(
    ("earned", "footing", "verdict"),
    [
        (PROVED, PROVED, PROVED),
        (PROVED, CHECKED, CHECKED),
        (PROVED, REFUTED, UNCHECKED),
        (CHECKED, PROVED, CHECKED),
        (CHECKED, UNCHECKED, UNCHECKED),
        (REFUTED, PROVED, REFUTED),
        (REFUTED, CHECKED, UNCHECKED),
    ],
)
def test_no_verdict_outranks_its_footing_however_far_down(earned, footing, verdict):
    bottom = claim("a", statement(footing, Given(footing)))
    middle = claim("b", statement(PROVED, Given(PROVED), rests_on=["a"]))
    top = claim("c", statement(earned, Given(earned), rests_on=["b"]))
    assert last_result(bottom, middle, top).verdict == verdict


def test_a_proof_with_gaps_is_only_evidence():
    steps = [Step("", 0, "≤", 1)]
    assert Proof(steps, None, [], gaps=["a step"]).earns is CHECKED
    assert Proof(steps, None, [], gaps=["a step"], refutes={"d": "1"}).earns is UNCHECKED


def test_a_correction_that_fails_fails_the_claim_and_what_rests_on_it():
    false = claim(
        "a", statement(REFUTED, Given(REFUTED)), corrected=statement(PROVED, Given(PROVED, False))
    )
    result = last_result(false)
    assert (result.verdict, result.status) == (REFUTED, Status.FAILED)
    assert result.summary == "a corrected should be proved but is unchecked"
    user = claim("b", statement(PROVED, Given(PROVED), rests_on=["a corrected"]))
    assert last_result(false, user).verdict == UNCHECKED


@pytest.mark.parametrize("held", [True, False])
def test_findings_follow_the_computed_verdicts(held):
    claims = [
        claim(
            "a",
            statement(REFUTED, Given(REFUTED, held)),
            corrected=statement(UNCHECKED),
            weight=Weight.RESULT,
        ),
        claim("b", statement(UNCHECKED), uses=["a"]),
        claim("c", statement(PROVED, Given(PROVED)), uses=["b"]),
    ]
    _, fails, travels, graph = findings(claims, list(map(Judge(claims, 0).result, claims)))
    assert ("Here as hoped" in fails.text) == held
    assert travels.rows == [("a", "unchecked", "b", "c")] * held
    assert graph.edges == [("a", "b"), ("b", "c")]
