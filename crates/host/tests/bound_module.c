// A module whose integers are of the type INTEGER. `multiply` reaches its BLAS by a tail call, which leaves no
// return address in the module. `print_square` does so itself, and through a pointer that a constructor has copied.
#include <stdio.h>

typedef void Gemm(const char *, const char *, const INTEGER *, const INTEGER *, const INTEGER *, const double *,
                  const double *, const INTEGER *, const double *, const INTEGER *, const double *, double *,
                  const INTEGER *);
Gemm dgemm_;

void multiply(const char *trans_a, const char *trans_b, const INTEGER *m, const INTEGER *n, const INTEGER *k,
              const double *alpha, const double *a, const INTEGER *lda, const double *b, const INTEGER *ldb,
              const double *beta, double *c, const INTEGER *ldc) {
    dgemm_(trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

#ifdef COPIES_POINTER
static Gemm *volatile gemm;
__attribute__((constructor)) static void copy_pointer(void) { gemm = dgemm_; }
#else
#define gemm dgemm_
#endif

void print_square(void) {
    // A BLAS with longer integers would take the -1 for a part of the 2.
    const INTEGER two[] = {2, -1};
    double a[] = {1, 2, 3, 4}, c[4] = {0}, one = 1, zero = 0;
    gemm("N", "N", two, two, two, &one, a, two, a, two, &zero, c, two);
    printf("%g %g %g %g\n", c[0], c[1], c[2], c[3]);
}
