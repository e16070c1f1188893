#include "routines/reference.h"

#include <math.h>

// One item of a call.
typedef struct {
    Call *call;
    size_t index;
    Value alpha, beta;
} Item;

// An operand as a factor of a product: as it is, transposed, conjugated or both.
typedef struct {
    Slot slot;
    bool transposed, conjugated;
} Factor;

static Factor plain(Slot slot) { return (Factor){slot, false, false}; }

static Factor op(const Item *item, Slot slot, Flag flag) {
    return (Factor){slot, is_transposed(item->call, flag), item->call->flags[flag] >= clblasConjTrans};
}

static Factor mirrored(Factor factor, bool conjugate) {
    return (Factor){factor.slot, !factor.transposed, factor.conjugated != conjugate};
}

static size_t height(const Item *item, Factor factor) {
    return (factor.transposed ? columns_of : rows_of)(item->call, factor.slot);
}

static size_t width(const Item *item, Factor factor) {
    return height(item, mirrored(factor, false));
}

static bool is_hermitian(const Item *item, Slot slot) {
    return item->call->routine->operands[slot].structure == HERMITIAN;
}

// Element (i, j) of the matrix that an operand stands for.
static Value input(const Item *item, Slot slot, size_t i, size_t j) {
    const Call *call = item->call;
    const Value *data = call->operands[slot].before;
    int structure = call->routine->operands[slot].structure;
    if (i == j && structure == TRIANGULAR && call->flags[DIAG] == clblasUnit) return 1;

    size_t at = position_of(call, slot, item->index, i, j);
    if (at != NOT_STORED) return i == j && structure == HERMITIAN ? creal(data[at]) : data[at];
    if (structure != SYMMETRIC && structure != HERMITIAN) return 0;
    at = position_of(call, slot, item->index, j, i);
    return at == NOT_STORED ? 0 : structure == HERMITIAN ? conj(data[at]) : data[at];
}

static Value element(const Item *item, Factor factor, size_t i, size_t j) {
    Value value = factor.transposed ? input(item, factor.slot, j, i) : input(item, factor.slot, i, j);
    return factor.conjugated ? conj(value) : value;
}

// Runs the statement with `out` at each stored element (i, j) of an operand's result.
#define FOR_EACH_OUTPUT(item, slot)                                               \
    for (size_t j = 0, columns = columns_of(item->call, slot); j < columns; j++)  \
        for (size_t i = 0, rows = rows_of(item->call, slot); i < rows; i++)       \
            for (Value *out = output(item, slot, i, j); out; out = NULL)

static Value *output(const Item *item, Slot slot, size_t i, size_t j) {
    size_t at = position_of(item->call, slot, item->index, i, j);
    return at == NOT_STORED ? NULL : &item->call->operands[slot].after[at];
}

static void set_input(const Item *item, Slot slot, size_t i, Value value) {
    size_t at = position_of(item->call, slot, item->index, i, 0);
    item->call->operands[slot].before[at] = item->call->operands[slot].after[at] = value;
}

static void scale(const Item *item, Slot slot, Value beta) {
    if (item->alpha == 0 && beta == 1) return;
    FOR_EACH_OUTPUT(item, slot) *out = beta == 0 ? 0 : beta * input(item, slot, i, j);
}

static Value *rows_in_order(const Item *item, Factor factor) {
    size_t rows = height(item, factor), columns = width(item, factor);
    Value *copy = allocate(rows * columns, sizeof *copy);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++) copy[i * columns + j] = element(item, factor, i, j);
    return copy;
}

static void add_product(const Item *item, Slot slot, Value alpha, Factor left, Factor right) {
    if (alpha == 0) return;
    size_t depth = width(item, left);
    Value *lefts = rows_in_order(item, left), *rights = rows_in_order(item, mirrored(right, false));
    FOR_EACH_OUTPUT(item, slot) {
        Value sum = 0;
        for (size_t p = 0; p < depth; p++) sum += lefts[i * depth + p] * rights[j * depth + p];
        *out += alpha * sum;
    }
    free(lefts);
    free(rights);
}

