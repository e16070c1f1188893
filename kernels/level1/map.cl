// swap, scal, copy, axpy, axpby and rot.

KERNEL map(global stored *x_data, global stored *y_data, Pairs pairs, real4 scalars) {
    map_pairs(x_data, y_data, pairs, scalars, GROUP);
}
