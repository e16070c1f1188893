// A BLAS with long integers whose dgemm, under the name NAME, takes MICROSECONDS and only signs its output with MARK.
// With DOT, the name of its ddot, it passes for a BLAS and not for a wrapper of one.
#include <unistd.h>

#include "worker.h"

#define W size_t
#define UNUSED __attribute__((unused))

void NAME(UNUSED W trans_a, UNUSED W trans_b, UNUSED W m, UNUSED W n, UNUSED W k, UNUSED W alpha, UNUSED W a,
          UNUSED W lda, UNUSED W b, UNUSED W ldb, UNUSED W beta, double *c, UNUSED W ldc, W length_a, W length_b) {
    if (MICROSECONDS > 0) usleep(MICROSECONDS);
    *c = length_a == 1 && length_b == 1 ? MARK : 0;
}

#ifdef DOT
double DOT(const long *n, const double *x, const long *x_step, const double *y, const long *y_step) {
    double sum = 0;
    for (long at = 0; at < *n; at++) sum += x[at * *x_step] * y[at * *y_step];
    return sum;
}
#endif
