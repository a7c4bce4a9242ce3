"""Test vectors as one C99 header, for a device that has no files."""

import textwrap
from collections.abc import Iterable

import numpy as np

from firproof.gate.vectors import FORMAT, Vectors

_TEMPLATE = """\
/* Test vectors for Moon and Weissman's on-line FIR MMSE filter, written by `firproof vectors`.
 * Start each case from a fresh filter, and give its estimates to firproof_first_wrong. */
#ifndef FIRPROOF_VECTORS_H
#define FIRPROOF_VECTORS_H

#define FIRPROOF_FORMAT {format}
#define FIRPROOF_RIDGE {ridge}
#define FIRPROOF_CASES {count}
#define FIRPROOF_MAX_ORDER {order}
#define FIRPROOF_MAX_LENGTH {length}

typedef {real} firproof_real;

typedef struct {{
    const char *check;
    int order;
    firproof_real noise_var;
    long length;
    const firproof_real *y, *expected, *tolerance;
}} firproof_case;

{arrays}
static const firproof_case firproof_cases[FIRPROOF_CASES] = {{
{cases}}};

/* The index of the first wrong estimate, or -1 if all are right. NaN is wrong. */
static inline long firproof_first_wrong(const firproof_case *c, const firproof_real *got)
{{
    for (long t = 0; t < c->length; t++) {{
        firproof_real error = got[t] - c->expected[t];
        if (!(error <= c->tolerance[t] && -error <= c->tolerance[t]))
            return t;
    }}
    return -1;
}}

#endif
"""


def to_header(vectors: Vectors) -> str:
    single = vectors.scope.precision == "float32"

    def literals(values: Iterable[float]) -> str:
        rounded = np.array(list(values), dtype=vectors.scope.precision)
        return ", ".join(f"{value!s}{'f' * single}" for value in rounded)

    cases = [case for _, case in vectors.cases]
    arrays, rows, start = [], [], 0
    for field in ("y", "expected", "tolerance"):
        values = literals(value for case in cases for value in getattr(case, field))
        body = textwrap.fill(
            values, 100, initial_indent="    ", subsequent_indent="    ", break_on_hyphens=False
        )
        arrays.append(f"static const firproof_real firproof_{field}[] = {{\n{body}\n}};\n")
    for check_id, case in vectors.cases:
        rows.append(
            f'    {{"{check_id}", {case.order}, {literals([case.noise_var])}, {len(case.y)}, '
            f"firproof_y + {start}, firproof_expected + {start}, firproof_tolerance + {start}}},\n"
        )
        start += len(case.y)
    return _TEMPLATE.format(
        format=FORMAT,
        ridge=literals([vectors.scope.ridge]),
        count=len(cases),
        order=max(case.order for case in cases),
        length=max(len(case.y) for case in cases),
        real="float" if single else "double",
        arrays="\n".join(arrays),
        cases="".join(rows),
    )
