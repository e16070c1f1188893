// What an operand's structure means for its lines.

// Line i meets the diagonal at term `diagonal + i`, and has zeros
// for all but so many terms before and after that.
typedef struct {
    long diagonal, before, after;
    bool implies_zeros;
} Reach;

INLINE Reach reach_of(Matrix m) {
    Reach reach = {diagonal_of(m, 0), has(m, TRANSPOSED) ? m.above : m.below,
                   has(m, TRANSPOSED) ? m.below : m.above, implies_zeros(m)};
    if (has(m, MIRRORED)) reach.before = reach.after = m.below + m.above;
    return reach;
}

INLINE Range nonzero_terms(const Reach *reach, Range lines) {
    return range(reach->diagonal + lines.from - reach->before, reach->diagonal + lines.to + reach->after);
}

// Whether these lines take in any implied zeros at this depth.
INLINE bool meets_diagonal(const Reach *reach, Range lines, Range depth) {
    return reach->implies_zeros && depth.from < reach->diagonal + lines.to &&
           reach->diagonal + lines.from < depth.to;
}

// 1 if the depth starts with the whole square in which these lines meet the diagonal, and has zeros before that. -1 if
// it ends with that square, and has zeros after. Otherwise 0.
INLINE int stairs_of(const Reach *reach, Range lines, Range depth) {
    Range square = range(reach->diagonal + lines.from, reach->diagonal + lines.to);
    if (!reach->implies_zeros || square.from < depth.from || square.to > depth.to) return 0;
    return reach->before == 0 && square.from == depth.from ? 1
           : reach->after == 0 && square.to == depth.to    ? -1
                                                           : 0;
}

// Trmm overwrites an operand, and the later lines of a lower triangle read what its earlier ones write.
INLINE int in_safe_order(const Reach *reach, int turn, int count) {
    return reach->after == 0 ? count - 1 - turn : turn;
}
