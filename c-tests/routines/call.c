#include "routines/call.h"

const char *const slot_names[] = {"A", "B", "C", "X", "Y", "Z", "RESULT", "PARAM", "S",
                                  "W", "U", "VT", "ipiv", "tau", "rank", "info", "SCRATCH"};
const char *const flag_names[] = {"", "ORDER", "SIDE", "UPLO", "TRANS_A", "TRANS_B", "DIAG", "MODE",
                                  "JOB", "JOB_U", "JOB_VT"};
#define AS_TEXT(size) #size,
const char *const size_names[] = {"", EVERY_SIZE(AS_TEXT)};

static void set_scalars(Call *call, Value alpha, Value beta) {
    const Routine *routine = call->routine;
    bool real = !is_complex(routine->precision) || is_family(routine, "rot");
    call->alpha = real || takes(routine, "REAL_ALPHA") ? creal(alpha) : alpha;
    call->beta = real || takes(routine, "REAL_BETA") ? creal(beta) : beta;
    if (!strstr(routine->parameters, "ALPHA") && !takes(routine, "COSINE")) call->alpha = 1;
    if (!strstr(routine->parameters, "BETA") && !takes(routine, "SINE")) call->beta = 1;
    if (computes(routine, "gelsd")) call->alpha = 0x1p-10;
}

static void limit(size_t *size, size_t most) { *size = *size < most ? *size : most; }

static void make_sizes_legal(Call *call) {
    size_t *sizes = call->sizes;
    if (computes(call->routine, "orgqr")) limit(&sizes[N], sizes[M]), limit(&sizes[K], sizes[N]);
    if (computes(call->routine, "ormqr")) limit(&sizes[K], sizes[M]), limit(&sizes[K], sizes[N]);
    if (computes(call->routine, "laswp")) sizes[K] = 1 + sizes[K] % sizes[M] / 3, sizes[L] = sizes[M] - sizes[M] / 4;
}

Call new_call(const Routine *routine, size_t size) {
    Call call = {
        .routine = routine,
        .flags = {[ORDER] = clblasColumnMajor, [DIAG] = clblasNonUnit,
                  [JOB] = clblasThinVectors, [JOB_U] = clblasThinVectors, [JOB_VT] = clblasThinVectors},
        .sizes = {[ONE] = 1, [M] = size + 2, [N] = size, [K] = size + 1, [L] = 2},
        .batch = takes(routine, "BATCH") ? 3 : 1,
        .down = {.taps = 2, .pad = 1, .stride = 2, .dilation = 3},
        .across = {.taps = 3, .pad = 2, .stride = 1, .dilation = 2},
        .seed = 1,
    };
    if (routine->operands[A].storage == BAND || is_family(routine, "kron") || takes(routine, "WINDOW"))
        call.sizes[K] = 3;
    set_scalars(&call, 2 - I, -3 + 2 * I);
    for (Slot slot = 0; slot < SCRATCH; slot++) call.operands[slot].offset = 1 + slot;
    call.operands[X].inc = 2;
    call.operands[Y].inc = -3;
    call.operands[Z].inc = 4;
    call.operands[IPIV].inc = -2;
    make_sizes_legal(&call);
    return call;
}

Call sized_call(const Routine *routine, size_t m, size_t n, size_t k) {
    Call call = new_call(routine, 1);
    call.sizes[M] = m, call.sizes[N] = n, call.sizes[K] = k;
    make_sizes_legal(&call);
    return call;
}

static Axis random_axis(Random *random) {
    Axis axis;
    axis.taps = 1 + random_below(random, 4);
    axis.pad = random_below(random, 3);
    axis.stride = 1 + random_below(random, 3);
    axis.dilation = 1 + random_below(random, 2);
    return axis;
}

