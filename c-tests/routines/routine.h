// The rows of crates/routines/routines.toml as data, so that a test can say "for every routine".
#ifndef ROUTINE_H
#define ROUTINE_H

#include "routines/precision.h"
#include "table/sizes.h"

typedef enum { A, B, C, X, Y, Z, RESULT, PARAM, S, W, U, VT, IPIV, TAU, RANK, INFO, SCRATCH, SLOT_COUNT } Slot;
typedef enum { NO_FLAG, ORDER, SIDE, UPLO, TRANS_A, TRANS_B, DIAG, MODE, JOB, JOB_U, JOB_VT, FLAG_COUNT } Flag;

// The sizes are parameters, and the other extents follow from them.
#define AS_ENUMERATOR(size) size,
typedef enum {
    ONE, EVERY_SIZE(AS_ENUMERATOR) SIZE_COUNT,
    SPAN_OF_X, SIDE_LENGTH, OP_ROWS, OP_COLUMNS, TAPS, WINDOWS, SHORTER, LONGER, LEFT_VECTORS, RIGHT_VECTORS,
    NUMBER  // NUMBER + 5 stands for 5.
} Extent;

enum { MOST_FACTORS = 6 };

typedef struct {
    enum { UNUSED, IN, OUT, INOUT, TEMPORARY } use;
    Extent rows[MOST_FACTORS], columns[MOST_FACTORS];  // each a product
    enum { DENSE, BAND, PACKED, STRIDED, PLAIN } storage;
    enum { GENERAL, SYMMETRIC, HERMITIAN, TRIANGULAR } structure;
    enum { ELEMENT, REAL_PART, INDEX } type;
    enum { AT_STRIDES, TIGHT, SHARED } items;  // of a batch
    Flag by;  // If this flag asks for a transpose, rows and columns change places.
} OperandKind;

typedef struct Call Call;

typedef struct {
    const char *name;    // "Sgemm"
    const char *family;  // "gemm"
    Precision precision;
    const char *parameters, *checks, *formula;
    bool conjugates;
    OperandKind operands[SLOT_COUNT];
    clblasStatus (*invoke)(const Call *call);
} Routine;

// The routines of the BLAS, and after them the solvers.
extern const Routine routines[];
extern const size_t routine_count, solver_count;

const Routine *routine_named(const char *name);
bool is_family(const Routine *routine, const char *family);
bool is_solver(const Routine *routine);

// Whether the routine has this parameter, as routine.c names them: "BETA", "MAT(A)".
bool takes(const Routine *routine, const char *parameter);
bool computes(const Routine *routine, const char *formula);

// Whether its operands grow with one size alone, so that a test can afford a large one.
bool takes_only_vectors(const Routine *routine);

// Any gemm, or gemmt.
bool is_general_product(const Routine *routine);

// Single precision, or complex single where the family has no real form.
bool stands_for_family(const Routine *routine);

#define FOR_EVERY_ROUTINE(routine) \
    for (const Routine *routine = routines; routine < routines + routine_count; routine++)
#define FOR_EVERY_FAMILY(routine) FOR_EVERY_ROUTINE(routine) if (stands_for_family(routine))
#define FOR_EVERY_ROUTINE_AND_SOLVER(routine) \
    for (const Routine *routine = routines; routine < routines + routine_count + solver_count; routine++)
#define FOR_EVERY_SOLVER(solver) FOR_EVERY_ROUTINE_AND_SOLVER(solver) if (is_solver(solver))
#define FOR_EVERY_SOLVER_IN(wanted, solver) FOR_EVERY_SOLVER(solver) if (solver->precision == (wanted))
#define FOR_EVERY_OPERAND(slot, routine) \
    for (Slot slot = 0; slot < SLOT_COUNT; slot++) if ((routine)->operands[slot].use != UNUSED)

#endif
