// col2im, for CPUs. A work-item takes one row of one channel, and gathers what every tap has for it. Pixels
// that are a stride apart lie under the same taps of neighbouring windows, and so make up a vector.

// `down` and `leftmost` are the first pixel's distances from the first tap.
INLINE wide gathered(wide sum, global const stored *from, long plane_stride, Windows all, Distance down,
                     Distance leftmost) {
    for (long i = 0; i < all.down.taps; i++, down = from_next_tap(all.down, down)) {
        if (!is_under_tap(all.down, down)) continue;
        global const stored *row =
            from + i * all.across.taps * plane_stride + down.strides * all.across.windows;
        Distance across = leftmost;
        for (long j = 0; j < all.across.taps; j++, across = from_next_tap(all.across, across)) {
            if (across.rest != 0) continue;
            int2 present = window(range(0, all.across.windows), across.strides, LANES);
            sum += read_wide(row + j * plane_stride + across.strides, 1, 0, present);
        }
    }
    return sum;
}

KERNEL fold(global const stored *columns_data, Planes columns, global stored *image_data, Planes image,
            WINDOWS_PARAMETERS, long strips) {
    Windows all = THESE_WINDOWS;
    long y = GROUP % (uint)all.down.size, channel = GROUP / (uint)all.down.size, stride = all.across.stride;
    global const stored *from =
        columns_data + plane_start(columns, 0, channel * all.down.taps * all.across.taps);
    global stored *row = image_data + plane_start(image, 0, channel) + y * all.across.size;
    Distance down = in_strides(all.down, y - all.down.origin);

    for (long x = 0; x < min(stride, all.across.size); x++) {
        Distance leftmost = in_strides(all.across, x - all.across.origin);
        long count = (all.across.size - x - 1) / stride + 1;
        for (long done = 0; done < count; done += LANES, leftmost.strides += LANES) {
            global stored *to = row + x + done * stride;
            int2 present = window(range(0, count), done, LANES);
            wide old = read_wide(to, stride, 0, present);
            write_wide(to, stride, 0, present,
                       gathered(old, from, columns.plane_stride, all, down, leftmost));
        }
    }
}
