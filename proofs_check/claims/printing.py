"""Symbolic expressions as plain text and as LaTeX."""

import re

import sympy
from sympy.printing.str import StrPrinter

from firproof.proofs_check.claims.symbols import Expr


class _Plain(StrPrinter):  # type: ignore[misc]
    def _print_Sum(self, expression: Expr, sign: str = "Σ") -> str:
        ranges = ", ".join(f"{index}={low}..{high}" for index, low, high in expression.limits)
        return f"{sign}[{ranges}]({self._print(expression.function)})"

    def _print_Product(self, expression: Expr) -> str:
        return self._print_Sum(expression, "Π")

    def _print_Integral(self, expression: Expr) -> str:
        return self._print_Sum(expression, "∫")

    def _print_Limit(self, expression: Expr) -> str:
        term, variable, point, _ = expression.args
        return f"lim[{variable} → {sympy.pretty(point, use_unicode=True)}]({self._print(term)})"

    def _print_MatrixBase(self, matrix: Expr) -> str:
        return str(list(matrix) if matrix.cols == 1 else matrix.tolist())


def plain(expression: Expr) -> str:
    text = re.sub(r"\*\*2\b", "²", _Plain().doprint(expression))
    for python, written in (("**(-1)", "⁻¹"), ("**", "^"), (".T", "ᵀ"), ("*", "·")):
        text = text.replace(python, written)
    return text


def relation_written(left: Expr, relation: str, right: Expr) -> tuple[str, str]:
    sign = r" \leq " if relation == "≤" else " = "
    latex = sign.join(sympy.latex(side, mat_symbol_style="bold") for side in (left, right))
    # matplotlib's mathtext has no \limits.
    return f"{plain(left)} {relation} {plain(right)}", latex.replace(r"\limits", "")
