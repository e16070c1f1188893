// The reflector for a column of a scaled matrix, from its head and the sum of the squares below that.

// The rest of v is `factor` times the column. If that is negligible, it counts as zeros.
INLINE Reflector reflector_below(value head, real squares) {
    bool counts = squares >= NEGLIGIBLE * NEGLIGIBLE;
    Reflector h = reflector(head, length_from(counts ? squares : 0, counts ? 0 : exponent_for(0)));
    h.factor = counts ? h.factor * two_to_the(-h.exponent) : ZERO;
    return h;
}
