// A LAPACK with short integers whose dpotrf only takes MICROSECONDS, unless its first pivot is bad.
#include <unistd.h>

#define UNUSED __attribute__((unused))

void dpotrf_(UNUSED char *uplo, UNUSED int *n, double *a, UNUSED int *lda, int *info) {
    *info = *a <= 0;
    if (MICROSECONDS > 0 && !*info) usleep(MICROSECONDS);
}

void ilaver_(int *major, int *minor, int *patch) { *major = 3, *minor = *patch = 0; }
