"""What a reader should see first: what holds, what changes, and how each error travels."""

from collections.abc import Iterable, Sequence

from firproof.exhibits import Exhibit, Graph, Plot, Table, Text
from firproof.proofs_check.claims.claim import Claim, Verdict, Weight
from firproof.results import Result


def findings(claims: Sequence[Claim], results: Sequence[Result]) -> list[Exhibit]:
    """Everything here follows from the computed verdicts."""
    by_id = {result.id: result for result in results}

    def having(*verdicts: Verdict, among: Iterable[Claim] = claims) -> list[Claim]:
        return [claim for claim in among if by_id[claim.id].verdict in verdicts]

    standing = having(Verdict.PROVED, Verdict.CHECKED)
    errors = [c for weight in Weight for c in having(Verdict.REFUTED) if c.weight is weight]
    serious = [claim for claim in errors if claim.weight is Weight.RESULT]
    holds = [f"Proved for every order d: {_ids(having(Verdict.PROVED))}."]
    holds += [f"Checked, not proved: {claim.summary}." for claim in having(Verdict.CHECKED)]
    changes = [f"In {claim.place}: {claim.summary}." for claim in serious]
    mended = [
        c for c in errors if c not in serious and by_id[c.id].figures["corrected"] == "proved"
    ]
    changes.append(
        f"{len(mended)} more statements are false as printed, each with a proved correction."
    )
    rows = [
        (
            claim.id,
            str(claim.weight),
            _ids(c for c in _downstream(claim, claims) if c not in standing),
            _ids(c for c in _downstream(claim, claims) if c in standing and claim.id in c.uses),
        )
        for claim in errors
    ]
    edges = [(used, claim.id) for claim in claims for used in claim.uses]
    return [
        Text(" ".join(holds), "What holds"),
        Text(" ".join(changes), "What does not"),
        *(
            shown
            for claim in serious
            for shown in by_id[claim.id].details
            if isinstance(shown, Plot)
        ),
        Table(
            ("refuted", "weight", "false or open downstream", "survives it"),
            rows,
            "How each error travels",
        ),
        Graph("Which claim uses which, in the paper's own argument", edges),
    ]


def _downstream(claim: Claim, claims: Sequence[Claim]) -> list[Claim]:
    users = [other for other in claims if claim.id in other.uses]
    reached = {later.id for user in users for later in (user, *_downstream(user, claims))}
    return [other for other in claims if other.id in reached]


def _ids(claims: Iterable[Claim]) -> str:
    return ", ".join(claim.id for claim in claims) or "none"
