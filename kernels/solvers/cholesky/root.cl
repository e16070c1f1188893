// What both forms of Cholesky's method do on the diagonal.

// After a failure all that follows is NaN, which nobody takes for a result.
INLINE real root_of(real rest, int column, int *failure) {
    if (rest > 0) return sqrt(rest);
    if (*failure == 0) *failure = column + 1;
    return NAN;
}
