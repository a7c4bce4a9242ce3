"""The paper's filter in float64, at O(order) a sample."""

from firproof.fast.engines import set_jit
from firproof.fast.filter import Filter, estimate

__all__ = ["Filter", "estimate", "set_jit"]
