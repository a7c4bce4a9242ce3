"""Run the gate on every fault in the catalogue: which checks catch it, and what is it called?"""

import sys

import numpy as np

from firproof import gate
from firproof.formulations.faults import FAULTS, ONLY_IN_FLOAT64

missed = 0
for precision in ("float64", "float32"):
    compact = gate.Vectors.make(gate.Scope(precision))
    names = [name for name in FAULTS if precision == "float64" or name not in ONLY_IN_FLOAT64]
    caught = by_vectors = named = 0
    for name in names:
        with np.errstate(all="ignore"):
            report = gate.check(FAULTS[name].implementation, precision=precision)
            stored = gate.replay(FAULTS[name].implementation, compact)
        failures = [result for result in report.results if not result.ok]
        mistakes = {result.figures["mistake"] for result in failures} - {None}
        caught += not report.ok
        by_vectors += not stored.ok
        named += bool(mistakes)
        checks = (
            " ".join(r.id for r in failures) if len(failures) < 4 else f"{len(failures)} checks"
        )
        print(f"{precision} {name:24} {checks or 'MISSED':34} {' | '.join(mistakes)}", flush=True)
    print(
        f"{precision}: {caught} of {len(names)} caught, {named} named; "
        f"the compact vectors catch {by_vectors}\n"
    )
    missed += len(names) - caught
sys.exit(missed > 0)
