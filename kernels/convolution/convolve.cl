// A convolution straight from the images, for a call that is small or has no workspace to unfold them in.
// A work-item takes one window through ITEM_COLUMNS filters.

KERNEL convolve(global const stored *image_data, Planes image, global const stored *filter_data,
                Matrix filters, global stored *result_data, Planes result, WINDOWS_PARAMETERS, long strips) {
    Windows all = THESE_WINDOWS;
    long index = (long)(GROUP % (uint)strips) * GROUP_SIZE + ITEM,
         first = (long)(GROUP / (uint)strips) * ITEM_COLUMNS;
    if (index >= all.images * all.down.windows * all.across.windows) return;
    int count = (int)min(filters.columns - first, (long)ITEM_COLUMNS);
    Window own = window_at(all, index);
    global const stored *weights = filter_data + column_start(filters, first);

    value sums[ITEM_COLUMNS];
    UNROLLED_FOR (int f = 0; f < ITEM_COLUMNS; f++) sums[f] = ZERO;
    for (long channel = 0; channel < all.channels; channel++) {
        global const stored *plane = image_data + plane_start(image, own.image, channel);
        for (long i = 0; i < all.down.taps; i++) {
            for (long j = 0; j < all.across.taps; j++, weights++) {
                long y = tap_place(all.down, own.row, i), x = tap_place(all.across, own.column, j);
                bool exists = is_inside(all.down, y) && is_inside(all.across, x);
                value pixel = exists ? load(plane + y * all.across.size + x) : ZERO;
                UNROLLED_FOR (int f = 0; f < ITEM_COLUMNS; f++)
                    sums[f] = add_product(sums[f], pixel, load(weights + min(f, count - 1) * filters.step));
            }
        }
    }
    UNROLLED_FOR (int f = 0; f < ITEM_COLUMNS; f++)
        if (f < count) store(result_data + plane_start(result, own.image, first + f) + own.in_plane, sums[f]);
}
