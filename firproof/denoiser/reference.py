"""The denoiser as docs/background/denoiser.md defines it, in mpmath, one sample at a time.

It solves the normal equations afresh where the denoiser runs a lattice, and shares nothing with it
but the numbers. Time t counts from 0, and levels are in units of σ.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import mpmath

from firproof.denoiser.coloured import HANDICAP, MARGIN
from firproof.denoiser.coloured import RATE as COLOURED_RATE
from firproof.denoiser.coloured import SCORE_MEMORY as COLOURED_SCORE_MEMORY
from firproof.denoiser.formulas import IMPULSE, PRIORS, SHARE, SLOW_MEMORY
from firproof.denoiser.loop import (
    BOUND,
    CENTRE_MEMORY,
    CLICK_HANDICAP,
    FALL,
    FAST_MEMORY,
    FEEDBACK,
    FIRST_SIZE,
    MAX_SIZE,
    NIMBLE_STEP,
    PEAK_MEMORY,
    POWER_MEMORY,
    RATE,
    REACH,
    SCORE_MEMORY,
    SIZE_MEMORY,
    SMOOTHER_GAINS,
    STEADY_STEP,
    WEAK_POWER,
)
from firproof.denoiser.noise import CENTRE_MEMORY as COLOURED_CENTRE_MEMORY
from firproof.denoiser.noise import (
    COLOUR_EVIDENCE,
    GAUSSIAN_PEAK,
    MAX_POLES,
    NOISE_FLOOR,
    POLE_PENALTY,
    SAMPLES_A_POLE,
    WILD_GAP,
    WILD_SHARE,
    WILD_SIZE,
)
from firproof.denoiser.records import MOST_TAPS
from firproof.denoiser.wiener import Bank
from firproof.reference.equations import window
from firproof.reference.linear import (
    Number,
    Vector,
    diagonal,
    dot,
    factorise,
    over,
    plus,
    solve,
    substitute,
    times,
)

Context: TypeAlias = Any
Proposal: TypeAlias = tuple[Number, Number]
"""A correction and its gain."""


class Guarded(NamedTuple):
    """What the guard makes of a sample. `size` is the usual size after it."""

    u: Number
    is_wild: bool
    size: Number
    ends_a_loud_passage: bool = False


def denoise(y: Iterable[float], noise_var: float, order: int, digits: int = 40) -> Vector:
    """The estimates of one channel with some white noise, working with `digits` digits."""
    mp = _context(digits)
    samples, sigma = _exact(mp, y), mp.sqrt(noise_var)
    corrections = _in_white(mp, [Y / sigma for Y in samples], mp.mpf(BOUND), order)
    return plus(samples, -sigma, list(corrections))


def denoise_from(
    y: Iterable[float], noise: Iterable[float], order: int, banks: Sequence[Bank], digits: int = 40
) -> Vector:
    """The same, given a stretch of the noise alone."""
    mp = _context(digits)
    samples, stretch = _exact(mp, y), _exact(mp, noise)
    tame = _tame(mp, stretch)
    mean = mp.fsum(tame) / len(tame)
    n = [x - mean if x in tame else 0 for x in stretch]
    sigma = mp.sqrt(dot(n, n) / (len(tame) - 1))
    peak = max(map(abs, n)) / sigma
    bound = peak if peak > GAUSSIAN_PEAK else mp.mpf(BOUND)
    correlation = _correlation(mp, n, len(tame), max(bank.frame for bank in banks))
    levels = [Y / sigma for Y in samples]
    if len(correlation) == 1:
        corrections = _in_white(mp, levels, bound, order)
    else:
        corrections = _in_coloured(mp, levels, bound, correlation, banks)
    return plus(samples, -sigma, list(corrections))


def _guarded(mp: Context, y: Vector, margin: Number, memory: int) -> Iterator[Guarded]:
    size, move, peak = mp.mpf(FIRST_SIZE), mp.zero, mp.zero
    centre, count, last, was_wild = y[0], mp.one, 0, True
    for t, Y in enumerate(y):
        u, reach = Y - centre, REACH * (size + margin)
        if t == 0 or (was_wild and y[t - 1] == Y):
            yield Guarded(0, True, size)
        elif abs(u) > reach:
            size = _following(size, min(reach, MAX_SIZE), SIZE_MEMORY)
            if was_wild:
                centre, count, last = Y, mp.one, 0
            was_wild = True
            yield Guarded(0, True, size)
        else:
            size = _following(size, min(abs(u), MAX_SIZE), SIZE_MEMORY)
            count = _following(count, memory, memory)
            centre = _following(centre, Y, count)
            move = _following(move, abs(u - last), SIZE_MEMORY)
            peak, last, was_wild = max(move, _following(peak, 0, PEAK_MEMORY)), u, False
            fell = peak > FALL * (move + margin)
            if fell:
                centre, count, last, peak, size = Y, mp.one, 0, move, FIRST_SIZE + move
            yield Guarded(u, False, size, fell)


def _in_white(mp: Context, y: Vector, bound: Number, order: int) -> Iterator[Number]:
    """The mixture's corrections."""
    slow, heuristics = _LeastSquares(mp, order, SLOW_MEMORY), _Heuristics(mp, order, bound)
    weights: Vector = list(PRIORS)
    for sample in _guarded(mp, y, 1 + (bound - BOUND) / REACH, CENTRE_MEMORY):
        of_slow = slow.proposals(sample.u)
        proposals: list[Proposal] = [(0, 0)] * 3
        if sample.is_wild:
            heuristics.coast(REACH * sample.size)
        else:
            proposals[1:] = of_slow[-1], heuristics.blend(sample.u, of_slow)
        correction = dot(weights, [_held(c, bound) for c, _ in proposals])
        yield correction

        temperature = 13 * (bound**2 + 2)
        losses = [_held(c, 3 * bound) ** 2 - 2 * g for c, g in proposals]
        odds = _times(weights, [mp.exp(-loss / temperature) for loss in losses])
        weights = plus([SHARE * prior for prior in PRIORS], (1 - SHARE) / sum(odds), odds)
        if sample.ends_a_loud_passage:
            heuristics = _Heuristics(mp, order, bound)
        elif not sample.is_wild:
            heuristics.remember(sample.u - FEEDBACK * correction)


