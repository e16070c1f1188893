// im2col, for CPUs. A work-item takes one row of taps of one channel of one image.

// Window w gets from[w * stride] if it is among those `inside`, and otherwise zero.
INLINE void unfold_row(global stored *to, long windows, global const stored *from, long stride,
                       Range inside) {
    // One loop for all strides, because PoCL 7.1 miscompiles the loop around a choice of two.
    ROLLED_FOR (long w = 0; w < windows; w += stride > 1 ? 1 : LANES) {
        if (stride > 1) store(to + w, inside.from <= w && w < inside.to ? load(from + w * stride) : ZERO);
        else
            write_wide(to + w, 1, 0, window(range(0, windows), w, LANES),
                       read_wide(from + w, 1, 0, window(inside, w, LANES)));
    }
}

KERNEL unfold(global const stored *image_data, Planes image, global stored *columns_data, Planes columns,
              WINDOWS_PARAMETERS, long strips) {
    Windows all = THESE_WINDOWS;
    uint i = GROUP % (uint)all.down.taps, plane = GROUP / (uint)all.down.taps;
    uint channel = plane % (uint)all.channels, own_image = plane / (uint)all.channels;
    global const stored *from = image_data + plane_start(image, own_image, channel);

    for (long j = 0; j < all.across.taps; j++) {
        long x = tap_place(all.across, 0, j), tap = (channel * all.down.taps + i) * all.across.taps + j;
        Range inside =
            range(-in_strides(all.across, x).strides, -in_strides(all.across, x - all.across.size).strides);
        global stored *to = columns_data + plane_start(columns, own_image, tap);
        for (long row = 0; row < all.down.windows; row++, to += all.across.windows) {
            long y = tap_place(all.down, row, i);
            bool exists = is_inside(all.down, y);
            unfold_row(to, all.across.windows, from + (exists ? y * all.across.size + x : 0),
                       all.across.stride, exists ? inside : range(0, 0));
        }
    }
}
