// A rotation whose matrix is in device memory. A third buffer, even a null one, would slow every launch of `map`.

enum { IDENTITY_FLAG = -2 };

// The matrix (h11, h12, h21, h22) of a modified rotation. Its flag implies some of the entries.
INLINE real4 modified_rotation(global const real *parameters) {
    real flag = parameters[0];
    if (flag < 0) return (real4)(parameters[1], parameters[3], parameters[2], parameters[4]);
    if (flag == 0) return (real4)((real)1, parameters[3], parameters[2], (real)1);
    return (real4)(parameters[1], (real)1, (real)-1, parameters[4]);
}

KERNEL rotm(global stored *x_data, global stored *y_data, Pairs pairs, global const real *parameters,
            long parameters_offset) {
    if (parameters[parameters_offset] == IDENTITY_FLAG) return;
    // As a constant, it spares the compiler the other operations.
    pairs.operation = ROTATE;
    map_pairs(x_data, y_data, pairs, modified_rotation(parameters + parameters_offset), GROUP);
}
