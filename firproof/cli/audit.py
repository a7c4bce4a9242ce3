"""`firproof audit`: the paper, claim by claim."""

import click

from firproof.cli.checking import checking
from firproof.results import Progress, Report


@click.command(epilog="Example: firproof audit lemma-3b")
@click.argument("claims", nargs=-1, metavar="[CLAIM]...")
@checking
def audit(claims: tuple[str, ...], seed: int, progress: Progress) -> Report:
    """Give a verdict on each claim of the paper.

    Name a claim to see it in full: statement, working and numbers. The run passes when each verdict
    is as expected, so a statement that is rightly refuted is a finding and not a failure.
    """
    from firproof.proofs_check import claims as paper

    return paper.audit(claims, seed=seed, progress=progress)
