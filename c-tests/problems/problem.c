#include "problems/problem.h"

#include <math.h>

static const Formula *formula_of(const Routine *solver) {
    static const Formula *const lists[] = {CHOLESKY_FORMULAS, LU_FORMULAS, QR_FORMULAS, SPECTRAL_FORMULAS};
    for (size_t i = 0; i < COUNT(lists); i++)
        for (const Formula *formula = lists[i]; formula->name; formula++)
            if (computes(solver, formula->name)) return formula;
    FAIL("problems/ has no formula %s", solver->formula);
}

Dice dice_of(Problem problem) {
    Random seed = problem.call->seed;
    return (Dice){random_next(&seed) + problem.index, is_complex(problem.call->routine->precision)};
}

void pose_problems(Call *call) {
    for (Problem problem = {call, 0}; problem.index < call->batch; problem.index++) {
        Dice dice = dice_of(problem), other_dice = {~dice.state, dice.is_complex};
        for (Slot slot = A; slot <= C; slot++)
            if (call->routine->operands[slot].use) set_input(problem, slot, random_like(problem, slot, &other_dice));
        formula_of(call->routine)->pose(problem, &dice);
        forget_matrices();
    }
}

void judge(Problem problem, int info) {
    const Routine *solver = problem.call->routine;
    if (solver->operands[INFO].use) {
        double got = creal(AT(output(problem, INFO), 0, 0));
        CHECK_THAT(got == info, "the info of item %zu is %.0f, not %d", problem.index, got, info);
    }
    if (info == 0 || computes(solver, "getrf")) formula_of(solver)->judge(problem);
    if (info > 0 && (computes(solver, "gesv") || computes(solver, "posv") || computes(solver, "gels"))) {
        Matrix before = input(problem, B), after = output(problem, B);
        FOR_EACH_ELEMENT(before) {
            bool is_still_nan = isnan(creal(AT(before, i, j))) && isnan(creal(AT(after, i, j)));
            CHECK_THAT(AT(after, i, j) == AT(before, i, j) || is_still_nan, "info is %d, but B has changed", info);
        }
    }
    forget_matrices();
}

static Matrix gathered(Problem problem, Slot slot, const Value *data, __typeof__(position_of) *position) {
    const Call *call = problem.call;
    int structure = call->routine->operands[slot].structure;
    Matrix matrix = zeros(rows_of(call, slot), columns_of(call, slot));
    FOR_EACH_ELEMENT(matrix) {
        size_t at = position(call, slot, problem.index, i, j);
        if (i == j && structure == TRIANGULAR && call->flags[DIAG] == clblasUnit) AT(matrix, i, j) = 1;
        else if (at != NOT_STORED) AT(matrix, i, j) = data[at];
    }
    return matrix;
}

Matrix input(Problem problem, Slot slot) {
    Matrix matrix = gathered(problem, slot, problem.call->operands[slot].before, position_of);
    if (problem.call->routine->operands[slot].structure != HERMITIAN) return matrix;
    Matrix mirror = adjoint(matrix);
    FOR_EACH_ELEMENT(matrix) AT(matrix, i, j) = (AT(matrix, i, j) + AT(mirror, i, j)) / (i == j ? 2 : 1);
    return matrix;
}

Matrix output(Problem problem, Slot slot) {
    return gathered(problem, slot, problem.call->operands[slot].after, position_of_output);
}

// What the solver must not read, the imaginary parts of a Hermitian diagonal and a unit diagonal, stays as it is.
void set_input(Problem problem, Slot slot, Matrix values) {
    const Call *call = problem.call;
    Precision precision = precision_of(call, slot);
    int structure = call->routine->operands[slot].structure;
    FOR_EACH_ELEMENT(values) {
        size_t at = position_of(call, slot, problem.index, i, j);
        if (at == NOT_STORED || (i == j && structure == TRIANGULAR && call->flags[DIAG] == clblasUnit)) continue;
        Value *place = &call->operands[slot].before[at], value = AT(values, i, j);
        if (i == j && structure == HERMITIAN) value = make_value(creal(value), cimag(*place));
        Element rounded = to_element(precision, value);
        *place = load(precision, &rounded, 0);
    }
}

Matrix random_like(Problem problem, Slot slot, Dice *dice) {
    return random_matrix(dice, rows_of(problem.call, slot), columns_of(problem.call, slot));
}

void check_near(Problem problem, const char *complaint, Matrix got, Matrix wanted) {
    const Call *call = problem.call;
    double ulp = needs_doubles(call->routine->precision) ? CL_DBL_EPSILON : CL_FLT_EPSILON;
    double rows = rows_of(call, A), columns = columns_of(call, A), order = fmin(rows, columns) + sqrt(rows + columns);
    double error = distance(got, wanted), allowed = (32 + 2 * order) * ulp * norm(wanted);
    CHECK_THAT(error <= allowed, "in item %zu, %s: it is off by %g, and %g is allowed", problem.index, complaint, error,
               allowed);
}
