// The storage formulas of CBLAS, written apart from the library's own.
#include "routines/call.h"

static Wide times(Wide a, Wide b) {
    const Wide ceiling = (Wide)1 << 100;
    Wide product;
    return __builtin_mul_overflow(a, b, &product) || product > ceiling ? ceiling : product;
}

Precision precision_of(const Call *call, Slot slot) {
    switch (call->routine->operands[slot].type) {
        case REAL_PART: return real_part(call->routine->precision);
        case INDEX: return UINT32;
        default: return call->routine->precision;
    }
}

bool is_transposed(const Call *call, Flag flag) {
    return call->flags[flag] == clblasTrans || call->flags[flag] == clblasConjTrans;
}

Wide windows_along(Axis axis, size_t size) {
    Wide padded = size + 2 * (Wide)axis.pad, reach = times(axis.taps - 1, axis.dilation) + 1;
    return padded < reach ? 1 : (padded - reach) / axis.stride + 1;
}

static Wide extent(const Call *call, Extent which);

static Wide vectors_for(const Call *call, Flag job, Extent all) {
    return call->flags[job] == clblasNoVectors ? 0 : extent(call, call->flags[job] == clblasAllVectors ? all : SHORTER);
}

bool is_ignored(const Call *call, Slot slot) {
    return (slot == U || slot == VT) && call->flags[slot == U ? JOB_U : JOB_VT] == clblasNoVectors;
}

static Wide extent(const Call *call, Extent which) {
    const size_t *sizes = call->sizes;
    switch (which) {
        case SPAN_OF_X: return span_of(call, X);
        case SIDE_LENGTH: return sizes[call->flags[SIDE] == clblasLeft ? M : N];
        case OP_ROWS: return sizes[is_transposed(call, TRANS_A) ? N : M];
        case OP_COLUMNS: return sizes[is_transposed(call, TRANS_A) ? M : N];
        case TAPS: return times(call->down.taps, call->across.taps);
        case WINDOWS: return times(windows_along(call->down, sizes[M]), windows_along(call->across, sizes[N]));
        case SHORTER: return sizes[sizes[M] < sizes[N] ? M : N];
        case LONGER: return sizes[sizes[M] < sizes[N] ? N : M];
        case LEFT_VECTORS: return vectors_for(call, JOB_U, M);
        case RIGHT_VECTORS: return vectors_for(call, JOB_VT, N);
        default: return which >= NUMBER ? which - NUMBER : sizes[which];
    }
}

static Wide product(const Call *call, const Extent *factors) {
    Wide result = extent(call, factors[0]);
    for (size_t i = 1; i < MOST_FACTORS && factors[i] != ONE; i++)
        result = times(result, extent(call, factors[i]));
    return result;
}

Wide rows_of(const Call *call, Slot slot) {
    const OperandKind *kind = &call->routine->operands[slot];
    return product(call, is_transposed(call, kind->by) ? kind->columns : kind->rows);
}

Wide columns_of(const Call *call, Slot slot) {
    const OperandKind *kind = &call->routine->operands[slot];
    return product(call, is_transposed(call, kind->by) ? kind->rows : kind->columns);
}

static bool is_row_major(const Call *call) { return call->flags[ORDER] == clblasRowMajor; }

// How many diagonals are stored below and above the main one.
typedef struct {
    size_t below, above;
} Diagonals;

static Diagonals diagonals_of(const Call *call, Slot slot) {
    const OperandKind *kind = &call->routine->operands[slot];
    bool band = kind->storage == BAND;
    size_t width = band ? call->sizes[K] : SIZE_MAX;
    if (kind->structure == GENERAL) return (Diagonals){width, band ? call->sizes[L] : SIZE_MAX};
    return call->flags[UPLO] == clblasUpper ? (Diagonals){0, width} : (Diagonals){width, 0};
}

Wide smallest_ld(const Call *call, Slot slot) {
    Diagonals diagonals = diagonals_of(call, slot);
    switch (call->routine->operands[slot].storage) {
        case DENSE: return is_row_major(call) ? columns_of(call, slot) : rows_of(call, slot);
        case BAND: return (Wide)diagonals.below + diagonals.above + 1;
        default: return 0;
    }
}

// The elements before a vector's first. The pivots of laswp start at place k1, whatever their increment.
static size_t skipped(const Call *call, Slot slot) { return slot == IPIV ? call->sizes[K] - 1 : 0; }

Wide span_of(const Call *call, Slot slot) {
    const Operand *operand = &call->operands[slot];
    Wide rows = rows_of(call, slot), columns = columns_of(call, slot);
    if (rows == 0 || columns == 0) return 0;
    switch (call->routine->operands[slot].storage) {
        case PLAIN: return times(rows, columns);
        case STRIDED: return skipped(call, slot) + times(rows - skipped(call, slot) - 1, llabs(operand->inc)) + 1;
        case PACKED: return times(rows, rows + 1) / 2;
        default:
            return times((is_row_major(call) ? rows : columns) - 1, operand->ld) +
                   smallest_ld(call, slot);
    }
}

static Wide stride_of(const Call *call, Slot slot) {
    switch (call->routine->operands[slot].items) {
        case TIGHT: return span_of(call, slot);
        case SHARED: return 0;
        default: return call->operands[slot].stride;
    }
}

Wide end_of(const Call *call, Slot slot) {
    const Operand *operand = &call->operands[slot];
    return operand->offset + times(call->batch - 1, stride_of(call, slot)) + span_of(call, slot);
}

static size_t position_in_item(const Call *call, Slot slot, size_t i, size_t j) {
    const Operand *operand = &call->operands[slot];
    Diagonals diagonals = diagonals_of(call, slot);
    if (i > j ? i - j > diagonals.below : j - i > diagonals.above) return NOT_STORED;

    size_t n = rows_of(call, slot);
    bool row_major = is_row_major(call);
    size_t line = row_major ? i : j, along = row_major ? j : i;
    switch (call->routine->operands[slot].storage) {
        case PLAIN: return j * n + i;
        case STRIDED: {
            size_t first = skipped(call, slot), steps = operand->inc > 0 || slot == IPIV ? i - first : n - 1 - i;
            return i < first ? NOT_STORED : first + steps * llabs(operand->inc);
        }
        case DENSE: return line * operand->ld + along;
        case BAND: return line * operand->ld + (row_major ? diagonals.below : diagonals.above) + along - line;
        default: {
            bool lines_grow = row_major == (call->flags[UPLO] == clblasLower);
            return (lines_grow ? line * (line + 1) : line * (2 * n - line - 1)) / 2 + along;
        }
    }
}

size_t position_of(const Call *call, Slot slot, size_t item, size_t i, size_t j) {
    const Operand *operand = &call->operands[slot];
    size_t position = position_in_item(call, slot, i, j);
    return position == NOT_STORED ? position : operand->offset + item * stride_of(call, slot) + position;
}

size_t position_of_output(const Call *call, Slot slot, size_t item, size_t i, size_t j) {
    int structure = call->routine->operands[slot].structure;
    if (structure == TRIANGULAR && i == j && call->flags[DIAG] == clblasUnit) return NOT_STORED;
    if (structure != HERMITIAN || call->flags[JOB] == clblasNoVectors || !takes(call->routine, "JOB"))
        return position_of(call, slot, item, i, j);
    size_t ld = call->operands[slot].ld;
    return position_of(call, slot, item, 0, 0) + (is_row_major(call) ? i * ld + j : j * ld + i);
}
