"""Symbolic expressions as plain text and as LaTeX."""

import re
from collections.abc import Mapping, Sequence

import sympy
from sympy.printing.str import StrPrinter

from firproof.exhibits import Equation
from firproof.proofs_check.claims.symbols import Expr

LINE_LENGTH = 84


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


def relation_lines(left: Expr, relation: str, right: Expr) -> list[Equation]:
    sign = Equation(f"{relation} ", r"\leq " if relation == "≤" else "= ")
    return _packed([_shown(left), _joined(sign, _shown(right))], Equation(" ", " "))


def where_lines(meanings: Mapping[Expr, Expr]) -> list[Equation]:
    equals, where = Equation(" = ", " = "), Equation("where ", r"\mathrm{where}\ \ ")
    parts = [_joined(_shown(name), equals, _shown(value)) for name, value in meanings.items()]
    return [_joined(where, line) for line in _packed(parts, Equation(",  ", r",\quad "))]


def _shown(expression: Expr) -> Equation:
    # matplotlib's mathtext has no \limits.
    return Equation(plain(expression), sympy.latex(expression).replace(r"\limits", ""))


def _joined(*parts: Equation) -> Equation:
    return Equation("".join(part.text for part in parts), "".join(part.latex for part in parts))


def _packed(parts: Sequence[Equation], separator: Equation) -> list[Equation]:
    lines: list[Equation] = []
    for part in parts:
        if lines and len(lines[-1].text + part.text) <= LINE_LENGTH:
            lines[-1] = _joined(lines[-1], separator, part)
        else:
            lines.append(part)
    return lines
