"""Footnote 3, Lemma 2 and inequality (15): what holds on every path."""

from functools import partial

import sympy

from firproof.exhibits import Equation
from firproof.proofs_check.claims.claim import Claim, Statement, Verdict
from firproof.proofs_check.claims.evidence import Comparison, Proof, Search
from firproof.proofs_check.claims.intervals import Real, least_eigenvalue, sqrt
from firproof.proofs_check.claims.paper import pathwise
from firproof.proofs_check.claims.paper.losses import b, grown, loss, y
from firproof.proofs_check.claims.setting import Setting, settings
from firproof.proofs_check.claims.steps import Step
from firproof.proofs_check.claims.symbols import (
    A,
    A_now,
    Dot,
    Y,
    d,
    e,
    identity,
    phi1,
    sigma,
    u,
    w,
    w_now,
)
from firproof.reference.equations import loss as exact_loss
from firproof.reference.linear import dot

R = sympy.Symbol("R", real=True)
s = sympy.Symbol("s", positive=True)
g = sympy.MatrixSymbol("g", d, 1)
gradient = (Dot(w, Y) - y) * Y + sigma**2 * e
updated_inverse = A.I - A.I * Y * Y.T * A.I / (1 + Dot(Y, A.I * Y))
paths = settings([1, 2, 3], [1, 2, 3, 5], path=True)
SCOPE = "d ≤ 3, n ≤ 5"

FOOTNOTE_3 = Claim(
    id="footnote-3",
    place="footnote 3",
    summary="the rank-one update of the inverse",
    damage="The denominator is garbled, with a C that is defined nowhere. It is read as "
    "1 + 𝐘_tᵀA_{t−1}⁻¹𝐘_t, which the fragments spell out.",
    printed=Statement(
        Equation(
            "A_t⁻¹ = A_{t−1}⁻¹ − (A_{t−1}⁻¹𝐘_t)(A_{t−1}⁻¹𝐘_t)ᵀ / (1 + 𝐘_tᵀA_{t−1}⁻¹𝐘_t)",
            r"A_t^{-1}=A_{t-1}^{-1}-\frac{(A_{t-1}^{-1}\mathbf{Y}_t)(A_{t-1}^{-1}\mathbf{Y}_t)^T}"
            r"{1+\mathbf{Y}_t^TA_{t-1}^{-1}\mathbf{Y}_t}",
        ),
        Verdict.PROVED,
        [
            Proof(
                [Step("A_t times the update is I", grown * updated_inverse, "=", identity)],
                Step(
                    "a minus in the denominator",
                    grown * (A.I - A.I * Y * Y.T * A.I / (1 - Dot(Y, A.I * Y))),
                    "=",
                    identity,
                ),
                trusts=["a positive definite matrix has a positive definite inverse"],
            )
        ],
        rests_on=["eq-8"],
    ),
)

LEMMA_2A = Claim(
    id="lemma-2a",
    place="Lemma 2(a)",
    summary="the recursion for the weights",
    uses=["eq-8"],
    printed=Statement(
        Equation(
            "w_t = w_{t−1} − A_t⁻¹{(w_{t−1}ᵀ𝐘_t − Y_t)𝐘_t + c}",
            r"\mathbf{w}_t=\mathbf{w}_{t-1}-A_t^{-1}"
            r"\{(\mathbf{w}_{t-1}^T\mathbf{Y}_t-Y_t)\mathbf{Y}_t+\mathbf{c}\}",
        ),
        Verdict.PROVED,
        [
            Proof(
                [
                    Step(
                        "the recursion gives (8) at t, if it starts from (8) at t − 1",
                        w - A_now.I * gradient,
                        "=",
                        A_now.I * (b + y * Y - sigma**2 * e),
                        {b: (A_now - Y * Y.T) * w},
                    )
                ],
                Step(
                    "the recursion without c",
                    w - A_now.I * (Dot(w, Y) - y) * Y,
                    "=",
                    A_now.I * (b + y * Y - sigma**2 * e),
                    {b: (A_now - Y * Y.T) * w},
                ),
                trusts=["a positive definite matrix has an inverse"],
            )
        ],
        rests_on=["eq-8"],
    ),
)


