"""Time the fast filter beside its peers, on one thread, and print the tables of docs/speed.md.

pip install '.[bench]' && python benchmarks/speed.py [PLOT.png]
"""

import os

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", POLARS_MAX_THREADS="1")

import subprocess
import sys
import time
from functools import partial

import numpy as np
import peers

from firproof import fast
from firproof.exhibits import Curve, Plot
from firproof.report import save_plots

ORDERS = (2, 4, 8, 16, 32, 64, 256)
LONG, NOISE_VAR, ROUNDS = 10**6, 0.09, 7
ENGINES = {"numpy": "off", "numba": "on"}

rng = np.random.default_rng()  # unseeded, so that nothing can be tuned to the input


def signal(*shape):
    return np.sin(rng.uniform(0.1, 3) * np.arange(shape[-1])) + 0.3 * rng.standard_normal(shape)


def race(jobs):
    """Nanoseconds a sample for each (job, samples). They take turns, and the best round counts."""
    best = dict.fromkeys(jobs, np.inf)
    for _ in range(ROUNDS):
        for name, (job, samples) in jobs.items():
            start = time.perf_counter_ns()
            job()
            best[name] = min(best[name], (time.perf_counter_ns() - start) / samples)
    return best


def on_each_engine(job, samples, label=""):
    def run(mode):
        fast.set_jit(mode)
        job()

    return {name + label: (partial(run, mode), samples) for name, mode in ENGINES.items()}


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def long_signal(order):
    y = signal(LONG)
    trial = race({name: (peer(y[:600], order), 600) for name, peer in peers.PEERS.items()})
    jobs = on_each_engine(partial(fast.estimate, y, order, NOISE_VAR), LONG)
    for name, cost in trial.items():
        if cost < 20 * min(trial.values()):  # a short trial overstates a peer with a slow start
            length = int(np.clip(2e8 / cost, 2000, LONG))
            jobs[name] = peers.PEERS[name](y[:length], order), length
    part = y[: min(LONG, 10**9 // (4 * order**2))]
    np.testing.assert_allclose(
        peers.footnote_3(part, order, NOISE_VAR), fast.estimate(part, order, NOISE_VAR), atol=1e-6
    )
    jobs["footnote 3"] = partial(peers.footnote_3, part, order, NOISE_VAR), len(part)
    costs = race(jobs)
    name = min(peers.PEERS.keys() & costs.keys(), key=costs.get)
    peer, baseline = costs[name], costs["footnote 3"]
    ours = (f"{costs[engine]:,.1f} (**{peer / costs[engine]:.1f}×**)" for engine in ENGINES)
    row(order, f"{peer:,.0f} {name}", *ours, f"{baseline:,.0f} ({baseline / costs['numba']:.1f}×)")
    return {"fastest peer": peer, **costs}


def batches(order):
    shapes = {"": (LONG,), " many": (10_000, 100), " wide": (64, LONG // 64)}
    jobs = {}
    for label, shape in shapes.items():
        jobs |= on_each_engine(
            partial(fast.estimate, signal(*shape), order, NOISE_VAR), LONG, label
        )
    costs = race(jobs)
    row(
        order,
        *(f"{costs[e + label] / costs[e]:.2f}" for label in (" many", " wide") for e in ENGINES),
    )


def stream(size, order):
    y = signal(2000 if size == 1 else 200 * size)
    chunks = list(y.reshape(-1, size))

    def job():
        process = fast.Filter(order, NOISE_VAR).process
        for chunk in chunks:
            process(chunk)

    costs = race(
        {"peer": (peers.with_pyroomacoustics(y[:2000], order), 2000)} | on_each_engine(job, len(y))
    )
    ours = (f"{costs[e]:,.0f} (**{costs['peer'] / costs[e]:.1f}×**)" for e in ENGINES)
    row(size, order, f"{costs['peer']:,.0f}", *ours)


def start_up():
    commands = {
        "import numpy": ["-c", "import numpy"],
        "import firproof.fast": ["-c", "import firproof.fast"],
        "firproof --help": ["-m", "firproof", "--help"],
    }
    run = partial(subprocess.run, check=True, capture_output=True)
    costs = race({name: (partial(run, [sys.executable, *c]), 1) for name, c in commands.items()})
    for name, cost in costs.items():
        row(f"`{name}`", f"{cost / 1e6:.0f}", f"{cost / costs['import numpy']:.2f}")


def main():
    header("order", "fastest peer", "numpy", "numba", "footnote 3, compiled (÷ numba)")
    costs = [long_signal(order) for order in ORDERS]
    header("order", "10,000 × 100, numpy", "numba", "64 channels, numpy", "numba")
    for order in 4, 16, 64:
        batches(order)
    header("chunk", "order", "pyroomacoustics", "numpy", "numba")
    for size, order in (1, 8), (250, 16), (256, 16), (4096, 16):
        stream(size, order)
    header("command", "ms", "÷ numpy")
    start_up()
    if sys.argv[1:]:
        labels = {"fastest peer": "fastest peer", "footnote 3": "footnote 3, compiled"}
        labels |= {engine: f"firproof, {engine}" for engine in ENGINES}
        curves = [Curve(label, ORDERS, [at[key] for at in costs]) for key, label in labels.items()]
        plot = Plot("A long signal on one thread", "order", "ns a sample", curves, True, True)
        save_plots([plot], sys.argv[1])


if __name__ == "__main__":
    main()
