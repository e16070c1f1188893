// Expands table.def twice: into one function per routine that makes the call, and into `routines`.
#include "harness/map.h"
#include "routines/call.h"

#define PASS(argument) PASS_##argument
#define PASS_ORDER call->flags[ORDER]
#define PASS_SIDE call->flags[SIDE]
#define PASS_UPLO call->flags[UPLO]
#define PASS_TRANS_A call->flags[TRANS_A]
#define PASS_TRANS_B call->flags[TRANS_B]
#define PASS_DIAG call->flags[DIAG]
#define PASS_M call->sizes[M]
#define PASS_N call->sizes[N]
#define PASS_K call->sizes[K]
#define PASS_L call->sizes[L]
#define PASS_BATCH call->batch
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
#define PASS_LIST(slot) PASS_MEM(slot), call->operands[slot].offsets, call->operands[slot].ld

#define DEFINE_INVOKE(T, Real, Prefix, prefix, name, arguments)                                 \
    static clblasStatus invoke_##Prefix##name(const Call *call) {                               \
        __attribute__((unused)) struct { __typeof__((Element){0}.T) alpha, beta; } scalars = {  \
            to_element(PRECISION_##T, call->alpha).T, to_element(PRECISION_##T, call->beta).T}; \
        return clblas##Prefix##name(MAP(PASS, UNPACK arguments), call->queue_count,             \
                                    call->queues, call->wait_count, call->wait_list,            \
                                    call->events);                                              \
    }
#define ROUTINE(precisions, name, arguments, ...) precisions(DEFINE_INVOKE, name, arguments)
#include "routines/table.def"
#undef ROUTINE

#define DESCRIBE(T, Real, Prefix, prefix, name, arguments, checks, reference, ...) \
    {#Prefix #name, #name, PRECISION_##T, #arguments, checks, #reference, {__VA_ARGS__}, \
     invoke_##Prefix##name},
#define ROUTINE(precisions, ...) precisions(DESCRIBE, __VA_ARGS__)
const Routine routines[] = {
#include "routines/table.def"
};
const size_t routine_count = COUNT(routines);

const Routine *routine_named(const char *name) {
    FOR_EVERY_ROUTINE(routine)
        if (!strcmp(routine->name, name)) return routine;
    FAIL("there is no routine %s", name);
}

bool is_family(const Routine *routine, const char *family) {
    return !strcmp(routine->family, family);
}

bool takes(const Routine *routine, const char *argument) {
    for (const char *at = routine->arguments; (at = strstr(at + 1, argument));)
        if (strchr(" (", at[-1]) && strchr(",)", at[strlen(argument)])) return true;
    return false;
}

bool stands_for_family(const Routine *routine) {
    FOR_EVERY_ROUTINE(first)
        if (is_family(first, routine->family)) return first == routine;
    return false;
}