def _excess_loss(case: Setting, lag: int) -> tuple[Real, Real]:
    """Both sides of Lemma 2(b) at u = w_n, where it is tightest, with A_{t−lag} in its sum."""
    moves = pathwise.moves(case, case.observed)
    best, noise_var = moves[-1].after.weights, case.noise_var
    excess = sum(
        exact_loss(move.before.weights, move.window, noise_var)
        - exact_loss(best, move.window, noise_var)
        for move in moves
    )
    costs = (move.size(move.before if lag else move.after) for move in moves)
    return excess, dot(best, best) + sum(costs)


distance_closed = Dot(u - w, A * (u - w)) - Dot(u - w_now, A_now * (u - w_now))
one_update = {w_now: w - A_now.I * gradient, A: A_now - Y * Y.T}
LEMMA_2B = Claim(
    id="lemma-2b",
    place="Lemma 2(b), (9) and (10)",
    summary="the bound on the cumulative excess loss",
    uses=["eq-8"],
    damage="The first lines of the proof repeat some terms and drop others. (9) is intact.",
    printed=Statement(
        Equation(
            "Σ {ℓ_t(w_{t−1}) − ℓ_t(u)} ≤ ‖u‖² + Σ (w_{t−1} − w_t)ᵀA_t(w_{t−1} − w_t)",
            r"\sum_{t=1}^n\{\ell_t(\mathbf{w}_{t-1})-\ell_t(\mathbf{u})\}\leq\|\mathbf{u}\|^2"
            r"+\sum_{t=1}^n(\mathbf{w}_{t-1}-\mathbf{w}_t)^TA_t(\mathbf{w}_{t-1}-\mathbf{w}_t)",
        ),
        Verdict.PROVED,
        [
            Proof(
                [
                    Step(
                        "each excess loss is the summand plus a difference that telescopes",
                        loss(w) - loss(u),
                        "=",
                        Dot(w - w_now, A_now * (w - w_now)) + distance_closed,
                        one_update,
                    )
                ],
                Step(
                    "A_{t−1} for A_t in the summand",
                    loss(w) - loss(u),
                    "=",
                    Dot(w - w_now, A * (w - w_now)) + distance_closed,
                    one_update,
                ),
                trusts=[
                    "the differences add up to ‖u‖² − (u − w_n)ᵀA_n(u − w_n), since A₀ = I and "
                    "w₀ = 0, which is (9)",
                    "a positive definite form is not negative, which gives (10)",
                ],
            ),
            Search(
                Comparison("the lemma at u = w_n", "≤", partial(_excess_loss, lag=0)),
                Comparison("A_{t−1} for A_t in the sum", "≤", partial(_excess_loss, lag=1)),
                paths,
                SCOPE,
            ),
        ],
        rests_on=["eq-8", "lemma-2a"],
    ),
)


def _last_residual(case: Setting, lag: int) -> tuple[Real, Real]:
    """Both sides of Lemma 2(c) at t = n, with λ₁(A_{t−lag}⁻¹)."""
    move = pathwise.moves(case, case.observed)[-1]
    growth = 1 + (case.length - 1) * case.noise_var
    least = least_eigenvalue((move.before if lag else move.after).gram)
    return abs(move.residual), growth / least * sqrt(move.energy)


