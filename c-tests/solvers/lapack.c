// The system's LAPACK solves with our factors, and we solve with its.
#include <dlfcn.h>

#include "harness/map.h"
#include "harness/test.h"
#include "problems/problem.h"

enum { SIZE = 45, TALL = 60, SIDES = 3, WORK = 64 * TALL };

static Precision precision;
static clblasOrder order;

static const char *named(const char *family) {
    static char name[20];
    const char *unitary = !strcmp(family, "ormqr") && is_complex(precision) ? "unmqr" : family;
    snprintf(name, sizeof name, "%c%s", "SDCZ"[precision], unitary);
    return name;
}

// Every argument is a pointer, and the lengths of the strings follow the last, which is `info`.
static void *from_lapack(const char *family) {
    void *library = dlopen("liblapack.so.3", RTLD_NOW);
    CHECK_THAT(library, "%s", dlerror());
    char symbol[24];
    snprintf(symbol, sizeof symbol, "%c%s_", "sdcz"[precision], named(family) + 1);
    void *function = dlsym(library, symbol);
    CHECK_THAT(function, "LAPACK has no %s", symbol);
    return function;
}

#define POINTER(argument) const void *
#define LAPACK(family, ...)                                                                                    \
    do {                                                                                                       \
        int info = -1;                                                                                         \
        ((void (*)(MAP(POINTER, __VA_ARGS__), int *, size_t, size_t))from_lapack(family))(__VA_ARGS__, &info, 1, 1); \
        CHECK_EQUAL(info, 0);                                                                                  \
    } while (0)
#define INT(number) (&(int){number})

// A matrix as LAPACK takes it.
typedef struct {
    Element elements[WORK];
} Array;

static Array array_of(Matrix matrix, Precision type) {
    Array array;
    FOR_EACH_ELEMENT(matrix) store(type, &array, j * matrix.rows + i, AT(matrix, i, j));
    return array;
}

static Matrix matrix_in(const Array *array, Precision type, size_t rows, size_t columns) {
    Matrix matrix = zeros(rows, columns);
    FOR_EACH_ELEMENT(matrix) AT(matrix, i, j) = load(type, array, j * rows + i);
    return matrix;
}

static Call posed(const char *family, size_t m, size_t n, size_t k, Flag flag, int value) {
    Call call = sized_call(routine_named(named(family)), m, n, k);
    call.flags[flag] = value, call.flags[ORDER] = order;
    make_data(&call);
    return call;
}

static Problem solved(Call *call) {
    place_data(call, default_device());
    CHECK_OK(invoke(call));
    collect(call, default_device());
    return (Problem){call, 0};
}

static void cholesky(clblasUplo uplo) {
    const char *half = uplo == clblasUpper ? "U" : "L";
    Call potrf = posed("potrf", SIZE, SIZE, 1, UPLO, uplo), potrs = posed("potrs", SIZE, SIZE, SIDES, UPLO, uplo);
    Problem factoring = solved(&potrf), solving = {&potrs, 0};
    Matrix a = input(factoring, A), b = input(solving, B);

    Array ours = array_of(output(factoring, A), precision), x = array_of(b, precision);
    LAPACK("potrs", half, INT(SIZE), INT(SIDES), &ours, INT(SIZE), &x, INT(SIZE));
    CHECK_NEAR(factoring, product(a, matrix_in(&x, precision, SIZE, SIDES)), b);

    Array theirs = array_of(a, precision);
    LAPACK("potrf", half, INT(SIZE), &theirs, INT(SIZE));
    set_input(solving, A, matrix_in(&theirs, precision, SIZE, SIZE));
    CHECK_NEAR(solving, product(a, output(solved(&potrs), B)), b);
    release(&potrf), release(&potrs);
}

static void lu(clblasTranspose trans) {
    Call getrf = posed("getrf", SIZE, SIZE, 1, NO_FLAG, 0), getrs = posed("getrs", SIZE, SIZE, SIDES, TRANS_A, trans);
    Problem factoring = solved(&getrf), solving = {&getrs, 0};
    Matrix a = input(factoring, A), b = input(solving, B);

    Array ours = array_of(output(factoring, A), precision), x = array_of(b, precision);
    Array pivots = array_of(output(factoring, IPIV), UINT32);
    LAPACK("getrs", &"NTC"[trans], INT(SIZE), INT(SIDES), &ours, INT(SIZE), &pivots, &x, INT(SIZE));
    CHECK_NEAR(factoring, product(op(trans, a), matrix_in(&x, precision, SIZE, SIDES)), b);

    Array theirs = array_of(a, precision);
    LAPACK("getrf", INT(SIZE), INT(SIZE), &theirs, INT(SIZE), &pivots);
    CHECK_EQUAL(distance(output(factoring, IPIV), matrix_in(&pivots, UINT32, SIZE, 1)), 0);
    set_input(solving, A, matrix_in(&theirs, precision, SIZE, SIZE));
    set_input(solving, IPIV, matrix_in(&pivots, UINT32, SIZE, 1));
    CHECK_NEAR(solving, product(op(trans, a), output(solved(&getrs), B)), b);
    release(&getrf), release(&getrs);
}

// Each makes A again from the other's R and reflectors.
static void qr(void) {
    Call geqrf = posed("geqrf", TALL, SIZE, 1, NO_FLAG, 0), ormqr = posed("ormqr", TALL, SIZE, SIZE, SIDE, clblasLeft);
    Problem factoring = solved(&geqrf), applying = {&ormqr, 0};
    Matrix a = input(factoring, A), factors = output(factoring, A);

    Array ours = array_of(factors, precision), tau = array_of(output(factoring, TAU), precision);
    Array c = array_of(upper(factors), precision), work;
    LAPACK("ormqr", "L", "N", INT(TALL), INT(SIZE), INT(SIZE), &ours, INT(TALL), &tau, &c, INT(TALL), &work, INT(WORK));
    CHECK_NEAR(factoring, matrix_in(&c, precision, TALL, SIZE), a);

    Array theirs = array_of(a, precision);
    LAPACK("geqrf", INT(TALL), INT(SIZE), &theirs, INT(TALL), &tau, &work, INT(WORK));
    Matrix their_factors = matrix_in(&theirs, precision, TALL, SIZE);
    CHECK_NEAR(factoring, factors, their_factors);
    set_input(applying, A, their_factors);
    set_input(applying, TAU, matrix_in(&tau, precision, SIZE, 1));
    set_input(applying, C, upper(their_factors));
    CHECK_NEAR(applying, output(solved(&ormqr), C), a);
    release(&geqrf), release(&ormqr);
}

#define IN_EVERY_FORM                                                          \
    for (precision = SINGLE; precision <= COMPLEX_DOUBLE; precision++)         \
        for (order = clblasRowMajor; order <= clblasColumnMajor; order++, forget_matrices())

TEST(cholesky_factors) { IN_EVERY_FORM cholesky(clblasUpper), cholesky(clblasLower); }
TEST(lu_factors_and_pivots) { IN_EVERY_FORM lu(clblasNoTrans), lu(clblasTrans), lu(clblasConjTrans); }
TEST(reflectors) { IN_EVERY_FORM qr(); }