def _in_coloured(
    mp: Context, y: Vector, bound: Number, correlation: Vector, banks: Sequence[Bank]
) -> Iterator[Number]:
    guarded = list(_guarded(mp, y, MARGIN + 1 + (bound - BOUND) / REACH, COLOURED_CENTRE_MEMORY))
    u = [sample.u for sample in guarded]
    experts = [_wiener(mp, u, h, bank, correlation) for bank in banks for h in bank.half_lives]
    rate = COLOURED_RATE / mp.sqrt(2 * dot(correlation[:MAX_POLES], correlation) - 1)
    blend = _Weighing(rate, COLOURED_SCORE_MEMORY, bound, HANDICAP)
    for sample, *proposals in zip(guarded, *experts, strict=True):
        yield 0 if sample.is_wild else _held(blend.of(proposals)[0], bound)


class _LeastSquares:
    """The orders 2, 4, 8, … and `order` of the paper's filter with forgetting."""

    def __init__(self, mp: Context, order: int, memory: int) -> None:
        self.orders = [*(2**k for k in range(1, 7) if 2**k < order), order]
        self.memory, self.decay, self.shrink = memory, 1 - mp.one / memory, mp.one
        ridges = diagonal([self.decay**-tap for tap in range(order)])
        self.gram = [row[: i + 1] for i, row in enumerate(ridges)]  # the lower triangle
        self.v: list[Number] = []

    def proposals(self, u: Number) -> list[Proposal]:
        """With G = LDLᵀ for the past taps, aᵀG⁻¹b is (L⁻¹a)ᵀD⁻¹(L⁻¹b), and a lower order takes
        only its first terms."""
        self.v.append(u + (0 if (len(self.v) + 1) % self.memory else IMPULSE))
        taps, found = window(self.v, len(self.v), len(self.gram)), []
        (energy,), *others = self.gram
        lower, pivots = factorise([row[1:] for row in others])
        cross, past = substitute(lower, [row[0] for row in others]), substitute(lower, taps[1:])
        predictor, leverages = over(cross, pivots), over(past, pivots)
        for d in self.orders:
            conversion = self.decay / (self.decay + dot(leverages[: d - 1], past))
            gain = conversion * min(1, self.shrink / (energy - dot(predictor[: d - 1], cross)))
            found.append((gain * (taps[0] - dot(predictor[: d - 1], past)), gain))
        self.shrink = self.decay * self.shrink + 1
        self.gram = [
            plus(times(self.decay, row), x, taps[: len(row)])
            for row, x in zip(self.gram, taps, strict=True)
        ]
        return found