LEMMA_2C = Claim(
    id="lemma-2c",
    place="Lemma 2(c), (11) to (14)",
    summary="the bound on the residual R_t",
    uses=["eq-8"],
    reading="The paper's reason for (14) is that A⁻¹ is symmetric. It must also be positive "
    "semidefinite, and it is.",
    printed=Statement(
        Equation(
            "|R_t| ≤ (1 + (t−1)σ²) λ₁(A_{t−1}⁻¹) ‖𝐘_t‖",
            r"|R_t|\leq(1+(t-1)\sigma^2)\,\lambda_1(A_{t-1}^{-1})\,\|\mathbf{Y}_t\|",
        ),
        Verdict.PROVED,
        [
            Proof(
                [
                    Step(
                        "the sum in (8) keeps the form Ae₁ − se₁, and each sample adds σ² to s",
                        b + y * Y - sigma**2 * e,
                        "=",
                        grown * e - (s + sigma**2) * e,
                        {b: A * e - s * e},
                    ),
                    Step(
                        "(11), with s = 1 + (t−1)σ²",
                        Dot(w, Y) - y,
                        "=",
                        -s * Dot(A.I * e, Y),
                        {w: A.I * b, b: A * e - s * e},
                    ),
                ],
                Step(
                    "1 + tσ² for 1 + (t−1)σ²",
                    Dot(w, Y) - y,
                    "=",
                    -(s + sigma**2) * Dot(A.I * e, Y),
                    {w: A.I * b, b: A * e - s * e},
                ),
                trusts=[
                    "induction on t, from A = I and s = 1",
                    "the Cauchy–Schwarz inequality, for (12)",
                    "a positive definite matrix stretches e₁ by at most its largest eigenvalue, "
                    "for (13) and (14)",
                ],
            ),
            Search(
                Comparison("the lemma at t = n", "≤", partial(_last_residual, lag=1)),
                Comparison("A_t for A_{t−1}", "≤", partial(_last_residual, lag=0)),
                paths,
                SCOPE,
            ),
        ],
        rests_on=["eq-8"],
    ),
)


def _last_move(case: Setting, with_c: bool) -> tuple[Real, Real]:
    move = pathwise.moves(case, case.observed)[-1]
    return move.size(move.after), move.bound(case.noise_var * with_c)


size_R, size_Y = sympy.symbols("|R| ‖Y‖", nonnegative=True)
product = sympy.Symbol("P", real=True)
EQ_15 = Claim(
    id="eq-15",
    place="(15)",
    summary="each move of the weights is bounded through λ₁(A_t⁻¹)",
    uses=["lemma-1", "lemma-2a", "lemma-2b"],
    printed=Statement(
        Equation(
            "(w_{t−1} − w_t)ᵀA_t(w_{t−1} − w_t) ≤ (|R_t| ‖𝐘_t‖ + σ²)² λ₁(A_t⁻¹)",
            r"(\mathbf{w}_{t-1}-\mathbf{w}_t)^TA_t(\mathbf{w}_{t-1}-\mathbf{w}_t)"
            r"\leq(|R_t|\,\|\mathbf{Y}_t\|+\sigma^2)^2\lambda_1(A_t^{-1})",
        ),
        Verdict.PROVED,
        [
            Proof(
                [
                    Step(
                        "the left side, with g = R𝐘 + c",
                        Dot(w - w_now, A_now * (w - w_now)),
                        "=",
                        Dot(g, A_now.I * g),
                        {w_now: w - A_now.I * g},
                    ),
                    Step(
                        "the length of g",
                        Dot(g, g),
                        "=",
                        R**2 * Dot(Y, Y) + 2 * sigma**2 * R * y + sigma**4,
                        {g: R * Y + sigma**2 * e},
                    ),
                    Step(
                        "its bound, because P = R·e₁ᵀ𝐘 lies within ±|R|‖𝐘‖",
                        size_R**2 * size_Y**2 + 2 * sigma**2 * product + sigma**4,
                        "≤",
                        (size_R * size_Y + sigma**2) ** 2,
                        {product: (2 * phi1 - 1) * size_R * size_Y},
                    ),
                ],
                Step(
                    "the bound without its cross term",
                    size_R**2 * size_Y**2 + 2 * sigma**2 * product + sigma**4,
                    "≤",
                    size_R**2 * size_Y**2 + sigma**4,
                    {product: (2 * phi1 - 1) * size_R * size_Y},
                ),
                trusts=[
                    "Rayleigh's bound gᵀBg ≤ λ₁(B)‖g‖²",
                    "no entry of a vector exceeds its length",
                ],
            ),
            Search(
                Comparison("the inequality at t = n", "≤", partial(_last_move, with_c=True)),
                Comparison("the bound without σ²", "≤", partial(_last_move, with_c=False)),
                paths,
                SCOPE,
            ),
        ],
        rests_on=["lemma-1", "lemma-2a", "lemma-2b"],
        note="Summed over t and put into Lemma 2(b) and (7), this is (15).",
    ),
)
