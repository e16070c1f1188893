// Where sums end up: in `alpha * sum + beta * output`, or, when the summed dimension is split among
// groups, in partial sums that are then added in a fixed order.

// An element of the output in its buffer. FLOAT_OUTPUT has a product of halves give floats.
#ifdef FLOAT_OUTPUT
#define HALF_OUTPUT 0
#define stored_output float
#define load_output(from) (*(from))
#define store_output(to, v) (*(to) = (v))
#else
#define HALF_OUTPUT HALF
#define stored_output stored
#define load_output load
#define store_output store
#endif

typedef struct {
    SPARE_FIELD;
    global stored_output *data;
    Matrix matrix;
    value alpha, beta;
} Output;

INLINE Output output(global stored_output *data, Matrix matrix, real4 scalars) {
    Output out;
    out.data = data;
    out.matrix = matrix;
    out.alpha = ALPHA(scalars);
    out.beta = BETA(scalars);
    return out;
}

// A stand-in's launches follow those of a guarded engine, and must do nothing if that has formed the product. The word
// at byte `gate` of the workspace says so. A gate of 0 is none.
INLINE bool is_called_off(global const void *workspace, long gate) {
    return gate && ((global const int *)workspace)[gate >> 2];
}

// What rounding takes from the sum of two values, or of two vectors. It is exact unless the sum overflows.
#define LOST_IN_ADDING(left, right) \
    (((left) - ((left) + (right) - ((left) + (right) - (left)))) + ((right) - ((left) + (right) - (left))))

INLINE global stored_output *element_in(Output out, long row, long column) {
    return out.data + out.matrix.offset + row + column * out.matrix.step;
}

INLINE void put_result(Output out, long row, long column, value result) {
    bool is_real = has(out.matrix, HERMITIAN) && row - column + out.matrix.shift == 0;
    store_output(element_in(out, row, column), is_real ? real_part(result) : result);
}

// The element must exist. When beta is zero, what it held is not read.
INLINE void put(Output out, long row, long column, value sum) {
    value result = scaled(out.alpha, sum);
    if (!is_zero(out.beta)) result += scaled(out.beta, load_output(element_in(out, row, column)));
    put_result(out, row, column, result);
}

// A vector is a matrix of one row.
INLINE void put_in_vector(Output out, global value *partials, long split, long index, value sum) {
    if (partials) partials[split * out.matrix.columns + index] = sum;
    else put(out, 0, index, sum);
}