class _Weighing:
    """The blend."""

    def __init__(self, rate: Number, memory: int, bound: Number, handicap: float) -> None:
        self.rate, self.memory, self.bound = rate, memory * (bound / BOUND) ** 2, bound
        self.first_score = (handicap + CLICK_HANDICAP * (1 - BOUND / bound) ** 3) / rate
        self.scores: Vector = []

    def of(self, proposals: Sequence[Proposal]) -> Proposal:
        scores = self.scores or [self.first_score] * len(proposals)
        weights = [(1 - x / 64) ** 64 if x <= 32 else 0 for x in (self.rate * s for s in scores)]
        losses = [_held(c, self.bound) ** 2 - 2 * g for c, g in proposals]
        self.scores = [_following(*each, self.memory) for each in zip(scores, losses, strict=True)]
        corrections, gains = zip(*proposals, strict=True)
        total = 1 + sum(weights)
        return dot(weights, corrections) / total, dot(weights, gains) / total


class _Heuristics:
    """The smoothers, the predictors, the fast lattice and the blend, since they last started."""

    def __init__(self, mp: Context, order: int, bound: Number) -> None:
        count = min(order * (order + order % 2), MOST_TAPS)
        self.levels, self.past, self.energy = [mp.zero] * 3, [mp.zero] * count, mp.zero
        self.taps: list[Vector] = [self.past] * 2
        self.powers = [mp.one] * 2
        self.fast = _LeastSquares(mp, order - order // 2, FAST_MEMORY)
        self.weighing = _Weighing(RATE, SCORE_MEMORY, bound, 0)

    def blend(self, u: Number, of_slow: list[Proposal]) -> Proposal:
        proposals = []
        for k, gain in enumerate(SMOOTHER_GAINS):
            proposals.append((gain * (u - self.levels[k]), gain))
            self.levels[k] = u - proposals[-1][0]
        for k, step in enumerate((STEADY_STEP, NIMBLE_STEP)):
            error, gain = u - dot(self.taps[k], self.past), min(1, 1 / self.powers[k])
            proposals.append((gain * error, gain))
            self.powers[k] = _following(self.powers[k], error**2, POWER_MEMORY)
            norm = WEAK_POWER * len(self.past) + self.energy
            self.taps[k] = plus(self.taps[k], step * error / norm, self.past)
        return self.weighing.of([*proposals, *self.fast.proposals(u), *of_slow])

    def coast(self, most: Number) -> None:
        guess = _held(dot(self.taps[0], self.past), most)
        self.fast.proposals(guess)
        self.remember(guess)

    def remember(self, value: Number) -> None:
        self.past = [value, *self.past[:-1]]
        self.energy = _following(self.energy, len(self.past) * value**2, len(self.past))


def _tame(mp: Context, stretch: Vector) -> Vector:
    rising, m = sorted(stretch), len(stretch)
    median = (rising[(m - 1) // 2] + rising[m // 2]) / 2
    sizes = sorted(abs(x - median) for x in stretch)
    for k in range(m - m // WILD_SHARE, m):
        rms = mp.sqrt(dot(sizes[:k], sizes[:k]) / k)
        if sizes[k] > max(WILD_SIZE * rms, WILD_GAP * sizes[k - 1]) > 0:
            return [x for x in stretch if abs(x - median) < sizes[k]]
    return stretch


def _correlation(mp: Context, n: Vector, count: int, lags: int) -> Vector:
    """That of the noise's model, or only its first lag if the noise is white."""
    most = min(MAX_POLES, len(n) // SAMPLES_A_POLE)
    products = [[a * b for a, b in zip(n, n[k:], strict=False)] for k in range(1, most + 1)]
    energy, x = dot(n, n), COLOUR_EVIDENCE
    evidence = [sum(p) ** 2 / max(dot(p, p), energy**2 / count) for p in products]
    spans = [2**j for j in range(most.bit_length())]
    if all(sum(evidence[:k]) <= k + 2 * mp.sqrt(k * x) + 2 * x for k in spans):
        return [mp.one]
    r = [mp.one] + [sum(p) / energy / (1 + mp.mpf(NOISE_FLOOR)) for p in products]
    fits = [
        solve([[r[abs(i - j)] for j in range(p)] for i in range(p)], r[1 : p + 1])
        for p in range(1, most + 1)
    ]
    best = min(fits, key=lambda a: count * mp.log(1 - dot(a, r[1:])) + POLE_PENALTY * len(a))
    r = r[: len(best) + 1]
    while len(r) < max(lags, MAX_POLES):
        r.append(dot(best, r[::-1]))
    return r


def _wiener(
    mp: Context, u: Vector, half_life: int, bank: Bank, correlation: Vector
) -> Iterator[Proposal]:
    frame, half, decay = bank.frame, bank.frame // 2, mp.power(2, mp.mpf(-bank.hop) / half_life)
    taper = [mp.sinpi((mp.mpf(i + 0.5) / frame) ** 2) for i in range(frame)]
    roots = [mp.expjpi(mp.mpf(-2 * k) / frame) for k in range(frame)]

    def inverse(values: Vector) -> Vector:
        return [x.real / frame for x in _dft([mp.conj(x) for x in values], roots)]

    def causal(values: Vector) -> Vector:
        return _dft([*values[:half], *[0] * half], roots)

    energy = dot(taper, taper)
    lags = [r * dot(taper, taper[k:]) / energy for k, r in enumerate(correlation[:frame])]
    noise = [2 * x.real - 1 for x in _dft(lags + [0] * (frame - len(lags)), roots)]
    power: Vector = [0] * frame
    taps: Vector = [mp.zero]
    noise_power = 1
    for t in range(len(u)):
        if t and t % bank.hop == 0:
            tapered = [w * x for w, x in zip(taper, window(u, t, frame)[::-1], strict=True)]
            power = plus([abs(x) ** 2 for x in _dft(tapered, roots)], decay, power)
            noise_power = decay * noise_power + dot(taper[-t:], taper[-t:])
            excess = [max(p / noise_power / n - 1, 0) for p, n in zip(power, noise, strict=True)]
            ratios = [1 + x**3 / (x**2 + bank.variance / noise_power) for x in excess]
            mean, *cepstrum = inverse([mp.log(s) for s in _times(ratios, noise)])
            whitener = [mp.exp(-x) for x in causal([0, *cepstrum])]
            on_errors = causal(inverse(_times(noise, [mp.conj(x) for x in whitener])))
            taps = inverse(_times(on_errors, whitener))[:half]
            taps = [mp.exp(-mean) * tap for tap in taps]
        yield dot(taps, u[t::-1]), dot(taps, correlation)


def _context(digits: int) -> Context:
    mp = mpmath.MPContext()
    mp.dps = digits
    return mp


def _exact(mp: Context, values: Iterable[float]) -> Vector:
    return [mp.mpf(float(value)) for value in values]


def _times(first: Vector, second: Vector) -> Vector:
    return [a * b for a, b in zip(first, second, strict=True)]


def _dft(values: Vector, roots: Vector) -> Vector:
    """Σ values[j]·roots[1]^(jk) for each k, by halving."""
    if len(values) == 1:
        return values
    even, odd = (_dft(values[start::2], roots[::2]) for start in (0, 1))
    turned = [root * x for root, x in zip(roots, odd, strict=False)]
    return [a + b for a, b in zip(even, turned, strict=True)] + [
        a - b for a, b in zip(even, turned, strict=True)
    ]


def _following(value: Number, target: Number, memory: Number) -> Number:
    return value + (target - value) / memory


def _held(value: Number, limit: float) -> Number:
    return max(-limit, min(limit, value))
