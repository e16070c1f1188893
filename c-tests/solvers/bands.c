// Matrices that are tridiagonal or bidiagonal already, so that divide and conquer meets their zeros, ties and near ties
// just as they are.
#include <float.h>
#include <math.h>

#include "harness/test.h"
#include "problems/problem.h"

enum { KINDS = 6 };

static double element(size_t kind, Random *random) {
    double few = (double)random_below(random, 9) - 4, rounding = FLT_EPSILON;
    switch (kind) {
    case 0: return 1;
    case 1: return 1 + few * rounding;
    case 2: return few * rounding;
    case 3: return (double)random_below(random, 3) - 1;
    case 4: return random_below(random, 2) ? 1 : few * rounding;
    default: return ldexp(few, -(int)random_below(random, 50));
    }
}

static void judge_factors(Problem problem, bool is_symmetric) {
    Matrix left = output(problem, is_symmetric ? A : U), right = is_symmetric ? adjoint(left) : output(problem, VT);
    Matrix values = with_diagonal(output(problem, is_symmetric ? W : S)), unit = identity(left.rows, left.rows);
    CHECK_EQUAL(creal(AT(output(problem, INFO), 0, 0)), 0);
    CHECK_NEAR(problem, product(adjoint(left), left), unit);
    CHECK_NEAR(problem, product(right, adjoint(right)), unit);
    CHECK_NEAR(problem, product(left, product(values, right)), input(problem, A));
    forget_matrices();
}

// The batch has each kind of diagonal with each kind beside it.
static void try_bands(const char *routine, size_t order) {
    Call call = sized_call(routine_named(routine), order, order, 1);
    bool is_symmetric = strstr(routine, "syevd");
    Random random = order;
    call.batch = KINDS * KINDS;
    make_data(&call);
    for (size_t item = 0; item < call.batch; item++) {
        Matrix a = zeros(order, order);
        for (size_t i = 0; i < order; i++) AT(a, i, i) = element(item / KINDS, &random);
        for (size_t i = 1; i < order; i++) {
            AT(a, i - 1, i) = element(item % KINDS, &random);
            if (is_symmetric) AT(a, i, i - 1) = AT(a, i - 1, i);
        }
        set_input((Problem){&call, item}, A, a);
    }
    place_data(&call, default_device());
    CHECK_OK(invoke(&call));
    collect(&call, default_device());
    for (size_t item = 0; item < call.batch; item++) judge_factors((Problem){&call, item}, is_symmetric);
    release(&call);
}

// With and without padding of the leaves.
static void try_orders(size_t padded, size_t whole) {
    static const char *const names[] = {"SsyevdStridedBatched", "SgesvdStridedBatched"};
    for (size_t i = 0; i < 2 * COUNT(names); i++) try_bands(names[i / 2], i % 2 ? whole : padded);
}

TEST(zeros_and_ties) { try_orders(65, 72); }

TEST(zeros_and_ties_in_the_style_for_gpus) {
    configure("CLBLAS_KERNEL_STYLE", "gpu");
    try_orders(33, 36);
}
