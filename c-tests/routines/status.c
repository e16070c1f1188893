// The steps of a `checks` string. The first that fails gives the status.
//
//   setup       clblasSetup was called (setupIfRowMajor: asked in row-major only)
//   images      no operand is an image
//   transpose   the routine allows this transpose
//   window      a convolution's sizes are at least 1, its padding apart, and no length is over 2^60
//   A...        that operand's sizes, leading dimension or increment, handle and length, in this order;
//               "A:X" reports A's faults with X's codes, and "A:?" reports them as NotImplemented
//   queues      there is an array of queues
//   firstQueue  the first queue is not NULL (anyQueue: some queue; everyQueue: there is an array, and
//               none is NULL)
//   waits       a wait list with a count is not NULL (everyWait: nor is any entry)
//
// Before the first step, a solver checks that its flags and sizes make a problem.
#include "routines/status.h"

#include "interposer/interposer.h"

typedef struct {
    char letter;
    int step, handle, length;
} Codes;

static const Codes CODES[] = {
    {'A', clblasInvalidLeadDimA, clblasInvalidMatA, clblasInsufficientMemMatA},
    {'B', clblasInvalidLeadDimB, clblasInvalidMatB, clblasInsufficientMemMatB},
    {'C', clblasInvalidLeadDimC, clblasInvalidMatC, clblasInsufficientMemMatC},
    {'X', clblasInvalidIncX, clblasInvalidVecX, clblasInsufficientMemVecX},
    {'Y', clblasInvalidIncY, clblasInvalidVecY, clblasInsufficientMemVecY},
    {'?', clblasNotImplemented, clblasNotImplemented, clblasNotImplemented},
};

// Whose codes a solver's operands borrow.
static const char LENDERS[SLOT_COUNT + 1] = {
    [IPIV] = 'X', [TAU] = 'X', [W] = 'X', [S] = 'X', [INFO] = 'Y', [RANK] = 'Y', [U] = 'B', [VT] = 'C'};

typedef struct {
    char name[16];
    Slot slot;  // SLOT_COUNT unless the step is an operand that the call uses
    const Codes *codes;
} Step;

static bool is(const Step *step, const char *name) { return !strcmp(step->name, name); }

static bool next_step(const Call *call, const char **checks, Step *step) {
    int length;
    if (sscanf(*checks, "%15s%n", step->name, &length) != 1) return false;
    *checks += length;
    step->name[strcspn(step->name, ":")] = '\0';
    for (step->slot = 0; step->slot < SLOT_COUNT && !is(step, slot_names[step->slot]);) step->slot++;

    char letter = (is_solver(call->routine) ? LENDERS[step->slot] : 0) ?: (*checks)[-1];
    for (size_t i = 0; i < COUNT(CODES); i++)
        if (CODES[i].letter == letter) step->codes = &CODES[i];

    bool has_no_factors = is_general_product(call->routine) && call->sizes[K] == 0;
    if ((has_no_factors && step->slot < C) || is_ignored(call, step->slot)) step->slot = SLOT_COUNT;
    return true;
}

static bool is_image(cl_mem buffer) {
    cl_mem_object_type type = CL_MEM_OBJECT_BUFFER;
    if (buffer) CHECK_OK(clGetMemObjectInfo(buffer, CL_MEM_TYPE, sizeof type, &type, NULL));
    return type != CL_MEM_OBJECT_BUFFER;
}

static int check_types(const Call *call) {
    Step step;
    for (const char *checks = call->routine->checks; next_step(call, &checks, &step);)
        if (step.slot < SLOT_COUNT && is_image(call->operands[step.slot].buffer))
            return step.codes->letter == '?' ? clblasInvalidVecX : step.codes->handle;
    return clblasSuccess;
}

static Wide furthest_end(const Call *call, Slot slot) {
    const size_t *offsets = call->operands[slot].offsets;
    if (!offsets) return end_of(call, slot);
    size_t furthest = 0;
    for (size_t item = 0; item < call->batch; item++)
        if (offsets[item] > furthest) furthest = offsets[item];
    return furthest + span_of(call, slot);
}

// Whether the items of an output start within the first run of adjacent elements.
static bool must_overlap(const Call *call, Slot slot) {
    const OperandKind *kind = &call->routine->operands[slot];
    const Operand *operand = &call->operands[slot];
    if (call->batch == 1 || !takes(call->routine, "STACK(A)") || is_general_product(call->routine)) return false;
    if (kind->use == IN || kind->items != AT_STRIDES) return false;
    if (kind->storage == DENSE) return operand->stride < smallest_ld(call, slot);
    return operand->stride < (kind->storage == STRIDED && llabs(operand->inc) > 1 ? 1 : rows_of(call, slot));
}