Call random_call(const Routine *routine, size_t largest_size, Random *random) {
    static const Value scalars[] = {0, 1, -1, 2 + I, -2 - I, 3 * I + 1};
    static const int increments[] = {1, 1, 1, 2, -1, -3};
    Call call = new_call(routine, 1);
    for (size_t steps = random_below(random, 96); steps > 0; steps--) next_flags(&call);
    for (Extent size = M; size < SIZE_COUNT; size++) {
        bool small = size >= K && (is_family(routine, "kron") || takes(routine, "WINDOW"));
        call.sizes[size] = 1 + random_below(random, small ? 4 : largest_size);
    }
    make_sizes_legal(&call);
    if (takes(routine, "WINDOW")) call.down = random_axis(random), call.across = random_axis(random);
    if (takes(routine, "BATCH")) call.batch = 1 + random_below(random, 5);
    set_scalars(&call, RANDOM_PICK(random, scalars), RANDOM_PICK(random, scalars));
    for (Slot slot = 0; slot < SCRATCH; slot++) {
        call.operands[slot].offset = random_below(random, 5);
        call.operands[slot].inc = RANDOM_PICK(random, increments);
    }
    call.seed = random_next(random);
    return call;
}

int flag_values(const Routine *routine, Flag flag) {
    if (flag == JOB || flag == JOB_U || flag == JOB_VT) return clblasAllVectors + 1;
    if (flag != TRANS_A && flag != TRANS_B) return 2;
    return is_family(routine, "omatcopy") ? clblasConjNoTrans + 1 : clblasConjTrans + 1;
}

bool is_transpose_refused(const Call *call) {
    const Routine *routine = call->routine;
    if (!is_complex(routine->precision)) return false;
    if (computes(routine, "ormqr") || computes(routine, "gels")) return call->flags[TRANS_A] == clblasTrans;
    if (!strstr(routine->checks, "transpose")) return false;
    bool hermitian = routine->operands[C].structure == HERMITIAN;
    return call->flags[TRANS_A] == (hermitian ? clblasTrans : clblasConjTrans);
}

// Counts like an odometer whose wheels start at the values of new_call.
bool next_flags(Call *call) {
    const Call first = new_call(call->routine, 1);
    for (Flag flag = ORDER; flag < FLAG_COUNT; flag++) {
        if (!takes(call->routine, flag_names[flag])) continue;
        do call->flags[flag] = (call->flags[flag] + 1) % flag_values(call->routine, flag);
        while (is_transpose_refused(call));
        if (call->flags[flag] != first.flags[flag]) return true;
    }
    return false;
}

static void describe_axis(Axis axis) {
    printf(" (taps=%zu pad=%zu stride=%zu dilation=%zu)", axis.taps, axis.pad, axis.stride, axis.dilation);
}

void describe_call(const void *subject) {
    const Call *call = subject;
    const Routine *routine = call->routine;
    printf("  call: clblas%s", routine->name);
    for (Flag flag = ORDER; flag < FLAG_COUNT; flag++)
        if (takes(routine, flag_names[flag])) printf(" %s=%d", flag_names[flag], call->flags[flag]);
    for (Extent size = M; size < SIZE_COUNT; size++)
        if (takes(routine, size_names[size])) printf(" %s=%zu", size_names[size], call->sizes[size]);
    if (takes(routine, "WINDOW")) describe_axis(call->down), describe_axis(call->across);
    printf(" alpha=%g%+gi beta=%g%+gi batch=%zu queues=%u waits=%u\n", creal(call->alpha),
           cimag(call->alpha), creal(call->beta), cimag(call->beta), call->batch,
           call->queue_count, call->wait_count);
    FOR_EVERY_OPERAND(slot, routine) {
        const Operand *operand = &call->operands[slot];
        printf("    %s: buffer=%p length=%zu offset=%zu ld=%zu inc=%d stride=%zu\n",
               slot_names[slot], (void *)operand->buffer, operand->length,
               operand->base + operand->offset, operand->ld, operand->inc, operand->stride);
    }
}
