"""One step of a proof: an identity or an inequality between symbolic expressions.

A step is true when algebra shows it, false when exact numbers break it, and otherwise undecided.
It speaks only of the points where its sides are defined: that a denominator is not zero, or that
a matrix has an inverse, is for the proof to name among the facts that it trusts.
"""

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, get_args

import sympy

from firproof.exhibits import Equation
from firproof.parameters import InputError
from firproof.proofs_check.claims.printing import relation_lines, where_lines
from firproof.proofs_check.claims.symbols import (
    SHARES,
    Expr,
    Mean,
    Symmetric,
    coefficients,
    d,
    e,
    evaluated,
)

Relation = Literal["=", "≤"]

TRIALS = 200
_VALUES = [sympy.Rational(value) for value in ("0", "1", "2", "3", "1/2", "1/10", "-1", "-2")]


def check_relation(relation: str) -> None:
    """Any other sign would be printed as given and judged as ≤."""
    if relation not in get_args(Relation):
        raise InputError(f"relation must be '=' or '≤', not {relation!r}")


@dataclass(frozen=True)
class Step:
    """`where` holds definitions and hypotheses, substituted in order."""

    says: str
    left: Expr
    relation: Relation
    right: Expr
    where: Mapping[Expr, Expr] | None = None

    def __post_init__(self) -> None:
        check_relation(self.relation)

    @cached_property
    def gap(self) -> Expr:
        """right − left, with `where` put in and the noise averaged out."""
        gap = self.right - self.left
        for name, meaning in (self.where or {}).items():
            gap = gap.xreplace({name: sympy.sympify(meaning)})
        return evaluated(gap, Mean)

    def is_shown(self) -> bool:
        if not _means_what_it_says(self.gap):
            return False
        if self.relation == "=":
            return all(map(_is_zero, coefficients(self.gap)))
        # This reaches every share in (0, 1], and 0 follows by continuity.
        shares = {share: 1 / (1 + sympy.Dummy(nonnegative=True)) for share in SHARES}
        return sympy.factor(evaluated(self.gap).doit().xreplace(shares)).is_nonnegative is True

    def witness(self, trials: int = TRIALS) -> dict[Expr, Expr] | None:
        """Exact values at which the step is false, if one of the trials has any."""
        gap = self.gap
        for point in _points(gap, trials):
            value = evaluated(gap.xreplace({**point, d: sympy.Integer(2), e: _FIRST})).doit()
            parts = value.as_explicit() if value.is_Matrix else [value]
            if any(self._is_broken_by(part) for part in parts):
                return point
        return None

    def _is_broken_by(self, gap: Expr) -> bool:
        return bool(
            gap.is_number and (gap.is_negative or (self.relation == "=" and gap.is_nonzero))
        )

    def equations(self, heading: str) -> list[Equation]:
        """The step, printed from the very expressions that are checked."""
        first, *rest = relation_lines(self.left, self.relation, self.right)
        return [replace(first, heading=heading), *rest, *where_lines(self.where or {})]


def _means_what_it_says(gap: Expr) -> bool:
    """sympy negates a sum whose range runs backwards, and takes a limit from one side only. It
    also takes a share for positive, so nothing may jump where one is 0."""
    ranges = [limits for each in gap.atoms(sympy.Sum, sympy.Product) for limits in each.limits]
    return (
        all((high - low + 1).is_nonnegative for _, low, high in ranges)
        and all(limit.args[2].is_infinite for limit in gap.atoms(sympy.Limit))
        and (not gap.has(*SHARES) or bool(gap.is_rational_function(*SHARES)))
    )


def _is_zero(expression: Expr) -> bool:
    numerator, denominator = map(sympy.expand, sympy.together(expression).as_numer_denom())
    return bool(numerator == 0 and denominator != 0)


_FIRST = sympy.ImmutableMatrix([1, 0])


def _points(gap: Expr, count: int) -> Iterator[dict[Expr, Expr]]:
    """Values that respect each symbol's assumptions, at d = 2, the same in every run."""
    generator = random.Random(0)
    for _ in range(count):
        yield {name: _value(name, generator) for name in sorted(gap.free_symbols - {e}, key=str)}


def _value(name: Expr, generator: random.Random) -> Expr:
    if name == d:
        return sympy.Integer(2)
    if name.is_Matrix:
        columns = 1 if name.cols == 1 else 2
        drawn = sympy.ImmutableMatrix(2, columns, lambda *_: generator.randint(-2, 3))
        return drawn * drawn.T + sympy.eye(2) if isinstance(name, Symmetric) else drawn
    allowed = [value for value in _VALUES if sympy.check_assumptions(value, name)]
    return generator.choice([x for x in allowed if x <= 1] if name in SHARES else allowed)
