#include "routines/trial.h"

#include <math.h>

#include "problems/problem.h"
#include "routines/reference.h"

enum { PADDING = 3, GUARD = 999 };

static bool must_not_be_read(const Call *call, Slot slot) {
    const Routine *routine = call->routine;
    bool has_alpha = strstr(routine->parameters, "ALPHA"), has_beta = strstr(routine->parameters, "BETA");
    switch (routine->operands[slot].use) {
        case IN: return has_alpha && call->alpha == 0;
        case INOUT:
            if (routine->operands[A].structure == TRIANGULAR) return call->alpha == 0;
            return has_beta && call->beta == 0;
        default: return true;
    }
}

static Value random_element(const Call *call, Slot slot, bool on_diagonal, Random *random) {
    const OperandKind *kind = &call->routine->operands[slot];
    const Value poison = make_value(NAN, NAN);
    double re = (int)random_below(random, 7) - 3, im = (int)random_below(random, 7) - 3;
    if (must_not_be_read(call, slot)) return kind->use != IN && re > 0 ? INFINITY : poison;
    if (on_diagonal && kind->structure == TRIANGULAR)
        return call->flags[DIAG] == clblasUnit ? poison : re > 0 ? 2 : -1;
    if (on_diagonal && kind->structure == HERMITIAN) im = kind->use == IN ? NAN : GUARD;
    return make_value(re, is_complex(precision_of(call, slot)) ? im : 0);
}

static void fill_operand(Call *call, Slot slot, Random *random) {
    Operand *operand = &call->operands[slot];
    if (operand->ld == 0) operand->ld = smallest_ld(call, slot) + PADDING;
    if (operand->stride == 0 && call->batch > 1) operand->stride = span_of(call, slot) + PADDING;
    if (operand->stride == SHARED_BY_ALL) operand->stride = 0;

    operand->length = end_of(call, slot) + PADDING;
    operand->before = allocate(operand->length, sizeof(Value));
    operand->after = allocate(operand->length, sizeof(Value));
    // A number shows a stray write, and NaN a stray read. A solver reads its outputs, so they get each in turn.
    bool shows_reads = call->routine->operands[slot].use == IN || (is_solver(call->routine) && call->seed % 2 == 0);
    Value surroundings = shows_reads ? make_value(NAN, NAN) : GUARD;
    for (size_t at = 0; at < operand->length; at++) operand->before[at] = surroundings;

    size_t rows = rows_of(call, slot), columns = columns_of(call, slot);
    for (size_t item = 0; item < call->batch; item++)
        for (size_t j = 0; j < columns; j++)
            for (size_t i = 0; i < rows; i++) {
                size_t at = position_of(call, slot, item, i, j);
                if (at != NOT_STORED) operand->before[at] = random_element(call, slot, i == j, random);
            }
}

void make_data(Call *call) {
    set_subject(describe_call, call);
    Random random = call->seed;
    FOR_EVERY_OPERAND(slot, call->routine) fill_operand(call, slot, &random);
    (is_solver(call->routine) ? pose_problems : compute_reference)(call);
}

// The lists name the items last to first, so that no stride describes them.
static void make_lists(Call *call) {
    Precision precision = call->routine->precision;
    call->alphas = allocate(call->batch, sizeof(Element));
    call->betas = allocate(call->batch, sizeof(Element));
    FOR_EVERY_OPERAND(slot, call->routine) call->operands[slot].offsets = allocate(call->batch, sizeof(size_t));
    for (size_t item = 0, entry = call->batch - 1; item < call->batch; item++, entry--) {
        store(precision, call->alphas, entry, alpha_of(call, item));
        store(precision, call->betas, entry, beta_of(call, item));
        FOR_EVERY_OPERAND(slot, call->routine) {
            Operand *operand = &call->operands[slot];
            operand->offsets[entry] = operand->base + operand->offset + item * operand->stride;
        }
    }
}

static void *encode(Precision precision, const Value *values, size_t count) {
    void *bytes = allocate(count, element_size(precision));
    for (size_t at = 0; at < count; at++) store(precision, bytes, at, values[at]);
    return bytes;
}

static void upload_operand(const Call *call, Slot slot, const Device *device, cl_mem *buffer) {
    const Operand *operand = &call->operands[slot];
    Precision precision = precision_of(call, slot);
    size_t size = element_size(precision);
    void *bytes = encode(precision, operand->before, operand->length);
    if (*buffer) write_buffer(device, *buffer, operand->base * size, operand->length * size, bytes);
    else *buffer = new_buffer(device, operand->length * size, bytes);
    free(bytes);
}

void place_data(Call *call, Device *device) {
    FOR_EVERY_OPERAND(slot, call->routine)
        upload_operand(call, slot, device, &call->operands[slot].buffer);
    if (takes(call->routine, "ALPHAS")) make_lists(call);
    call->queue_count = 1;
    call->queues = &device->queue;
}

void prepare(Call *call, Device *device) {
    make_data(call);
    place_data(call, device);
}

