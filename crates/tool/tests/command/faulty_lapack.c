/* The system's LAPACK under OpenBLAS's name, with a dgetrf that has the fault named in the variable FAULT. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *openblas_get_config(void)
{
    return "OpenBLAS 0";
}

const char *openblas_get_corename(void)
{
    return "no";
}

int openblas_get_num_threads(void)
{
    return 1;
}

static int has_fault(const char *name)
{
    return strcmp(getenv("FAULT"), name) == 0;
}

void dgetrf_(const int *rows, const int *columns, double *a, const int *lda, int *ipiv, int *info)
{
    const int m = *rows, n = *columns, ld = *lda;
    *info = 0;
    for (int k = 0; k < m && k < n; k++) {
        int best = k;
        for (int i = k + 1; i < m; i++)
            if (fabs(a[i + k * ld]) > fabs(a[best + k * ld]) * (has_fault("lazy") ? 2 : 1))
                best = i;
        ipiv[k] = best + !has_fault("from-zero");
        for (int j = 0; j < n; j++) {
            const double kept = a[k + j * ld];
            a[k + j * ld] = a[best + j * ld];
            a[best + j * ld] = kept;
        }
        const double pivot = a[k + k * ld];
        if (pivot == 0 && (*info == 0 || has_fault("last-zero")))
            *info = k + 1;
        for (int i = k + 1; i < m && pivot != 0; i++) {
            double *multiplier = &a[i + k * ld];
            *multiplier = has_fault("squares") ? *multiplier * pivot / (pivot * pivot) : *multiplier / pivot;
            for (int j = k + 1; j < n; j++)
                a[i + j * ld] -= *multiplier * a[k + j * ld];
        }
    }
    if (has_fault("value"))
        a[0] *= 1 + 1e-11;
    if (has_fault("overrun"))
        ipiv[m < n ? m : n] = 1;
}
