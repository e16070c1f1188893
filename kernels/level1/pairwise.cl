// Treats each pair of elements of two vectors by itself. A group takes DEPTH strips.

// In the order of `ops::map::Operation`.
enum { SCALE_Y, COPY, SCALED_COPY, AXPBY, SWAP, ROTATE, OPERATIONS };

// One parameter, not several, because each adds to the time of a launch.
typedef struct {
    long operation, length, x_offset, x_stride, y_offset, y_stride;
} Pairs;

// `scalars` holds alpha and beta, or the matrix of a rotation.
INLINE void apply(int operation, real4 scalars, wide *x, wide *y) {
    wide old_x = *x, old_y = *y;
    if (operation == AXPBY) {
        *y = wide_add_product(wide_scaled(BETA(scalars), old_y), ALPHA(scalars), old_x);
    } else if (operation == SCALE_Y) {
        *y = wide_scaled(BETA(scalars), old_y);
    } else if (operation == SCALED_COPY) {
        *y = wide_scaled(ALPHA(scalars), old_x);
    } else if (operation == ROTATE) {
        *x = scalars.x * old_x + scalars.y * old_y;
        *y = scalars.z * old_x + scalars.w * old_y;
    } else {
        *x = old_y;
        *y = old_x;
    }
}

// Where wide accesses will not do, a work-item's lanes are a group apart, so that neighbours still
// touch neighbouring elements.
#define LANE_START(r) ((r)*GROUP_ROWS * LANES + ITEM)
#define LANES_PRESENT(r, length) (int2)(0, ((length)-LANE_START(r) + GROUP_ROWS - 1) / GROUP_ROWS)

// `whole` is a constant, and promises that the strip is complete, contiguous and aligned.
INLINE wide read_place(global const stored *start, long stride, int r, int length, bool whole) {
    return whole ? load_wide(start + STRIP_PLACE(r))
                 : gather(start + LANE_START(r) * stride, GROUP_ROWS * stride, 0, LANES_PRESENT(r, length));
}

INLINE void write_place(global stored *start, long stride, int r, int length, bool whole, wide v) {
    if (whole) store_wide(start + STRIP_PLACE(r), v);
    else scatter(start + LANE_START(r) * stride, GROUP_ROWS * stride, 0, LANES_PRESENT(r, length), v);
}

// A GPU issues every load of a strip before the first store. A CPU would keep them on its stack.
#define HELD (CPU_STYLE ? 1 : ITEM_ROWS)

// Nothing is fetched ahead: EPYCs stream up to a quarter faster when left to themselves.
INLINE void map_strip(int operation, real4 scalars, global stored *x, long x_stride, global stored *y,
                      long y_stride, int length, bool whole) {
    bool reads_x = operation != SCALE_Y, reads_y = operation != COPY && operation != SCALED_COPY;
    for (int first = 0; first < ITEM_ROWS; first += HELD) {
        wide xs[HELD], ys[HELD];
        UNROLLED_FOR (int r = 0; r < HELD; r++) {
            xs[r] = reads_x ? read_place(x, x_stride, first + r, length, whole) : WIDE_ZERO;
            ys[r] = reads_y ? read_place(y, y_stride, first + r, length, whole) : WIDE_ZERO;
        }
        UNROLLED_FOR (int r = 0; r < HELD; r++) {
            apply(operation, scalars, xs + r, ys + r);
            write_place(y, y_stride, first + r, length, whole, ys[r]);
            if (operation >= SWAP) write_place(x, x_stride, first + r, length, whole, xs[r]);
        }
    }
}

INLINE void map_pairs(global stored *x_data, global stored *y_data, Pairs pairs, real4 scalars, uint group) {
    int operation = (int)pairs.operation;
    long first = (long)group * DEPTH * STRIP, x_stride = pairs.x_stride, y_stride = pairs.y_stride;
    int length = (int)min(pairs.length - first, (long)DEPTH * STRIP), done = 0;
    global stored *xs = x_data + pairs.x_offset + first * x_stride,
                  *ys = y_data + pairs.y_offset + first * y_stride;

    if (x_stride == 1 && y_stride == 1 && suits_wide(xs) && suits_wide(ys)) {
        // On a CPU each operation gets a loop of its own, with no choices inside.
        UNROLLED_FOR (int copy = 0; copy < (CPU_STYLE ? OPERATIONS : 1); copy++) {
            int known = CPU_STYLE ? copy : operation;
            ROLLED_FOR (int s = 0; s < DEPTH && known == operation && done + STRIP <= length; s++) {
                map_strip(known, scalars, xs + done, 1, ys + done, 1, STRIP, true);
                done += STRIP;
            }
        }
    }
    ROLLED_FOR (int s = 0; s < DEPTH && done < length; s++, done += STRIP)
        map_strip(operation, scalars, xs + done * x_stride, x_stride, ys + done * y_stride, y_stride,
                  min(length - done, STRIP), false);
}
