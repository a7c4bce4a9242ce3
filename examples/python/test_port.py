"""Run with `python -m pytest` in this folder."""

from port import Filter

from firproof.testing import parametrize_with_checks


@parametrize_with_checks([Filter])
def test_port(candidate, check):
    check(candidate)
