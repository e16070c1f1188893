// The Fortran and CBLAS functions of one precision; the Makefile compiles this once for each.
#include <ctype.h>

#include "harness/map.h"
#include "netlib/bridge.h"

#if defined(IN_S)
#define NAMES(F, ...) F(s, S, __VA_ARGS__)
#define REAL_RESULT_NAMES NAMES
#define INDEX_NAMES(F, ...) F(is, iS, __VA_ARGS__)
typedef float Real, Number, CblasScalar;
#elif defined(IN_D)
#define NAMES(F, ...) F(d, D, __VA_ARGS__)
#define REAL_RESULT_NAMES NAMES
#define INDEX_NAMES(F, ...) F(id, iD, __VA_ARGS__)
typedef double Real, Number, CblasScalar;
#elif defined(IN_C)
#define NAMES(F, ...) F(c, C, __VA_ARGS__)
#define MIXED_NAMES(F, ...) F(cs, Cs, __VA_ARGS__)
#define REAL_RESULT_NAMES(F, ...) F(sc, Sc, __VA_ARGS__)
#define INDEX_NAMES(F, ...) F(ic, iC, __VA_ARGS__)
typedef float Real;
#else
#define NAMES(F, ...) F(z, Z, __VA_ARGS__)
#define MIXED_NAMES(F, ...) F(zd, Zd, __VA_ARGS__)
#define REAL_RESULT_NAMES(F, ...) F(dz, Dz, __VA_ARGS__)
#define INDEX_NAMES(F, ...) F(iz, iZ, __VA_ARGS__)
typedef double Real;
#endif

#ifdef MIXED_NAMES
typedef __typeof__((Real)0 * I) Number;
typedef const Number *CblasScalar;
#define CBLAS_VALUE(scalar) *scalar
#else
#define CBLAS_VALUE(scalar) scalar
#endif

// Each kind of parameter, as Fortran and CBLAS declare it, and how it goes into `host`.
#define FORTRAN(parameter) FORTRAN_##parameter
#define FORTRAN_CHOICE(flag) const char *flag##_
#define FORTRAN_SIZE(size) const int *size##_
#define FORTRAN_SCALAR(name) const Number *name
#define FORTRAN_REAL(name) const Real *name
#define FORTRAN_ARRAY(slot) void *slot##_
#define FORTRAN_STEPPED(slot, step) void *slot##_, const int *step##slot

#define CBLAS(parameter) CBLAS_##parameter
#define CBLAS_CHOICE(flag) int flag##_
#define CBLAS_SIZE(size) int size##_
#define CBLAS_SCALAR(name) CblasScalar name
#define CBLAS_REAL(name) Real name
#define CBLAS_ARRAY(slot) void *slot##_
#define CBLAS_STEPPED(slot, step) void *slot##_, int step##slot

#define FROM_FORTRAN(parameter) FROM_FORTRAN_##parameter
#define FROM_FORTRAN_CHOICE(flag) host.call.flags[flag] = from_letter(flag, *flag##_)
#define FROM_FORTRAN_SIZE(size) host.call.sizes[size] = *size##_ > 0 ? *size##_ : 0
#define FROM_FORTRAN_SCALAR(name) host.call.name = *name
#define FROM_FORTRAN_REAL(name) host.call.name = *name
#define FROM_FORTRAN_ARRAY(slot) host.arrays[slot] = slot##_
#define FROM_FORTRAN_STEPPED(slot, step) \
    host.arrays[slot] = slot##_, host.call.operands[slot].step = *step##slot

#define FROM_CBLAS(parameter) FROM_CBLAS_##parameter
#define FROM_CBLAS_CHOICE(flag) host.call.flags[flag] = from_cblas_enum(flag, flag##_)
#define FROM_CBLAS_SIZE(size) host.call.sizes[size] = size##_ > 0 ? size##_ : 0
#define FROM_CBLAS_SCALAR(name) host.call.name = CBLAS_VALUE(name)
#define FROM_CBLAS_REAL(name) host.call.name = name
#define FROM_CBLAS_ARRAY(slot) host.arrays[slot] = slot##_
#define FROM_CBLAS_STEPPED(slot, step) \
    host.arrays[slot] = slot##_, host.call.operands[slot].step = step##slot

static int from_letter(Flag flag, char letter) {
    const char *letters = flag == SIDE ? "LR" : flag == UPLO ? "UL" : flag == DIAG ? "UN" : "NTC";
    return strchr(letters, toupper(letter)) - letters;
}

