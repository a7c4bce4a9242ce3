"""Run the gate on every correct formulation: none may fail, whatever the seed.

Only the check `drawn` depends on the seed, so the others run once.
"""

import sys

from firproof import gate
from firproof.formulations.correct import FORMULATIONS

SEEDS = 50

failures = 0
for precision in ("float64", "float32"):
    results = {
        name: list(gate.check(form, precision=precision).results)
        for name, form in FORMULATIONS.items()
    }
    for seed in range(1, SEEDS):
        for name, form in FORMULATIONS.items():
            results[name] += gate.check(
                form, precision=precision, seed=seed, only=["drawn"]
            ).results
    for name, run in results.items():
        failed = sum(not result.ok for result in run)
        worst = max(result.figures.get("worst_ratio", 0) for result in run)
        print(f"{precision} {name:12} {failed} failed; at most {worst:.0%} of a tolerance used")
        failures += failed
sys.exit(failures > 0)
