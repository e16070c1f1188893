// Makes the target NaN wherever the source, a solver's `info`, tells of a failure.
kernel void spoil(WALK) {
    if (get_global_id(0) >= count) return;
    const Place at = own_place(from, to, axes, rank);
    if (LOAD(at.from) == 0) return;
    for (int part = 0; part <= TARGET_IS_COMPLEX; part++) STORE(at.to + part, NAN);
}
