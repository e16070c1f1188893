// The powers of two by which gels scales A and B. A work-item takes one problem.

// A column of integers, as `ops/solvers/qr/least_squares.rs` names them.
enum { A_EXPONENT, B_EXPONENT, A_SHIFT, B_SHIFT, SOLUTION_DIVISOR, RESIDUAL_DIVISOR };

// As in LAPACK, a matrix is moved only until it is a whole precision from the ends of the range. Scaling it any further
// could lose its small columns.
INLINE int shift_for(int exponent) {
    const int limit = EXPONENT_BIAS - 1 - FRACTION_BITS;
    return exponent == ALL_ZERO || exponent == NOT_FINITE ? 0 : exponent - clamp(exponent, -limit, limit);
}

// An A of zeros has the solution zero, which is what the divisor NOT_FINITE leaves.
KERNEL find_shifts(STACK(int, numbers)) {
    global int *own = START_OF(numbers, GROUP);
    bool is_all_zero = own[A_EXPONENT] == ALL_ZERO;
    own[A_SHIFT] = shift_for(own[A_EXPONENT]);
    own[B_SHIFT] = shift_for(own[B_EXPONENT]);
    own[SOLUTION_DIVISOR] = is_all_zero ? NOT_FINITE : own[A_SHIFT];
    own[RESIDUAL_DIVISOR] = is_all_zero ? NOT_FINITE : 0;
}

// Nor does LAPACK count it as a failure.
KERNEL excuse_zeros(STACK(int, numbers), STACK(int, info)) {
    if (START_OF(numbers, GROUP)[A_EXPONENT] == ALL_ZERO) *START_OF(info, GROUP) = 0;
}
