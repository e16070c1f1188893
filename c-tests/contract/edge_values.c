// Where clBLAS and Netlib part ways, and the level-1 results that random integers do not reach.
#include <math.h>

#include "harness/test.h"

typedef struct {
    Slot slot;
    size_t index;
    Value value;
} Entry;

static Value *at(Call *call, const Entry *entry, bool after) {
    Operand *operand = &call->operands[entry->slot];
    return (after ? operand->after : operand->before) + position_of(call, entry->slot, 0, entry->index, 0);
}

// Runs a level-1 routine on given elements. Whatever `results` leaves out must stay as it was.
static void try_entries(Call call, const Entry *inputs, size_t input_count, const Entry *results,
                        size_t result_count) {
    make_data(&call);
    for (size_t i = 0; i < input_count; i++) *at(&call, &inputs[i], false) = inputs[i].value;
    FOR_EVERY_OPERAND(slot, call.routine) {
        Operand *operand = &call.operands[slot];
        memcpy(operand->after, operand->before, operand->length * sizeof(Value));
    }
    for (size_t i = 0; i < result_count; i++) *at(&call, &results[i], true) = results[i].value;
    place_data(&call, default_device());
    run_and_verify(&call, default_device());
    release(&call);
}

#define TRY_ENTRIES(call, inputs, results) try_entries(call, inputs, COUNT(inputs), results, COUNT(results))

// Three values, in a short vector and far apart among the zeros of a long one.
static void try_measure(const char *family, Precision precision, const Value x[3], double result) {
    static Entry inputs[40001];
    FOR_EVERY_ROUTINE(routine) {
        if (!is_family(routine, family) || real_part(routine->precision) != precision) continue;
        for (size_t gap = 1; gap < COUNT(inputs); gap *= COUNT(inputs) / 2) {
            size_t n = 2 * gap + 1;
            for (size_t i = 0; i < n; i++) inputs[i] = (Entry){X, i, i % gap ? 0 : x[i / gap]};
            Call call = new_call(routine, n);
            call.operands[X].inc = 1;
            Entry wanted = {RESULT, 0, is_family(routine, "amax") ? (result - 1) * gap + 1 : result};
            try_entries(call, inputs, n, &wanted, 1);
        }
    }
}

TEST(iamax_takes_the_first_maximum_and_skips_nan) {
    for (Precision precision = SINGLE; precision <= DOUBLE; precision++) {
        try_measure("amax", precision, (Value[]){0, 0, 0}, 1);
        try_measure("amax", precision, (Value[]){1, -7, 7}, 2);
        try_measure("amax", precision, (Value[]){NAN, 1, 2}, 3);
        try_measure("amax", precision, (Value[]){2, NAN, 1}, 1);
        try_measure("amax", precision, (Value[]){2, -INFINITY, INFINITY}, 2);
    }
}

TEST(the_other_extremes_skip_nan_and_may_be_infinite) {
    static const struct { const char *name; Value x[3]; size_t position; } cases[] = {
        {"iSamin", {NAN, INFINITY, -INFINITY}, 2}, {"iSamin", {-3, 2, -2}, 2}, {"iDamin", {NAN, NAN, NAN}, 1},
        {"iSmax", {NAN, -INFINITY, -INFINITY}, 2}, {"iHmax", {-3, -2, -2}, 2}, {"iCmax", {1, -2 - I, 2}, 2},
        {"iDmin", {NAN, NAN, INFINITY}, 3},        {"iHmin", {3, 2, 4}, 2},    {"iZmin", {-5, 1 + I, -1}, 3},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const Entry x[] = {{X, 0, cases[i].x[0]}, {X, 1, cases[i].x[1]}, {X, 2, cases[i].x[2]}};
        const Entry found[] = {{RESULT, 0, cases[i].position}};
        TRY_ENTRIES(new_call(routine_named(cases[i].name), 3), x, found);
    }
}

TEST(complex_iamax_and_asum_add_the_parts) {
    const Entry x[] = {{X, 0, 5}, {X, 1, 3 - 3 * I}};
    const Entry index[] = {{RESULT, 0, 2}}, sum[] = {{RESULT, 0, 11}};
    TRY_ENTRIES(new_call(routine_named("iCamax"), 2), x, index);
    TRY_ENTRIES(new_call(routine_named("Scasum"), 2), x, sum);
}

TEST(nrm2_neither_overflows_nor_underflows) {
    for (Precision precision = SINGLE; precision <= DOUBLE; precision++) {
        double huge = precision == SINGLE ? 0x1p125 : 0x1p1021, tiny = 1 / huge;
        try_measure("nrm2", precision, (Value[]){3 * huge, 0, -4 * huge}, 5 * huge);
        try_measure("nrm2", precision, (Value[]){3 * tiny, -4 * tiny, 0}, 5 * tiny);
        try_measure("nrm2", precision, (Value[]){tiny, huge, 1}, huge);
        try_measure("nrm2", precision, (Value[]){tiny, 3, 4}, 5);
        try_measure("nrm2", precision, (Value[]){0, 0, 0}, 0);
        try_measure("nrm2", precision, (Value[]){1, -INFINITY, INFINITY}, INFINITY);
        try_measure("nrm2", precision, (Value[]){huge, NAN, 1}, NAN);
    }
}