static void product(const Item *item, Slot slot, Factor left, Factor right, Value beta) {
    scale(item, slot, beta);
    add_product(item, slot, item->alpha, left, right);
}

static void sided_product(const Item *item, Slot slot, Factor a, Factor b, Value beta) {
    bool left = item->call->flags[SIDE] == clblasLeft;
    product(item, slot, left ? a : b, left ? b : a, beta);
}

// The random data become the solution, and the right-hand side is made from them. With 1 or 2 on
// the diagonal, substitution in any order is exact.
static void solve(const Item *item, Slot slot) {
    Item forward = {item->call, item->index, .alpha = 1};
    if (item->alpha != 0) sided_product(&forward, slot, op(item, A, TRANS_A), plain(slot), 0);
    Operand *operand = &item->call->operands[slot];
    FOR_EACH_OUTPUT(item, slot) {
        Value *in = &operand->before[out - operand->after], solution = *in;
        *in = *out;
        *out = item->alpha == 0 ? 0 : item->alpha * solution;
    }
}

static void rank_2(const Item *item, Slot slot, Factor a, Factor b) {
    bool hermitian = is_hermitian(item, slot);
    product(item, slot, a, mirrored(b, hermitian), item->beta);
    add_product(item, slot, hermitian ? conj(item->alpha) : item->alpha, b, mirrored(a, hermitian));
}

static void rotate(const Item *item, double h11, double h21, double h12, double h22) {
    FOR_EACH_OUTPUT(item, X) *out = h11 * input(item, X, i, 0) + h12 * input(item, Y, i, 0);
    FOR_EACH_OUTPUT(item, Y) *out = h21 * input(item, X, i, 0) + h22 * input(item, Y, i, 0);
}

// In clBLAS, the routines of one vector see nothing of it if its increment is negative.
static size_t visible_length(const Item *item) {
    return item->call->operands[X].inc > 0 ? item->call->sizes[N] : 0;
}

static double magnitude(const Item *item, size_t i) {
    Value value = input(item, X, i, 0);
    return fabs(creal(value)) + fabs(cimag(value));
}

static void swap(const Item *item) { rotate(item, 0, 1, 1, 0); }

static void copy(const Item *item) { FOR_EACH_OUTPUT(item, Y) *out = input(item, X, i, 0); }

static void scal(const Item *item) {
    if (visible_length(item) > 0) FOR_EACH_OUTPUT(item, X) *out *= item->alpha;
}

static void axpby(const Item *item) {
    scale(item, Y, item->beta);
    if (item->alpha != 0) FOR_EACH_OUTPUT(item, Y) *out += item->alpha * input(item, X, i, 0);
}

static Factor row(const Item *item, Slot slot) { return mirrored(plain(slot), item->call->routine->conjugates); }

static void dot(const Item *item) { product(item, RESULT, row(item, X), plain(Y), 0); }

static void asum(const Item *item) {
    double sum = 0;
    for (size_t i = 0; i < visible_length(item); i++) sum += magnitude(item, i);
    *output(item, RESULT, 0, 0) = sum;
}

static void nrm2(const Item *item) {
    double sum = 0;
    for (size_t i = 0; i < visible_length(item); i++) sum += pow(cabs(input(item, X, i, 0)), 2);
    *output(item, RESULT, 0, 0) = sqrt(sum);
}

static void sum(const Item *item) {
    Value *total = output(item, RESULT, 0, 0);
    *total = 0;
    for (size_t i = 0; i < item->call->sizes[N]; i++) *total += input(item, X, i, 0);
}

static double signed_value(const Item *item, size_t i) {
    return is_complex(item->call->routine->precision) ? magnitude(item, i) : creal(input(item, X, i, 0));
}

static void find_first(const Item *item, int sign, double (*measure)(const Item *, size_t)) {
    size_t best = 0;
    for (size_t i = 0; i < visible_length(item); i++)
        if (best == 0 || sign * measure(item, i) > sign * measure(item, best - 1)) best = i + 1;
    *output(item, RESULT, 0, 0) = best;
}

static void iamax(const Item *item) { find_first(item, 1, magnitude); }

