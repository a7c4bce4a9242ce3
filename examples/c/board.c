/* A self-test for a device. It judges itself, and prints its estimates for `check --outputs`.
 *
 *   firproof vectors vectors.h --precision float32
 *   cc -O2 -I. -o board board.c && ./board > captured.txt
 */
#include <stdio.h>

#include "vectors.h"

#define REAL firproof_real
#include "filter.h"

#if FIRPROOF_MAX_ORDER > MAX_ORDER
#error "the vectors need more taps than the filter holds: see --orders"
#endif

int main(void)
{
    static filter f;
    static REAL got[FIRPROOF_MAX_LENGTH];
    int failed = 0;

    for (int i = 0; i < FIRPROOF_CASES; i++) {
        const firproof_case *c = &firproof_cases[i];

        filter_start(&f, c->order, c->noise_var);
        for (long t = 0; t < c->length; t++) {
            got[t] = filter_step(&f, c->y[t]);
            printf("%.17g\n", (double)got[t]);
        }
        failed |= firproof_first_wrong(c, got) >= 0;
    }
    return failed;
}