// CBLAS counts from 101, 111 and so on, in clBLAS's order except that NonUnit comes first.
static int from_cblas_enum(Flag flag, int value) {
    return flag == DIAG ? 2 - value % 10 : value % 10 - 1;
}

#define FUNCTION(Result, symbol, routine, interface, ending, ...) \
    Result symbol(MAP(interface, __VA_ARGS__)) {                  \
        HostCall host = begin_host_call(routine);                 \
        MAP(FROM_##interface, __VA_ARGS__);                       \
        ending(Result)                                            \
    }
#define RUN(Result) run_host_call(&host);
#define RUN_AND_RETURN(Result) return *(Result *)run_for_result(&host);
#define RUN_AND_COUNT_FROM_0(Result) return *(Result *)run_for_result(&host) - (N_ > 0);

#define LEVEL_1(p, P, name, ...)                                  \
    FUNCTION(void, p##name##_, #P #name, FORTRAN, RUN, __VA_ARGS__) \
    FUNCTION(void, cblas_##p##name, #P #name, CBLAS, RUN, __VA_ARGS__)
#define WITH_ORDER(p, P, name, ...)                               \
    FUNCTION(void, p##name##_, #P #name, FORTRAN, RUN, __VA_ARGS__) \
    FUNCTION(void, cblas_##p##name, #P #name, CBLAS, RUN, CHOICE(ORDER), __VA_ARGS__)
#define RETURNING(p, P, name, Result, cblas_ending, ...)                       \
    FUNCTION(Result, p##name##_, #P #name, FORTRAN, RUN_AND_RETURN, __VA_ARGS__) \
    FUNCTION(Result, cblas_##p##name, #P #name, CBLAS, cblas_ending, __VA_ARGS__)
#define COMPLEX_DOT(p, P, name)                                                    \
    FUNCTION(Number, p##name##_, #P #name, FORTRAN, RUN_AND_RETURN, SIZE(N), X_AND_Y) \
    FUNCTION(void, cblas_##p##name##_sub, #P #name, CBLAS, RUN, SIZE(N), X_AND_Y, ARRAY(RESULT))

#define MATRIX(slot) STEPPED(slot, ld)
#define VECTOR(slot) STEPPED(slot, inc)
#define X_AND_Y VECTOR(X), VECTOR(Y)
#define TIMES_X(matrix) SCALAR(alpha), matrix, VECTOR(X), SCALAR(beta), VECTOR(Y)
#define TIMES_B(beta) SCALAR(alpha), MATRIX(A), MATRIX(B), beta, MATRIX(C)
#define TRIANGLE CHOICE(UPLO), CHOICE(TRANS_A), CHOICE(DIAG)
#define RANK_K CHOICE(UPLO), CHOICE(TRANS_A), SIZE(N), SIZE(K)
#define M_BY_N SIZE(M), SIZE(N)

NAMES(LEVEL_1, swap, SIZE(N), X_AND_Y)
NAMES(LEVEL_1, copy, SIZE(N), X_AND_Y)
NAMES(LEVEL_1, scal, SIZE(N), SCALAR(alpha), VECTOR(X))
NAMES(LEVEL_1, axpy, SIZE(N), SCALAR(alpha), X_AND_Y)
REAL_RESULT_NAMES(RETURNING, nrm2, Real, RUN_AND_RETURN, SIZE(N), VECTOR(X))
REAL_RESULT_NAMES(RETURNING, asum, Real, RUN_AND_RETURN, SIZE(N), VECTOR(X))
INDEX_NAMES(RETURNING, amax, int, RUN_AND_COUNT_FROM_0, SIZE(N), VECTOR(X))

NAMES(WITH_ORDER, gemv, CHOICE(TRANS_A), M_BY_N, TIMES_X(MATRIX(A)))
NAMES(WITH_ORDER, gbmv, CHOICE(TRANS_A), M_BY_N, SIZE(K), SIZE(L), TIMES_X(MATRIX(A)))
NAMES(WITH_ORDER, gemm, CHOICE(TRANS_A), CHOICE(TRANS_B), M_BY_N, SIZE(K), TIMES_B(SCALAR(beta)))
NAMES(WITH_ORDER, symm, CHOICE(SIDE), CHOICE(UPLO), M_BY_N, TIMES_B(SCALAR(beta)))
NAMES(WITH_ORDER, syrk, RANK_K, SCALAR(alpha), MATRIX(A), SCALAR(beta), MATRIX(C))
NAMES(WITH_ORDER, syr2k, RANK_K, TIMES_B(SCALAR(beta)))

#define TRIANGULAR_ROUTINES(dense, band, packed, level3)                        \
    NAMES(WITH_ORDER, dense, TRIANGLE, SIZE(N), MATRIX(A), VECTOR(X))           \
    NAMES(WITH_ORDER, band, TRIANGLE, SIZE(N), SIZE(K), MATRIX(A), VECTOR(X))   \
    NAMES(WITH_ORDER, packed, TRIANGLE, SIZE(N), ARRAY(A), VECTOR(X))           \
    NAMES(WITH_ORDER, level3, CHOICE(SIDE), TRIANGLE, M_BY_N, SCALAR(alpha), MATRIX(A), MATRIX(B))
TRIANGULAR_ROUTINES(trmv, tbmv, tpmv, trmm)
TRIANGULAR_ROUTINES(trsv, tbsv, tpsv, trsm)

#define MIRRORED_ROUTINES(product, rank1, rank2, matrix)                              \
    NAMES(WITH_ORDER, product, CHOICE(UPLO), SIZE(N), TIMES_X(matrix))                \
    NAMES(WITH_ORDER, rank1, CHOICE(UPLO), SIZE(N), REAL(alpha), VECTOR(X), matrix)   \
    NAMES(WITH_ORDER, rank2, CHOICE(UPLO), SIZE(N), SCALAR(alpha), X_AND_Y, matrix)

#ifdef MIXED_NAMES
MIXED_NAMES(LEVEL_1, scal, SIZE(N), REAL(alpha), VECTOR(X))
NAMES(COMPLEX_DOT, dotu)
NAMES(COMPLEX_DOT, dotc)
MIRRORED_ROUTINES(hemv, her, her2, MATRIX(A))
MIRRORED_ROUTINES(hpmv, hpr, hpr2, ARRAY(A))
NAMES(WITH_ORDER, hbmv, CHOICE(UPLO), SIZE(N), SIZE(K), TIMES_X(MATRIX(A)))
NAMES(WITH_ORDER, geru, M_BY_N, SCALAR(alpha), X_AND_Y, MATRIX(A))
NAMES(WITH_ORDER, gerc, M_BY_N, SCALAR(alpha), X_AND_Y, MATRIX(A))
NAMES(WITH_ORDER, hemm, CHOICE(SIDE), CHOICE(UPLO), M_BY_N, TIMES_B(SCALAR(beta)))
NAMES(WITH_ORDER, herk, RANK_K, REAL(alpha), MATRIX(A), REAL(beta), MATRIX(C))
NAMES(WITH_ORDER, her2k, RANK_K, TIMES_B(REAL(beta)))
#else
NAMES(RETURNING, dot, Real, RUN_AND_RETURN, SIZE(N), X_AND_Y)
NAMES(LEVEL_1, rotg, ARRAY(A), ARRAY(B), ARRAY(C), ARRAY(S))
NAMES(LEVEL_1, rot, SIZE(N), X_AND_Y, REAL(alpha), REAL(beta))
NAMES(LEVEL_1, rotm, SIZE(N), X_AND_Y, ARRAY(PARAM))
MIRRORED_ROUTINES(symv, syr, syr2, MATRIX(A))
MIRRORED_ROUTINES(spmv, spr, spr2, ARRAY(A))
NAMES(WITH_ORDER, sbmv, CHOICE(UPLO), SIZE(N), SIZE(K), TIMES_X(MATRIX(A)))
NAMES(WITH_ORDER, ger, M_BY_N, SCALAR(alpha), X_AND_Y, MATRIX(A))

// Only the Fortran testers call rotmg.
#define FORTRAN_ONLY(p, P, name, ...) FUNCTION(void, p##name##_, #P #name, FORTRAN, RUN, __VA_ARGS__)
NAMES(FORTRAN_ONLY, rotmg, ARRAY(A), ARRAY(B), ARRAY(X), ARRAY(Y), ARRAY(PARAM))
#endif

#ifdef IN_D
// clBLAS lacks the two dot products that widen their inputs.
double dsdot_(const int *n, const float *x, const int *incx, const float *y, const int *incy) {
    double wide_x[*n * abs(*incx) + 1], wide_y[*n * abs(*incy) + 1];
    for (int i = 0; i < *n; i++) {
        wide_x[i * abs(*incx)] = x[i * abs(*incx)];
        wide_y[i * abs(*incy)] = y[i * abs(*incy)];
    }
    return ddot_(n, wide_x, incx, wide_y, incy);
}

float sdsdot_(const int *n, const float *start, const float *x, const int *incx, const float *y,
              const int *incy) {
    return *start + dsdot_(n, x, incx, y, incy);
}
#endif