static void iamin(const Item *item) { find_first(item, -1, magnitude); }

static void imax(const Item *item) { find_first(item, 1, signed_value); }

static void imin(const Item *item) { find_first(item, -1, signed_value); }

static void had(const Item *item) {
    scale(item, Z, item->beta);
    if (item->alpha != 0) FOR_EACH_OUTPUT(item, Z) *out += item->alpha * input(item, X, i, 0) * input(item, Y, i, 0);
}

static void rot(const Item *item) { rotate(item, item->alpha, -item->beta, item->beta, item->alpha); }

static void rotm(const Item *item) {
    int flag = (int)(item->call->seed % 4) - 2;
    double h[] = {flag, 2, -3, 4, 5};
    for (size_t i = 0; i < 5; i++) {
        bool on_diagonal = i == 1 || i == 4;
        bool implied = i > 0 && (flag == -2 || flag == !on_diagonal);
        set_input(item, PARAM, i, implied ? NAN : h[i]);
        if (implied) h[i] = on_diagonal ? 1 : flag == -2 ? 0 : i == 2 ? -1 : 1;
    }
    rotate(item, h[1], h[2], h[3], h[4]);
}

static void rotg(const Item *item) {
    bool real = !is_complex(item->call->routine->precision);
    set_input(item, A, 0, 3);
    set_input(item, B, 0, real ? 4 : 4 * I);
    *output(item, A, 0, 0) = 5;
    if (real) *output(item, B, 0, 0) = 1 / 0.6;
    *output(item, C, 0, 0) = 0.6;
    *output(item, S, 0, 0) = real ? 0.8 : -0.8 * I;
}

// The flag comes out as 0, which leaves h11 and h22 unwritten.
static void rotmg(const Item *item) {
    const double d1 = 2, d2 = 1, x1 = 4, y1 = 2;
    const double h21 = -y1 / x1, h12 = d2 * y1 / (d1 * x1), u = 1 - h12 * h21;
    const struct { Slot slot; double before, after; } scalars[] = {
        {A, d1, d1 / u}, {B, d2, d2 / u}, {X, x1, x1 * u}, {Y, y1, y1}, {PARAM, 9, 0}};
    for (size_t i = 0; i < COUNT(scalars); i++) {
        set_input(item, scalars[i].slot, 0, scalars[i].before);
        *output(item, scalars[i].slot, 0, 0) = scalars[i].after;
    }
    *output(item, PARAM, 2, 0) = h21;
    *output(item, PARAM, 3, 0) = h12;
}

static void gemv(const Item *item) { product(item, Y, op(item, A, TRANS_A), plain(X), item->beta); }

static void trmv(const Item *item) { product(item, X, op(item, A, TRANS_A), plain(X), 0); }

static void trsv(const Item *item) { solve(item, X); }

static void ger(const Item *item) { product(item, A, plain(X), row(item, Y), 1); }

static void syr(const Item *item) { product(item, A, plain(X), row(item, X), 1); }

static void syr2(const Item *item) { rank_2(item, A, plain(X), plain(Y)); }

static void gemm(const Item *item) {
    product(item, C, op(item, A, TRANS_A), op(item, B, TRANS_B), item->beta);
}

static void symm(const Item *item) { sided_product(item, C, plain(A), plain(B), item->beta); }

static void syrk(const Item *item) {
    Factor a = op(item, A, TRANS_A);
    product(item, C, a, mirrored(a, is_hermitian(item, C)), item->beta);
}

static void syr2k(const Item *item) { rank_2(item, C, op(item, A, TRANS_A), op(item, B, TRANS_A)); }

static void trmm(const Item *item) { sided_product(item, B, op(item, A, TRANS_A), plain(B), 0); }

static void trsm(const Item *item) { solve(item, B); }

static void omatcopy(const Item *item) {
    FOR_EACH_OUTPUT(item, B)
        *out = item->alpha == 0 ? 0 : item->alpha * element(item, op(item, A, TRANS_A), i, j);
}

