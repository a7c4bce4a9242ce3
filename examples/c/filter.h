/* The filter by Sherman-Morrison, with no allocation. Compile with -DREAL=float for float32. */
#ifndef FILTER_H
#define FILTER_H

#include <string.h>

#ifndef REAL
#define REAL double
#endif
#define MAX_ORDER 64

typedef struct {
    int order;
    REAL noise_var;
    REAL window[MAX_ORDER];             /* newest sample first */
    REAL moment[MAX_ORDER];             /* sum of (sample * window - c) */
    REAL inverse[MAX_ORDER][MAX_ORDER]; /* inverse of A */
} filter;

static void filter_start(filter *f, int order, REAL noise_var)
{
    memset(f, 0, sizeof *f);
    f->order = order;
    f->noise_var = noise_var;
    for (int i = 0; i < order; i++)
        f->inverse[i][i] = 1;
}

static REAL filter_step(filter *f, REAL sample)
{
    REAL gain[MAX_ORDER], estimate = 0, scale = 1;

    memmove(f->window + 1, f->window, (size_t)(f->order - 1) * sizeof(REAL));
    f->window[0] = sample;
    for (int i = 0; i < f->order; i++) {
        gain[i] = 0;
        for (int j = 0; j < f->order; j++)
            gain[i] += f->inverse[i][j] * f->window[j];
        estimate += f->moment[i] * gain[i];
        scale += f->window[i] * gain[i];
    }
    for (int i = 0; i < f->order; i++) {
        for (int j = 0; j < f->order; j++)
            f->inverse[i][j] -= gain[i] * gain[j] / scale;
        f->moment[i] += sample * f->window[i];
    }
    f->moment[0] -= f->noise_var;
    return estimate;
}

#endif
