"""Where each formulation loses its digits: sweeps, a hunt, and a gate on the digits kept."""

from firproof.stability.studies import compare, compare_on

__all__ = ["compare", "compare_on"]
