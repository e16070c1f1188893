// im2col, for GPUs. A work-item takes one window through ITEM_COLUMNS channels. Neighbours take neighbouring
// windows, from one image into the next, so that small images too fill a group.

KERNEL unfold(global const stored *image_data, Planes image, global stored *columns_data, Planes columns,
              WINDOWS_PARAMETERS, long strips) {
    Windows all = THESE_WINDOWS;
    long index = (long)(GROUP % (uint)strips) * GROUP_SIZE + ITEM;
    long channel = (long)(GROUP / (uint)strips) * ITEM_COLUMNS, taps = all.down.taps * all.across.taps;
    if (index >= all.images * all.down.windows * all.across.windows) return;
    int channels = (int)min(all.channels - channel, (long)ITEM_COLUMNS);
    Window own = window_at(all, index);
    global const stored *from = image_data + plane_start(image, own.image, channel);
    global stored *to = columns_data + plane_start(columns, own.image, channel * taps) + own.in_plane;

    for (long i = 0; i < all.down.taps; i++) {
        for (long j = 0; j < all.across.taps; j++, to += columns.plane_stride) {
            long y = tap_place(all.down, own.row, i), x = tap_place(all.across, own.column, j);
            bool exists = is_inside(all.down, y) && is_inside(all.across, x);
            global const stored *place = from + (exists ? y * all.across.size + x : 0);
            // Every load is issued before the first store.
            value held[ITEM_COLUMNS];
            UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
                held[c] = exists && c < channels ? load(place + c * image.plane_stride) : ZERO;
            UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
                if (c < channels) store(to + c * taps * columns.plane_stride, held[c]);
        }
    }
}
