// The arguments of one call to any routine, and where they put each element.
#ifndef CALL_H
#define CALL_H

#include "harness/random.h"
#include "routines/routine.h"

typedef struct {
    cl_mem buffer;
    size_t base, offset;  // The routine gets their sum. Host copies start at `base`.
    size_t ld;
    int inc;
    size_t stride;    // between the items of a batch
    size_t *offsets;  // of each item, for gemmBatched
    Value *before, *after;  // host copies of the buffer, in a trial
    size_t length;          // of those
} Operand;

// A convolution's window in one direction.
typedef struct {
    size_t taps, pad, stride, dilation;
} Axis;

struct Call {
    const Routine *routine;
    int flags[FLAG_COUNT];
    size_t sizes[SIZE_COUNT], batch;
    Axis down, across;
    Value alpha, beta;  // also the cosine and sine of rot, and the rcond of gelsd
    void *alphas, *betas;
    Operand operands[SLOT_COUNT];

    cl_uint queue_count, wait_count;
    cl_command_queue *queues;
    const cl_event *wait_list;
    cl_event *events;

    Random seed;  // of a trial's data
};

extern const char *const slot_names[SLOT_COUNT], *const flag_names[FLAG_COUNT],
    *const size_names[SIZE_COUNT];

// Column-major with no transposes, with scalars that are neither 0 nor 1, offsets, increments of
// both signs, and all sizes near `size` but unequal. The leading dimensions are left to a trial.
Call new_call(const Routine *routine, size_t size);

// The same with these sizes, or the nearest that a solver allows.
Call sized_call(const Routine *routine, size_t m, size_t n, size_t k);

// Every flag, size, scalar, offset and increment at random.
Call random_call(const Routine *routine, size_t largest_size, Random *random);

// How many values the routine's enum has for this flag.
int flag_values(const Routine *routine, Flag flag);
bool is_transpose_refused(const Call *call);

// Steps to the next legal set of flags; false once all have been seen.
bool next_flags(Call *call);

void describe_call(const void *call);
static inline clblasStatus invoke(const Call *call) { return call->routine->invoke(call); }

// Geometry. Sizes are wide and saturate, so that extreme arguments do not wrap.
typedef unsigned __int128 Wide;
#define NOT_STORED SIZE_MAX

Precision precision_of(const Call *call, Slot slot);
bool is_transposed(const Call *call, Flag flag);
// Whether the flags say that the operand is not wanted.
bool is_ignored(const Call *call, Slot slot);
Wide rows_of(const Call *call, Slot slot);
Wide columns_of(const Call *call, Slot slot);
Wide smallest_ld(const Call *call, Slot slot);

// How many windows there are along an axis of this size.
Wide windows_along(Axis axis, size_t size);

// Elements from the offset to the end of one item, and from `base` to the end of the last.
Wide span_of(const Call *call, Slot slot);
Wide end_of(const Call *call, Slot slot);

// The index of element (i, j) from `base`, or NOT_STORED.
size_t position_of(const Call *call, Slot slot, size_t item, size_t i, size_t j);

// The same once a solver has run. Eigenvectors fill both triangles, and a unit diagonal is left alone.
size_t position_of_output(const Call *call, Slot slot, size_t item, size_t i, size_t j);

#endif
