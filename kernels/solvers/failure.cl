// Keeps the first failure of a factorisation in `info`.

// `step` counts from 1 in a piece that starts at row `origin`, and is 0 if nothing failed. The first piece clears.
INLINE void note_failure(global int *info, long origin, int step) {
    if (origin == 0) *info = step;
    else if (step != 0 && *info == 0) *info = (int)origin + step;
}