static int check_operand(const Call *call, Slot slot, const Codes *codes) {
    const Operand *operand = &call->operands[slot];
    if (rows_of(call, slot) == 0 || columns_of(call, slot) == 0) return clblasInvalidDim;
    if (operand->ld < smallest_ld(call, slot)) return codes->step;
    if (call->routine->operands[slot].storage == STRIDED && operand->inc == 0) return codes->step;
    if (must_overlap(call, slot)) return clblasInvalidValue;
    if (!operand->buffer) return codes->handle;
    size_t bytes;
    CHECK_OK(clGetMemObjectInfo(operand->buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL));
    if (furthest_end(call, slot) * element_size(precision_of(call, slot)) > bytes) return codes->length;
    return is_image(operand->buffer) ? codes->handle : clblasSuccess;
}

static bool is_sound(Axis axis, size_t size) {
    const Wide longest = (Wide)1 << 60;
    return size > 0 && axis.taps > 0 && axis.stride > 0 && axis.dilation > 0 &&
           size + 2 * (Wide)axis.pad <= longest && (Wide)(axis.taps - 1) * axis.dilation < longest;
}

static bool has_sound_window(const Call *call) {
    return is_sound(call->down, call->sizes[M]) && is_sound(call->across, call->sizes[N]) && call->sizes[K] > 0 &&
           (call->sizes[L] > 0 || !takes(call->routine, "L"));
}

static int check_step(const Call *call, const Step *step, bool is_set_up) {
    size_t queues = call->queues ? call->queue_count : 0, null_queues = 0, null_waits = 0;
    for (size_t i = 0; i < queues; i++) null_queues += !call->queues[i];
    for (size_t i = 0; call->wait_list && i < call->wait_count; i++) null_waits += !call->wait_list[i];
    bool lacks_wait_list = call->wait_count > 0 && !call->wait_list;
    bool needs_setup =
        is(step, "setup") || (is(step, "setupIfRowMajor") && call->flags[ORDER] == clblasRowMajor);

    if (step->slot < SLOT_COUNT) return check_operand(call, step->slot, step->codes);
    if (needs_setup && !is_set_up) return clblasNotInitialized;
    if (is(step, "window") && !has_sound_window(call)) return clblasInvalidDim;
    if (is(step, "images")) return check_types(call);
    if (is(step, "transpose") && is_transpose_refused(call)) return clblasInvalidValue;
    if (is(step, "queues") && queues == 0) return clblasInvalidValue;
    if (is(step, "firstQueue") && !call->queues[0]) return clblasInvalidCommandQueue;
    if (is(step, "anyQueue") && null_queues == queues) return clblasInvalidCommandQueue;
    if (is(step, "everyQueue") && (queues == 0 || null_queues > 0)) return clblasInvalidCommandQueue;
    if (is(step, "waits") && lacks_wait_list) return clblasInvalidEventWaitList;
    if (is(step, "everyWait") && (lacks_wait_list || null_waits > 0)) return clblasInvalidEventWaitList;
    return clblasSuccess;
}

static int check_problem(const Call *call) {
    const Routine *solver = call->routine;
    size_t m = call->sizes[M], n = call->sizes[N], k = call->sizes[K], l = call->sizes[L];
    if (is_transpose_refused(call)) return clblasInvalidValue;
    if (computes(solver, "orgqr") && (n > m || k > n)) return clblasInvalidDim;
    if (computes(solver, "ormqr") && k > rows_of(call, A)) return clblasInvalidDim;
    if (computes(solver, "laswp") && m > 0 && (k < 1 || k > l || l > m)) return clblasInvalidValue;
    for (Extent size = M; size <= (computes(solver, "laswp") ? N : K); size++)
        if (takes(solver, size_names[size]) && call->sizes[size] > 1 << 30) return clblasInvalidDim;
    return clblasSuccess;
}

int expected_status(const Call *call, bool is_set_up) {
    if (is_solver(call->routine) && check_problem(call) != clblasSuccess) return check_problem(call);
    if (call->batch == 0) return clblasInvalidDim;
    if (takes(call->routine, "STACK(C)") && call->batch > 1 && call->operands[C].stride == 0)
        return clblasInvalidValue;

    Step step;
    for (const char *checks = call->routine->checks; next_step(call, &checks, &step);) {
        int status = check_step(call, &step, is_set_up);
        if (status != clblasSuccess) return status;
    }
    // Where clBLAS leaves a NULL event to the driver, the driver's answer is the same.
    return check_step(call, &(Step){"everyWait", SLOT_COUNT, NULL}, is_set_up);
}

void check_refused(Call call, int status) {
    const cl_event untouched = (cl_event)&call;
    cl_event slots[] = {untouched, untouched};
    long commands = ledger.commands;
    call.events = slots;
    set_subject(describe_call, &call);
    CHECK(status != clblasSuccess);
    CHECK_STATUS(invoke(&call), status);
    CHECK(ledger.commands == commands && slots[0] == untouched && slots[1] == untouched);
    CHECK_CONTAINS(clblasLastErrorMessage(), call.routine->name);
    set_subject(NULL, NULL);
}
