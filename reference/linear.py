"""The linear algebra that the equations need, on plain lists over any field."""

from collections.abc import Sequence
from operator import mul
from typing import Any, TypeAlias

Number: TypeAlias = Any
"""An element of one field: a Fraction, an mpf or a sympy expression."""
Vector: TypeAlias = Sequence[Number]
Matrix: TypeAlias = Sequence[Vector]


def dot(u: Vector, v: Vector) -> Number:
    """uᵀv, over the length of the shorter."""
    if u and hasattr(u[0], "context"):
        return u[0].context.fdot(zip(u, v, strict=False))  # one rounding, and much quicker
    return sum(map(mul, u, v))


def times(scale: Number, v: Vector) -> Vector:
    return [scale * a for a in v]


def plus(u: Vector, scale: Number, v: Vector) -> Vector:
    """u + scale·v."""
    return [a + scale * b for a, b in zip(u, v, strict=True)]


def plus_outer(matrix: Matrix, v: Vector) -> Matrix:
    """matrix + vvᵀ."""
    return [plus(row, entry, v) for row, entry in zip(matrix, v, strict=True)]


def diagonal(entries: Vector) -> Matrix:
    return [[a if i == j else 0 * a for j in range(len(entries))] for i, a in enumerate(entries)]


def solve(matrix: Matrix, rhs: Vector) -> Vector:
    """A solution of matrix·x = rhs for a positive semidefinite matrix, by LDLᵀ.

    Only the lower triangle is read. There is no threshold, so scale does not matter. An unknown
    whose pivot is zero is set to zero.
    """
    lower, pivots = factorise(matrix)
    # Read from its last corner, Lᵀ is lower triangular too.
    turned = [[row[j] for row in lower[:j:-1]] for j in reversed(range(len(lower)))]
    return substitute(turned, over(substitute(lower, rhs), pivots)[::-1])[::-1]


def factorise(matrix: Matrix) -> tuple[Matrix, Vector]:
    """L below its unit diagonal, and D. Their first k rows factorise the leading k × k block."""
    lower: list[Vector] = []
    pivots: list[Number] = []
    for i, row in enumerate(matrix):
        scaled = substitute(lower, row[:i])
        lower.append(over(scaled, pivots))
        pivots.append(row[i] - dot(scaled, lower[i]))
    return lower, pivots


def substitute(lower: Matrix, rhs: Vector) -> Vector:
    """Solve a triangular system with a unit diagonal, given the entries below it."""
    solution: list[Number] = []
    for row, value in zip(lower, rhs, strict=True):
        solution.append(value - dot(row, solution))
    return solution


def over(values: Vector, pivots: Vector) -> Vector:
    """Each value over its pivot, and zero where that is zero."""
    return [v / p if p != 0 else p for v, p in zip(values, pivots, strict=True)]
