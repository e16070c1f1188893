// The rows of table.def as data, so that a test can say "for every routine".
#ifndef ROUTINE_H
#define ROUTINE_H

#include "routines/precision.h"

typedef enum { A, B, C, X, Y, RESULT, PARAM, SCRATCH, SLOT_COUNT } Slot;
typedef enum { NO_FLAG, ORDER, SIDE, UPLO, TRANS_A, TRANS_B, DIAG, FLAG_COUNT } Flag;

// M to L are arguments (K and L are also the bandwidths); the others follow from them.
typedef enum {
    ONE, M, N, K, L, SIZE_COUNT,
    FIVE, TWICE_N, SPAN_OF_X, SIDE_LENGTH, OP_ROWS, OP_COLUMNS, M_TIMES_K, N_TIMES_L
} Extent;

typedef struct {
    enum { UNUSED, IN, OUT, INOUT, TEMPORARY } use;
    Extent rows, columns;
    enum { DENSE, BAND, PACKED, STRIDED, PLAIN } storage;
    enum { GENERAL, SYMMETRIC, HERMITIAN, TRIANGULAR } structure;
    enum { ELEMENT, REAL_PART, INDEX } type;
    Flag by;  // If this flag asks for a transpose, rows and columns change places.
} OperandKind;

typedef struct Call Call;

typedef struct {
    const char *name;    // "Sgemm"
    const char *family;  // "gemm"
    Precision precision;
    const char *arguments, *checks, *reference;
    OperandKind operands[SLOT_COUNT];
    clblasStatus (*invoke)(const Call *call);
} Routine;

extern const Routine routines[];
extern const size_t routine_count;

const Routine *routine_named(const char *name);
bool is_family(const Routine *routine, const char *family);

// Whether table.def lists this argument, such as "BETA" or "MAT(A)".
bool takes(const Routine *routine, const char *argument);

// Single precision, or complex single where the family has no real form.
bool stands_for_family(const Routine *routine);

#define FOR_EVERY_ROUTINE(routine) \
    for (const Routine *routine = routines; routine < routines + routine_count; routine++)
#define FOR_EVERY_FAMILY(routine) FOR_EVERY_ROUTINE(routine) if (stands_for_family(routine))
#define FOR_EVERY_OPERAND(slot, routine) \
    for (Slot slot = 0; slot < SLOT_COUNT; slot++) if ((routine)->operands[slot].use != UNUSED)

#endif
