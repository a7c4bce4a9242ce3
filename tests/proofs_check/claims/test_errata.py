"""docs/errata.md is drawn from the audit's results. Run this file to rewrite it."""

import textwrap
from pathlib import Path

from firproof.proofs_check.claims import CLAIMS, audit
from firproof.proofs_check.claims.claim import Weight
from firproof.proofs_check.claims.evidence import Counterexample, Proof

ERRATA = Path(__file__).parents[3] / "docs" / "errata.md"

OPENING = """\
# Errata

Notes on Taesup Moon and Tsachy Weissman, "Competitive On-line Linear FIR MMSE Filtering", for those
who build on it. The filter and Lemmas 1 and 2 are right as printed, and part 1 of Theorem 1 stands
with a repaired proof. The rate in part 2 does not. The authors deferred its proof to a later paper,
which we have not seen. We read a transcription, so check each entry against your copy.

This page is drawn from the results of [`firproof audit`](audit.md), and a test keeps it so.
`firproof audit ID` prints the working for any entry."""

SECTIONS = {
    Weight.RESULT: "Errors that change a result",
    Weight.PROOF: "Errors that break the printed proof of Theorem 1(1)",
    Weight.HARMLESS: "Harmless slips",
}


def wrapped(text, bullet=""):
    indent = " " * len(bullet)
    return textwrap.fill(
        " ".join(text.split()),
        100,
        initial_indent=bullet,
        subsequent_indent=indent,
        break_on_hyphens=False,
    )


def bullets(lines):
    return "\n".join(wrapped(line, "- ") for line in lines if line)


def table(columns, rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in (columns, ["---"] * len(columns), *rows))


def trusted(statement):
    proofs = [evidence for evidence in statement.evidence if isinstance(evidence, Proof)]
    return "; ".join(fact for proof in proofs for fact in proof.trusts)


def erratum(claim, result):
    case = dict(result.counterexample)
    evaluated = case.pop("evaluated", None)
    first = claim.printed.evidence[0]
    formulas = (
        f"printed:    {claim.printed.formula.text}\ncorrected:  {claim.corrected.formula.text}"
    )
    lines = [
        claim.reading and f"Reading: {claim.reading}",
        f"Counterexample: {', '.join(f'{name} = {value}' for name, value in case.items())}.",
        isinstance(first, Counterexample)
        and f"{first.by_hand} So “{first.printed.says}” would need {evaluated}.",
        claim.printed.note,
        f"The correction is **{result.figures['corrected']}**. {claim.corrected.note}",
    ]
    heading = f"### `{claim.id}`: {claim.place}"
    return [
        heading,
        wrapped(f"In short: {claim.summary}."),
        f"```text\n{formulas}\n```",
        bullets(lines),
    ]


def errata(report):
    results = {result.id: result for result in report.results}
    holds, fails, _, travels, _ = report.findings

    def having(verdict):
        return [claim for claim in CLAIMS if results[claim.id].verdict == verdict]

    parts = [OPENING, "## Findings", wrapped(holds.text), wrapped(fails.text)]
    parts.append(table(travels.columns, travels.rows))
    for weight, title in SECTIONS.items():
        parts.append(f"## {title}")
        for claim in having("refuted"):
            parts += erratum(claim, results[claim.id]) if claim.weight is weight else []
    parts += [
        "## Proved for every order",
        bullets(
            f"`{c.id}` ({c.place}): {c.summary}. {c.reading} On trust: {trusted(c.printed)}."
            for c in having("proved")
        ),
        "## Not proved",
        bullets(
            f"`{c.id}` ({c.place}) is **{verdict}**: {c.summary}. {c.printed.note}"
            for verdict in ("checked", "unchecked")
            for c in having(verdict)
        ),
        "## Damage in the transcription",
        "What the transcription damaged, or may have. No refutation depends on how it is read.",
        bullets(f"`{claim.id}`: {claim.damage}" for claim in CLAIMS if claim.damage),
    ]
    return "\n\n".join(parts) + "\n"


def test_the_errata_page_equals_the_audit(report):
    assert ERRATA.read_text(encoding="utf-8") == errata(report), f"run python {__file__}"


if __name__ == "__main__":
    ERRATA.write_text(errata(audit()), encoding="utf-8")
