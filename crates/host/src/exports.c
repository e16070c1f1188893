// Every name under which programs call a level-3 routine. arguments.rs says why one signature serves all.
#include <pthread.h>
#include <stddef.h>

struct arguments {
    size_t words[15];
    double reals[2];
};

void clblas_host_enter(size_t index, const char *name, const void *caller, const struct arguments *arguments);
void clblas_host_forked(void);

__attribute__((constructor)) static void watch_for_forks(void) { pthread_atfork(NULL, NULL, clblas_host_forked); }

#define EXPORT(name)                                                                                      \
    void name(size_t a, size_t b, size_t c, size_t d, size_t e, size_t f, size_t g, size_t h, size_t i,   \
              size_t j, size_t k, size_t l, size_t m, size_t n, size_t o, double x, double y) {           \
        const struct arguments arguments = {{a, b, c, d, e, f, g, h, i, j, k, l, m, n, o}, {x, y}};       \
        clblas_host_enter(__COUNTER__, #name, __builtin_return_address(0), &arguments);                   \
    }

// The usual names; those with 64-bit integers in OpenBLAS, and in Netlib and MKL; those in Python's wheels.
#define NAMES(routine)                                                                 \
    EXPORT(routine##_) EXPORT(cblas_##routine)                                         \
    EXPORT(routine##_64_) EXPORT(cblas_##routine##64_) EXPORT(cblas_##routine##_64)    \
    EXPORT(scipy_##routine##_) EXPORT(scipy_cblas_##routine)                           \
    EXPORT(scipy_##routine##_64_) EXPORT(scipy_cblas_##routine##64_)

#define COMPLEX(family) NAMES(c##family) NAMES(z##family)
#define ALL(family) NAMES(s##family) NAMES(d##family) COMPLEX(family)

// Elsewhere the one signature would not do, and the library is empty.
#if defined(__x86_64__) || defined(__AARCH64EL__)
ALL(gemm) ALL(symm) COMPLEX(hemm) ALL(syrk) COMPLEX(herk) ALL(syr2k) COMPLEX(her2k) ALL(trmm) ALL(trsm)
_Static_assert(__COUNTER__ == 270, "EXPORTS in host_blas.rs must follow");
#endif
