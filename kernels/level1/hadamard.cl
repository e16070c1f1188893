// z = alpha x y + beta z, element by element, in the strips of pairwise.cl.

INLINE wide lane_by_lane(wide x, wide y) {
#if COMPLEX
    wide straight = x * y, crossed = x * SWAP_PARTS(y);
    return REPEAT(ONE) == 1 ? straight - SWAP_PARTS(straight) : crossed + SWAP_PARTS(crossed);
#else
    return x * y;
#endif
}

// `strides` are those of x, y and z.
INLINE void multiply_strip(real4 scalars, global const stored *x, global const stored *y, global stored *z,
                           long4 strides, int length, bool whole) {
    bool reads_z = !is_zero(BETA(scalars));
    for (int first = 0; first < ITEM_ROWS; first += HELD) {
        wide products[HELD], old[HELD];
        UNROLLED_FOR (int r = 0; r < HELD; r++) {
            products[r] = lane_by_lane(read_place(x, strides.x, first + r, length, whole),
                                       read_place(y, strides.y, first + r, length, whole));
            old[r] = reads_z ? read_place(z, strides.z, first + r, length, whole) : WIDE_ZERO;
        }
        UNROLLED_FOR (int r = 0; r < HELD; r++)
            write_place(z, strides.z, first + r, length, whole,
                        wide_scaled(ALPHA(scalars), products[r]) + wide_scaled(BETA(scalars), old[r]));
    }
}

KERNEL hadamard(global const stored *x_data, Vector x, global const stored *y_data, Vector y,
                global stored *z_data, Vector z, real4 scalars) {
    long first = (long)GROUP * DEPTH * STRIP;
    long4 strides = (long4)(x.stride, y.stride, z.stride, 0L);
    int length = (int)min(z.length - first, (long)DEPTH * STRIP), done = 0;
    global const stored *xs = x_data + x.offset + first * x.stride,
                        *ys = y_data + y.offset + first * y.stride;
    global stored *zs = z_data + z.offset + first * z.stride;

    if (x.stride == 1 && y.stride == 1 && z.stride == 1 && suits_wide(xs) && suits_wide(ys) && suits_wide(zs))
        ROLLED_FOR (; done + STRIP <= length; done += STRIP)
            multiply_strip(scalars, xs + done, ys + done, zs + done, strides, STRIP, true);
    ROLLED_FOR (; done < length; done += STRIP)
        multiply_strip(scalars, xs + done * x.stride, ys + done * y.stride, zs + done * z.stride, strides,
                       min(length - done, STRIP), false);
}
