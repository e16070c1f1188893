// How each kind of parameter gets its arguments. table.mk generates the calls themselves, and `routines`.
#include "routines/call.h"

#define PASS_FLAG(flag) call->flags[flag]
#define PASS_SIZE(size) call->sizes[size]
#define PASS_BATCH call->batch
#define PASS_BOTH(field) call->down.field, call->across.field
#define PASS_WINDOW PASS_BOTH(taps), PASS_BOTH(pad), PASS_BOTH(stride), PASS_BOTH(dilation)
#define PASS_ALPHA scalars.alpha
#define PASS_BETA scalars.beta
#define PASS_ALPHAS call->alphas
#define PASS_BETAS call->betas
#define PASS_REAL_ALPHA creal(call->alpha)
#define PASS_REAL_BETA creal(call->beta)
#define PASS_COSINE PASS_REAL_ALPHA
#define PASS_SINE PASS_REAL_BETA
#define PASS_MEM(slot) call->operands[slot].buffer
#define PASS_AT(slot) PASS_MEM(slot), call->operands[slot].base + call->operands[slot].offset
#define PASS_VEC(slot) PASS_AT(slot), call->operands[slot].inc
#define PASS_MAT(slot) PASS_AT(slot), call->operands[slot].ld
#define PASS_STACK(slot) PASS_MAT(slot), call->operands[slot].stride
#define PASS_AT_STACK(slot) PASS_AT(slot), call->operands[slot].stride
#define PASS_VEC_STACK(slot) PASS_VEC(slot), call->operands[slot].stride
#define PASS_LIST(slot) PASS_MEM(slot), call->operands[slot].offsets, call->operands[slot].ld
#define PASS_VEC_LIST(slot) PASS_MEM(slot), call->operands[slot].offsets, call->operands[slot].inc
#define PASS_QUEUES call->queue_count, call->queues, call->wait_count, call->wait_list, call->events

// T is the member of Element that has the routine's precision.
#define DEFINE_INVOKE(name, precision, T, ...)                                                 \
    static clblasStatus invoke_##name(const Call *call) {                                      \
        __attribute__((unused)) struct { __typeof__((Element){0}.T) alpha, beta; } scalars = { \
            to_element(precision, call->alpha).T, to_element(precision, call->beta).T};        \
        return clblas##name(__VA_ARGS__, PASS_QUEUES);                                         \
    }

#include "table/routines.h"

const size_t routine_count = COUNT(routines) - SOLVER_COUNT, solver_count = SOLVER_COUNT;

const Routine *routine_named(const char *name) {
    FOR_EVERY_ROUTINE_AND_SOLVER(routine)
        if (!strcmp(routine->name, name)) return routine;
    FAIL("there is no routine %s", name);
}

bool is_family(const Routine *routine, const char *family) {
    return !strcmp(routine->family, family);
}

bool is_solver(const Routine *routine) { return routine >= routines + routine_count; }

bool takes(const Routine *routine, const char *parameter) {
    for (const char *at = routine->parameters; (at = strstr(at + 1, parameter));)
        if (strchr(" (", at[-1]) && strchr(",)", at[strlen(parameter)])) return true;
    return false;
}

bool takes_only_vectors(const Routine *routine) { return !takes(routine, "ORDER") && !takes(routine, "WINDOW"); }

bool computes(const Routine *routine, const char *formula) {
    return !strcmp(routine->formula, formula);
}

bool is_general_product(const Routine *routine) {
    return computes(routine, "gemm") || computes(routine, "gemmt");
}

bool stands_for_family(const Routine *routine) {
    FOR_EVERY_ROUTINE(first)
        if (is_family(first, routine->family)) return first == routine;
    return false;
}
