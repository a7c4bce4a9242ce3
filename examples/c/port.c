/* cc -O2 -o port port.c && firproof check --command './port {order} {noise_var}' */
#include <stdio.h>
#include <stdlib.h>

#include "filter.h"

int main(int argc, char **argv)
{
    static filter f;
    double sample;
    int order = argc == 3 ? atoi(argv[1]) : 0;

    if (order < 1 || order > MAX_ORDER) {
        fprintf(stderr, "usage: port ORDER NOISE_VAR, with ORDER from 1 to %d\n", MAX_ORDER);
        return 2;
    }
    filter_start(&f, order, (REAL)atof(argv[2]));
    while (scanf("%lf", &sample) == 1)
        printf("%.17g\n", (double)filter_step(&f, (REAL)sample)); /* 17 digits round-trip */
    return 0;
}
