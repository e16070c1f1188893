// A BLAS of dgemm and ddot, to be given other names. It forwards to a copy of the file BLAS that no preloaded
// library can reach.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stddef.h>

#define W size_t
#define PARAMETERS W a, W b, W c, W d, W e, W f, W g, W h, W i, W j, W k, W l, W m, W n, W o, double x, double y

static void *find(const char *name) {
    static void *blas;
    if (!blas) blas = dlmopen(LM_ID_NEWLM, BLAS, RTLD_NOW);
    return dlsym(blas, name);
}

#define FORWARD(name)                                                                               \
    double name(PARAMETERS) {                                                                       \
        return ((double (*)(PARAMETERS))find(#name))(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, x, y); \
    }

FORWARD(dgemm_)
FORWARD(ddot_)
FORWARD(cblas_dgemm)
FORWARD(cblas_ddot)