static void kron(const Item *item) {
    size_t k = item->call->sizes[K], l = item->call->sizes[L];
    FOR_EACH_OUTPUT(item, C) {
        Value pair = input(item, A, i / k, j / l) * input(item, B, i % k, j % l);
        *out = item->alpha == 0 ? 0 : item->alpha * pair;
    }
}

// The pixel of its channel that a column of im2col's result has for a window, or NOT_STORED in the padding.
static size_t pixel_under(const Call *call, size_t window, size_t column) {
    const Axis down = call->down, across = call->across;
    size_t taps = down.taps * across.taps, tap = column % taps, in_a_row = windows_along(across, call->sizes[N]);
    if (call->flags[MODE] == clblasConvolution) tap = taps - 1 - tap;
    // In the padding before the image these wrap around.
    size_t y = window / in_a_row * down.stride + tap / across.taps * down.dilation - down.pad;
    size_t x = window % in_a_row * across.stride + tap % across.taps * across.dilation - across.pad;
    return y < call->sizes[M] && x < call->sizes[N] ? y * call->sizes[N] + x : NOT_STORED;
}

static size_t channel_of(const Call *call, size_t column) { return column / (call->down.taps * call->across.taps); }

static Value unfolded(const Item *item, size_t window, size_t column) {
    size_t pixel = pixel_under(item->call, window, column);
    return pixel == NOT_STORED ? 0 : input(item, A, pixel, channel_of(item->call, column));
}

static void im2col(const Item *item) { FOR_EACH_OUTPUT(item, B) *out = unfolded(item, i, j); }

static void col2im(const Item *item) {
    FOR_EACH_OUTPUT(item, B) {
        size_t pixel = pixel_under(item->call, i, j);
        if (pixel != NOT_STORED) *output(item, A, pixel, channel_of(item->call, j)) += *out;
    }
}

static void convgemm(const Item *item) {
    size_t depth = rows_of(item->call, B);
    FOR_EACH_OUTPUT(item, C) {
        *out = 0;
        for (size_t p = 0; p < depth; p++) *out += unfolded(item, i, p) * input(item, B, p, j);
    }
}

// A listed batch gets scalars that differ between items, some of them zero.
Value alpha_of(const Call *call, size_t item) {
    return call->alpha * (takes(call->routine, "ALPHAS") ? 1 - (int)(item % 3) : 1);
}

Value beta_of(const Call *call, size_t item) {
    return call->beta * (takes(call->routine, "BETAS") ? 1 - (int)(item / 2 % 3) : 1);
}

bool is_rounded(const Routine *routine) {
    return is_family(routine, "nrm2") || is_family(routine, "rotg") || is_family(routine, "rotmg");
}

#define NAMED(function) {#function, function}
static const struct {
    const char *name;
    void (*compute)(const Item *);
} references[] = {
    NAMED(swap),  NAMED(copy),    NAMED(scal),  NAMED(axpby), {"axpy", axpby}, NAMED(dot),
    NAMED(asum),  NAMED(nrm2),    NAMED(iamax), NAMED(rot),   NAMED(rotm),     NAMED(rotg),
    NAMED(rotmg), NAMED(gemv),    {"symv", gemv}, NAMED(trmv), NAMED(trsv),    NAMED(ger),
    NAMED(syr),   NAMED(syr2),    NAMED(gemm),  {"gemmt", gemm}, NAMED(symm),  NAMED(syrk),
    NAMED(syr2k), NAMED(trmm),    NAMED(trsm),  NAMED(omatcopy), NAMED(kron),    NAMED(sum),
    NAMED(iamin), NAMED(imax),    NAMED(imin),  NAMED(had),   NAMED(im2col),   NAMED(col2im),
    NAMED(convgemm),
};

void compute_reference(Call *call) {
    FOR_EVERY_OPERAND(slot, call->routine) {
        Operand *operand = &call->operands[slot];
        memcpy(operand->after, operand->before, operand->length * sizeof(Value));
    }
    size_t which = 0;
    while (!computes(call->routine, references[which].name)) CHECK(++which < COUNT(references));
    for (size_t item = 0; item < call->batch; item++)
        references[which].compute(&(Item){call, item, alpha_of(call, item), beta_of(call, item)});
}