void upload(const Call *call, const Device *device) {
    FOR_EVERY_OPERAND(slot, call->routine)
        upload_operand(call, slot, device, &(cl_mem){call->operands[slot].buffer});
}

static bool agrees(double got, double wanted, double tolerance) {
    return got == wanted || (isnan(got) && isnan(wanted)) ||
           (isfinite(wanted) && fabs(got - wanted) <= tolerance * fabs(wanted));
}

static void compare(const Call *call, Slot slot, const Device *device, const Value *expected) {
    const Operand *operand = &call->operands[slot];
    Precision precision = precision_of(call, slot);
    size_t size = element_size(precision);
    double ulp = needs_doubles(precision) ? CL_DBL_EPSILON : CL_FLT_EPSILON;
    double tolerance = is_rounded(call->routine) ? 8 * ulp : 0;

    void *wanted_bytes = encode(precision, expected, operand->length);
    void *got_bytes = allocate(operand->length, size);
    read_buffer(device, operand->buffer, operand->base * size, operand->length * size, got_bytes);
    // Scratch may hold anything, but only within its documented size.
    bool is_scratch = slot == SCRATCH && expected == operand->after;
    for (size_t at = is_scratch ? span_of(call, slot) : 0; at < operand->length; at++) {
        Value got = load(precision, got_bytes, at), wanted = load(precision, wanted_bytes, at);
        CHECK_THAT(agrees(creal(got), creal(wanted), tolerance) &&
                       agrees(cimag(got), cimag(wanted), tolerance),
                   "%s[%zu] is %.17g%+.17gi, not %.17g%+.17gi (it was %g%+gi)", slot_names[slot],
                   at, creal(got), cimag(got), creal(wanted), cimag(wanted),
                   creal(operand->before[at]), cimag(operand->before[at]));
    }
    free(wanted_bytes);
    free(got_bytes);
}

static void collect_operand(const Call *call, Slot slot, const Device *device) {
    const Operand *operand = &call->operands[slot];
    Precision precision = precision_of(call, slot);
    size_t size = element_size(precision), rows = rows_of(call, slot), columns = columns_of(call, slot);
    void *bytes = allocate(operand->length, size);
    read_buffer(device, operand->buffer, operand->base * size, operand->length * size, bytes);
    for (size_t item = 0; item < call->batch; item++)
        for (size_t j = 0; j < columns; j++)
            for (size_t i = 0; i < rows; i++) {
                size_t at = position_of_output(call, slot, item, i, j);
                if (at != NOT_STORED) operand->after[at] = load(precision, bytes, at);
            }
    free(bytes);
}

void collect(const Call *call, const Device *device) {
    set_subject(describe_call, call);
    FOR_EVERY_OPERAND(slot, call->routine) {
        const Operand *operand = &call->operands[slot];
        memcpy(operand->after, operand->before, operand->length * sizeof(Value));
        if (call->routine->operands[slot].use != IN) collect_operand(call, slot, device);
        compare(call, slot, device, operand->after);
    }
}

void verify(const Call *call, const Device *device) {
    set_subject(describe_call, call);
    if (is_solver(call->routine)) {
        collect(call, device);
        for (size_t index = 0; index < call->batch; index++) judge((Problem){call, index}, 0);
    } else {
        FOR_EVERY_OPERAND(slot, call->routine) compare(call, slot, device, call->operands[slot].after);
    }
}

void verify_unchanged(const Call *call, const Device *device) {
    set_subject(describe_call, call);
    FOR_EVERY_OPERAND(slot, call->routine) compare(call, slot, device, call->operands[slot].before);
}

void run_and_verify(const Call *call, const Device *device) {
    set_subject(describe_call, call);
    CHECK_OK(invoke(call));
    verify(call, device);
}

void release_buffers_of(Call *call) {
    FOR_EVERY_OPERAND(slot, call->routine) {
        if (call->operands[slot].buffer) RELEASE_BUFFERS(call->operands[slot].buffer);
        call->operands[slot].buffer = NULL;
    }
}

void release(Call *call) {
    release_buffers_of(call);
    FOR_EVERY_OPERAND(slot, call->routine) {
        Operand *operand = &call->operands[slot];
        free(operand->before);
        free(operand->after);
        free(operand->offsets);
    }
    free(call->alphas);
    free(call->betas);
    set_subject(NULL, NULL);
}

void try_call(Call call, Device *device) {
    prepare(&call, device);
    run_and_verify(&call, device);
    release(&call);
}

void try_every_routine(Precision precision, size_t size, Device *device) {
    FOR_EVERY_ROUTINE(routine)
        if (routine->precision == precision) try_call(new_call(routine, size), device);
}

void try_every_family(size_t size, Device *device) {
    FOR_EVERY_FAMILY(routine) try_call(new_call(routine, size), device);
}

Call plain_gemm(const char *name, size_t m, size_t n, size_t k) {
    Call call = sized_call(routine_named(name), m, n, k);
    call.alpha = 1, call.beta = 0;
    for (Slot slot = A; slot <= C; slot++) call.operands[slot].offset = 0;
    return call;
}
