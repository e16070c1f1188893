// Copies between any two layouts and types. A place whose mark is negative is outside the triangle to copy.
kernel void relayout(WALK, int conjugate) {
    if (get_global_id(0) >= count) return;
    const Place at = own_place(from, to, axes, rank);
    if (at.mark < 0) return;
#if TARGET_IS_BOOL
    STORE(at.to, LOAD(at.from) != 0 || LOAD(at.from + SOURCE_IS_COMPLEX) != 0);
#else
    STORE(at.to, LOAD(at.from));
#endif
#if TARGET_IS_COMPLEX && SOURCE_IS_COMPLEX
    STORE(at.to + 1, conjugate ? -LOAD(at.from + 1) : LOAD(at.from + 1));
#elif TARGET_IS_COMPLEX
    STORE(at.to + 1, 0);
#endif
}