TEST(a_negative_increment_makes_scal_do_nothing_and_the_measures_store_zero) {
    const Entry x[] = {{X, 0, 3}, {X, 1, 4}}, zero[] = {{RESULT, 0, 0}};
    FOR_EVERY_ROUTINE(routine) {
        if (takes(routine, "ORDER") || !takes(routine, "VEC(X)") || takes(routine, "VEC(Y)")) continue;
        if (is_family(routine, "sum")) continue;
        Call call = new_call(routine, 2);
        call.operands[X].inc = -1;
        try_entries(call, x, COUNT(x), zero, !is_family(routine, "scal"));
    }
}

TEST(scal_by_zero_multiplies) {
    const Entry x[] = {{X, 0, NAN}, {X, 1, INFINITY}, {X, 2, 5}};
    const Entry scaled[] = {{X, 1, NAN}, {X, 2, 0}};
    Call call = new_call(routine_named("Sscal"), 3);
    call.alpha = 0;
    TRY_ENTRIES(call, x, scaled);
}

TEST(rotg_takes_the_sign_of_the_larger_input_over_the_whole_range) {
    static const struct { const char *name; Value a, b, r, z, c, s; } cases[] = {
        {"Srotg", -4, 3, -5, -0.6, 0.8, -0.6},
        {"Drotg", 3, -4, -5, -1 / 0.6, -0.6, 0.8},
        {"Drotg", 1, -1, -M_SQRT2, -M_SQRT2, -M_SQRT1_2, M_SQRT1_2},
        {"Srotg", 0, 0, 0, 0, 1, 0},
        {"Srotg", 0, -2, -2, 1, 0, 1},
        {"Srotg", 0x3p100, 0x4p100, 0x5p100, 1 / 0.6, 0.6, 0.8},
        {"Srotg", 0x1p-149, 0x1p-149, 0x1p-149, M_SQRT2, M_SQRT1_2, M_SQRT1_2},
        {"Srotg", 3e38, 3e38, INFINITY, M_SQRT2, M_SQRT1_2, M_SQRT1_2},
        {"Crotg", 0x1p-149, 0x1p-149, 0x1p-149, 0x1p-149, M_SQRT1_2, M_SQRT1_2},
        {"Crotg", 3e38, 3e38, INFINITY, 3e38, M_SQRT1_2, M_SQRT1_2},
        {"Crotg", 0, 3 + 4 * I, 3 + 4 * I, 3 + 4 * I, 0, 1},
        {"Zrotg", 3 * I, 4, 5 * I, 4, 0.6, 0.8 * I},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const Entry inputs[] = {{A, 0, cases[i].a}, {B, 0, cases[i].b}};
        const Entry results[] = {
            {A, 0, cases[i].r}, {B, 0, cases[i].z}, {C, 0, cases[i].c}, {S, 0, cases[i].s}};
        TRY_ENTRIES(new_call(routine_named(cases[i].name), 1), inputs, results);
    }
}

TEST(rotmg_leaves_implied_entries_unwritten) {
    Call call = new_call(routine_named("Srotmg"), 1);
    const Entry nothing_to_zero[] = {{A, 0, 2}, {B, 0, 3}, {X, 0, 4}, {Y, 0, 0}};
    const Entry identity[] = {{PARAM, 0, -2}};
    TRY_ENTRIES(call, nothing_to_zero, identity);

    const Entry larger_y[] = {{A, 0, 1}, {B, 0, 1}, {X, 0, 2}, {Y, 0, 4}};
    const Entry diagonal[] = {{A, 0, 0.8},   {B, 0, 0.8},     {X, 0, 5},
                              {PARAM, 0, 1}, {PARAM, 1, 0.5}, {PARAM, 4, 0.5}};
    TRY_ENTRIES(call, larger_y, diagonal);
}

TEST(gemm_with_k_zero_scales_c_and_needs_no_factors) {
    FOR_EVERY_ROUTINE(routine)
        for (int beta = 0; beta < 3 && is_general_product(routine); beta++) {
            Call call = new_call(routine, 6);
            call.sizes[K] = 0, call.beta = beta;
            prepare(&call, default_device());
            Call bare = call;
            bare.operands[A].buffer = bare.operands[B].buffer = NULL;
            bare.operands[A].ld = bare.operands[B].ld = 0;
            CHECK_OK(invoke(&bare));
            verify(&call, default_device());
            release(&call);
        }
}

TEST(the_imaginary_part_of_a_hermitian_diagonal_is_zeroed_unless_nothing_is_done) {
    static const struct { const char *name; double alpha, beta; bool zeroed; } cases[] = {
        {"Cher", 1, 1, true},  {"Cher", 0, 1, false},  {"Chpr2", 1, 1, true}, {"Cher2", 0, 1, false},
        {"Cherk", 1, 1, true}, {"Cherk", 0, 1, false}, {"Cherk", 0, 2, true}, {"Zher2k", 0, 1, false},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        Call call = new_call(routine_named(cases[i].name), 4);
        call.alpha = cases[i].alpha, call.beta = cases[i].beta;
        prepare(&call, default_device());
        const Entry corner = {.slot = takes(call.routine, "MAT(C)") ? C : A};
        CHECK(cimag(*at(&call, &corner, false)) != 0);
        CHECK_EQUAL(cimag(*at(&call, &corner, true)) == 0, cases[i].zeroed);
        run_and_verify(&call, default_device());
        release(&call);
    }
}
