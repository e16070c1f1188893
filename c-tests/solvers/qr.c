// QR of the matrices that a Gram matrix cannot describe, and with kernels that the driver refuses.
#include <math.h>

#include "harness/test.h"
#include "problems/problem.h"

enum { ROWS = 1100, COLUMNS = 40 };

// An element from a random one and the one to its left.
typedef Value Pattern(size_t i, size_t j, Value random, Value left);

#define PATTERN(name, formula)                                        \
    static Value name(size_t i, size_t j, Value random, Value left) { \
        (void)i, (void)j, (void)random, (void)left;                   \
        return formula;                                               \
    }

PATTERN(powers, j == 0 ? 1 : left * (i + 0.5) / ROWS)
PATTERN(walks, left + random)
PATTERN(near_twins, j % 2 ? left + 1e-4 * random : random)
PATTERN(with_zero_columns, j % 3 ? random : 0)
PATTERN(both_ends_of_the_range, random * (j % 3 == 0 ? 0x1p+118 : j % 3 == 1 ? 0x1p-118 : 1))
PATTERN(subnormal, j % 2 ? random * 0x1p-140 : random)
PATTERN(triangular, i <= j ? random : 0)
PATTERN(pairs_on_the_diagonal, i / 2 == j / 2 ? random : 0)

// Each column of Q R is held to its own length, and Q to a bound that does not grow with the sizes. Returns tau.
static Matrix try_kind(Pattern *kind) {
    const double allowed = 16 * CL_FLT_EPSILON, spacing_of_subnormals = 0x1p-149;
    Call call = sized_call(routine_named("Sgeqrf"), ROWS, COLUMNS, 1);
    make_data(&call);
    Problem problem = {&call, 0};
    Matrix a = input(problem, A);
    FOR_EACH_ELEMENT(a) AT(a, i, j) = kind(i, j, AT(a, i, j), j == 0 ? 0 : AT(a, i, j - 1));
    set_input(problem, A, a);
    place_data(&call, default_device());
    CHECK_OK(invoke(&call));
    collect(&call, default_device());

    Matrix given = input(problem, A), factors = output(problem, A), tau = output(problem, TAU);
    Matrix q = reflected(factors, tau, identity(ROWS, COLUMNS)), squares = product(adjoint(q), q);
    FOR_EACH_ELEMENT(squares) CHECK(cabs(AT(squares, i, j) - (i == j)) <= allowed);
    Matrix again = reflected(factors, tau, upper(factors));
    for (size_t j = 0; j < COLUMNS; j++) {
        Matrix got = {ROWS, 1, &AT(again, 0, j)}, wanted = {ROWS, 1, &AT(given, 0, j)};
        CHECK_THAT(distance(got, wanted) <= allowed * norm(wanted) + ROWS * spacing_of_subnormals,
                   "column %zu is off by %g of %g", j, distance(got, wanted), norm(wanted));
    }
    release(&call);
    return tau;
}

static void try_hard_columns(void) {
    static Pattern *const kinds[] = {powers, walks, near_twins, with_zero_columns, both_ends_of_the_range, subnormal};
    for (size_t i = 0; i < COUNT(kinds); i++) set_remark("kind %zu", i), try_kind(kinds[i]);
    set_remark("columns that need no reflector");
    CHECK(norm(try_kind(triangular)) == 0);
    Matrix tau = try_kind(pairs_on_the_diagonal);
    FOR_EACH_ELEMENT(tau) CHECK((AT(tau, i, j) == 0) == i % 2);
    forget_matrices();
}

TEST(columns_that_nearly_depend_on_each_other_or_differ_in_scale) { try_hard_columns(); }

TEST(such_columns_in_the_style_for_gpus) {
    configure("CLBLAS_KERNEL_STYLE", "gpu");
    try_hard_columns();
}

static size_t refusals;

static cl_int refuse_large_panels(const char *source, size_t group_size) {
    bool is_refused = strstr(source, "solvers/qr/") && group_size > 64;
    refusals += is_refused;
    return is_refused ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

TEST(a_panel_that_follows_other_launches_has_simpler_forms_too) {
    configure("CLBLAS_KERNEL_STYLE", "gpu");
    pose_as((Disguise){.on_launch = refuse_large_panels});
    static const char *const names[] = {"Sgeqrf", "Sgels", "Sgesvd"};
    for (size_t i = 0; i < COUNT(names); i++) {
        refusals = 0;
        try_call(sized_call(routine_named(names[i]), 600, 20, 3), default_device());
        CHECK(refusals > 0);
    }
}
