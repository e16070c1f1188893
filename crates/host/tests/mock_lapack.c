// A LAPACK with short integers whose dpotrf only takes MICROSECONDS.
#include <unistd.h>

#define UNUSED __attribute__((unused))

void dpotrf_(UNUSED char *uplo, UNUSED int *n, UNUSED double *a, UNUSED int *lda, int *info) {
    if (MICROSECONDS > 0) usleep(MICROSECONDS);
    *info = 0;
}

void ilaver_(int *major, int *minor, int *patch) { *major = 3, *minor = *patch = 0; }
