// Where sums end up: in `alpha * sum + beta * output`, or, when the summed dimension is split among
// groups, in partial sums that are then added in a fixed order.

typedef struct {
    SPARE_FIELD;
    global stored *data;
    Matrix matrix;
    value alpha, beta;
} Output;

INLINE Output output(global stored *data, Matrix matrix, real4 scalars) {
    Output out;
    out.data = data;
    out.matrix = matrix;
    out.alpha = ALPHA(scalars);
    out.beta = BETA(scalars);
    return out;
}

// The element must exist. When beta is zero, what it held is not read.
INLINE void put(Output out, long row, long column, value sum) {
    global stored *place = out.data + out.matrix.offset + row + column * out.matrix.step;
    value result = scaled(out.alpha, sum);
    if (!is_zero(out.beta)) result += scaled(out.beta, load(place));
    store(place,
          has(out.matrix, HERMITIAN) && row - column + out.matrix.shift == 0 ? real_part(result) : result);
}

// A vector is a matrix of one row.
INLINE void put_in_vector(Output out, global value *partials, long split, long index, value sum) {
    if (partials) partials[split * out.matrix.columns + index] = sum;
    else put(out, 0, index, sum);
}
