// Problems that take several panels and halvings, or the ways for tall and wide matrices.
#include "harness/test.h"

// Each call of a solver has other flags, so that all of them come up among the shapes and precisions.
static void try_shapes(Precision precision) {
    static const size_t shapes[][3] = {{128, 128, 1}, {171, 149, 70}, {67, 101, 33}, {1100, 37, 5}, {21, 300, 19}};
    Random random = 1 + precision;
    FOR_EVERY_SOLVER_IN(precision, solver)
        for (size_t i = 0; i < (takes(solver, "M") ? COUNT(shapes) : 3); i++) {
            Call call = sized_call(solver, shapes[i][0], shapes[i][1], shapes[i][2]);
            for (size_t steps = random_below(&random, 96); steps > 0; steps--) next_flags(&call);
            call.flags[ORDER] = (i + precision) % 2;
            call.seed = random_next(&random);
            if (call.batch > 1) call.batch = 2;
            try_call(call, default_device());
        }
}

// Too tall for one work-group to hold a panel.
static void try_tall_panels(size_t rows) {
    static const char *const names[] = {"Sgetrf", "Sgeqrf", "Sgels"};
    for (size_t i = 0; i < COUNT(names); i++) {
        Call call = sized_call(routine_named(names[i]), rows, 33, 2);
        call.flags[ORDER] = i % 2;
        try_call(call, default_device());
    }
}

TEST(a_very_tall_matrix) { try_tall_panels(40000); }
TEST(single_precision) { try_shapes(SINGLE); }
TEST(double_precision) { try_shapes(DOUBLE); }
TEST(complex_single_precision) { try_shapes(COMPLEX_SINGLE); }
TEST(complex_double_precision) { try_shapes(COMPLEX_DOUBLE); }

TEST(in_the_style_for_gpus) {
    configure("CLBLAS_KERNEL_STYLE", "gpu");
    try_shapes(SINGLE);
    try_tall_panels(8000);
    // So many exchanges are planned in a launch of their own.
    Call swaps = sized_call(routine_named("Slaswp"), 1200, 3, 2);
    swaps.sizes[K] = 2, swaps.sizes[L] = 1150;
    try_call(swaps, default_device());
}
