// The choice of a pivot: the first element with the largest |re| + |im|. A NaN counts as infinite, so that it spreads.

typedef struct {
    real magnitude;
    int row;
} Candidate;

INLINE Candidate no_candidate(void) {
    Candidate none = {-1, INT_MAX};
    return none;
}

INLINE Candidate candidate(value v, int row) {
#if COMPLEX
    real magnitude = fabs(v.x) + fabs(v.y);
#else
    real magnitude = fabs(v);
#endif
    Candidate made = {isnan(magnitude) ? INFINITY : magnitude, row};
    return made;
}

INLINE Candidate better(Candidate one, Candidate other) {
    bool is_other =
        other.magnitude > one.magnitude || (other.magnitude == one.magnitude && other.row < one.row);
    Candidate chosen = {is_other ? other.magnitude : one.magnitude, is_other ? other.row : one.row};
    return chosen;
}

INLINE Candidate best_of(local const Candidate *candidates, int count) {
    Candidate best = no_candidate();
    for (int i = 0; i < count; i++) best = better(best, candidates[i]);
    return best;
}

// Under a pivot of zero there are only zeros, which stay.
INLINE Divisor pivot_divisor(value pivot) { return divisor(is_zero(pivot) ? ONE : pivot); }
