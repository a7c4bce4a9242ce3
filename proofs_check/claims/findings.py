"""What a reader should see first: the results that change, and how each error travels."""

from collections.abc import Sequence

from firproof.exhibits import Exhibit, Graph, Table, Text
from firproof.proofs_check.claims.claim import Claim, Verdict, Weight
from firproof.results import Result


def findings(claims: Sequence[Claim], results: Sequence[Result]) -> list[Exhibit]:
    verdicts = {result.id: result.verdict for result in results}
    edges = [(used, claim.id) for claim in claims for used in claim.uses]
    return [Graph("Which claim uses which, in the paper's own argument", edges)]
