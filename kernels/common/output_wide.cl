// Puts several neighbouring elements of a vector at once, as a CPU does best.

// Takes the first `count` lanes, which may be more than there are.
INLINE void put_wide_in_vector(Output out, global value *partials, long split, long index, int count,
                               wide sums) {
    if (partials) {
        Lanes lanes = {sums};
        global value *place = partials + split * out.matrix.columns + index;
        ROLLED_FOR (int l = 0; l < min(count, LANES); l++) place[l] = lanes.lane[l];
        return;
    }
    global stored *place = out.data + out.matrix.offset + index * out.matrix.step;
    int2 present = (int2)(0, count);
    wide result = wide_scaled(out.alpha, sums);
    if (!is_zero(out.beta)) result += wide_scaled(out.beta, read_wide(place, out.matrix.step, 0, present));
    write_wide(place, out.matrix.step, 0, present, result);
}
