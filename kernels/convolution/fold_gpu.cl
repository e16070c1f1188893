// col2im, for GPUs. A work-item takes one pixel through ITEM_COLUMNS channels, and gathers what every
// tap has for it, so that no two add to one place.

KERNEL fold(global const stored *columns_data, Planes columns, global stored *image_data, Planes image,
            WINDOWS_PARAMETERS, long strips) {
    Windows all = THESE_WINDOWS;
    long pixel = (long)(GROUP % (uint)strips) * GROUP_SIZE + ITEM;
    long channel = (long)(GROUP / (uint)strips) * ITEM_COLUMNS, taps = all.down.taps * all.across.taps;
    if (pixel >= all.down.size * all.across.size) return;
    int channels = (int)min(all.channels - channel, (long)ITEM_COLUMNS);
    long y = pixel / all.across.size, x = pixel - y * all.across.size;
    global const stored *from = columns_data + plane_start(columns, 0, channel * taps);
    global stored *to = image_data + plane_start(image, 0, channel) + pixel;

    value sums[ITEM_COLUMNS];
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
        sums[c] = c < channels ? load(to + c * image.plane_stride) : ZERO;
    Distance down = in_strides(all.down, y - all.down.origin),
             leftmost = in_strides(all.across, x - all.across.origin);
    for (long i = 0; i < all.down.taps; i++, down = from_next_tap(all.down, down)) {
        if (!is_under_tap(all.down, down)) continue;
        global const stored *row =
            from + i * all.across.taps * columns.plane_stride + down.strides * all.across.windows;
        Distance across = leftmost;
        for (long j = 0; j < all.across.taps; j++, row += columns.plane_stride) {
            bool exists = is_under_tap(all.across, across);
            UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
                sums[c] += exists && c < channels
                               ? load(row + across.strides + c * taps * columns.plane_stride)
                               : ZERO;
            across = from_next_tap(all.across, across);
        }
    }
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
        if (c < channels) store(to + c * image.plane_stride, sums[c]);
}
