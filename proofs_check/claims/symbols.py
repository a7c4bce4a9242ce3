"""The symbols of the proofs. Vectors and matrices have the symbolic size d.

sympy distributes products, transposes them and cancels inverses. This file adds what it does not
know: that A is symmetric, that uᵀv is a number equal to vᵀu, that e₁ᵀe₁ = 1, and the noise's first
two moments.
"""

from typing import Any, TypeAlias

import sympy
from sympy import MatAdd, MatMul, MatrixSymbol, Symbol, symbols
from sympy.printing.precedence import PRECEDENCE

from firproof.parameters import InputError

Expr: TypeAlias = Any


class Symmetric(MatrixSymbol):  # type: ignore[misc]
    """A symmetric, positive definite matrix."""

    def _eval_transpose(self) -> Expr:
        return self


d, n = symbols("d n", integer=True, positive=True)
t = Symbol("t", integer=True, nonnegative=True)
sigma, epsilon, K, M = symbols("σ ε K M", positive=True)
N = Symbol("N", real=True)

A, A_now = Symmetric("A_{t-1}", d, d), Symmetric("A_t", d, d)
Y, e, u, v, w, w_now = (
    MatrixSymbol(name, d, 1) for name in ("Y", "e_1", "u", "v", "w_{t-1}", "w_t")
)
identity = sympy.Identity(d)

# A step states its hypotheses through these: λ ≥ 1 is λ = 1 + k₁, and |N| ≤ M is N = (2φ₁ − 1)M.
k1, k2, k3 = symbols("k_1:4", nonnegative=True)
whole1, whole2 = symbols("k_4:6", integer=True, nonnegative=True)
SLACKS = k1, k2, k3, whole1, whole2
SHARES = phi1, phi2, phi3, phi4 = symbols("φ_1:5", positive=True)


class Dot(sympy.Expr):  # type: ignore[misc]
    """uᵀv for column vectors u and v, as a number.

    It has no `doit`, which sympy calls at will: u and v must stay open to substitution until
    `evaluated` closes them.
    """

    is_commutative = is_real = True
    precedence = PRECEDENCE["Mul"]

    def value(self) -> Expr:
        left, right = (side.doit() for side in self.args)
        if not left.has(MatrixSymbol):
            return left.as_explicit().dot(right.as_explicit())
        terms = _terms(left.T * right)
        if any(leftover for _, leftover in terms):
            raise InputError(f"{self} must join two columns, with each number in them a Dot")
        return sympy.Add(*(scale for scale, _ in terms))

    def _sympystr(self, printer: Any) -> str:
        return "{}ᵀ{}".format(*self._sides(printer))

    def _latex(self, printer: Any) -> str:
        return "{}^T {}".format(*self._sides(printer))

    def _sides(self, printer: Any) -> tuple[str, str]:
        left, right = self.args
        return (
            printer.parenthesize(left, PRECEDENCE["Pow"]),
            printer.parenthesize(right, PRECEDENCE["Add"]),
        )


class Mean(sympy.Expr):  # type: ignore[misc]
    """The mean over the newest noise sample N, of a polynomial of degree 2 at most in it."""

    is_commutative = is_real = True

    def __new__(cls, of: Expr, deviation: Expr = sigma) -> Expr:
        """σ is an argument so that a step's `where` reaches it."""
        return super().__new__(cls, of, deviation)

    @property
    def free_symbols(self) -> set[Expr]:
        return set(super().free_symbols) - {N}

    def value(self) -> Expr:
        moments = (1, 0, self.args[1] ** 2)
        powers = sympy.Poly(self.args[0], N).terms()
        return sum(factor * moments[power] for (power,), factor in powers)

    def _sympystr(self, printer: Any) -> str:
        return f"E[{printer._print(self.args[0])}]"

    def _latex(self, printer: Any) -> str:
        return rf"E\left[{printer._print(self.args[0])}\right]"


def evaluated(expression: Expr, kind: type[Dot | Mean] = Dot) -> Expr:
    """With each `kind` worked out, innermost first."""
    return expression.replace(lambda part: isinstance(part, kind), lambda part: part.value())


def coefficients(expression: Expr) -> list[Expr]:
    """Scalars that vanish only if `expression` does: itself, or one for each product in it."""
    value = evaluated(expression).doit()
    if not value.is_Matrix:
        return [value]
    collected: dict[tuple[Expr, ...], Expr] = {}
    for scale, chain in _terms(value):
        collected[chain] = collected.get(chain, 0) + scale
    return list(collected.values())


def _terms(matrix: Expr) -> list[tuple[Expr, tuple[Expr, ...]]]:
    """Multiply out, and turn each row·…·column inside a product into a number."""
    terms = []
    for term in MatAdd.make_args(matrix.doit().expand().doit()):
        if term.is_ZeroMatrix:
            continue
        scale, factors = MatMul(*MatMul.make_args(term)).as_coeff_matrices()
        chain: list[Expr] = []
        start = None
        for factor in factors:
            chain.append(factor)
            if factor.rows == 1:
                start = len(chain) - 1
            elif factor.cols == 1 and start is not None:
                scale *= _name(tuple(chain[start:]))
                del chain[start:]
                start = None
        terms.append((scale, tuple(chain)))
    return terms


def _name(chain: tuple[Expr, ...]) -> Expr:
    """One symbol for a 1×1 product and its transpose."""
    if chain == (e.T, e):
        return 1
    mirrored = tuple(factor.T for factor in reversed(chain))
    return Symbol(min(str(chain), str(mirrored)), real=True)
