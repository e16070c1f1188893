// Divide and conquer on a real tridiagonal matrix or, if SINGULAR, a bidiagonal one: what its kernels share.
//
// The matrix is padded to a power of two of equal leaves, so that the blocks of a whole batch are evenly spaced. These
// files speak of eigenvalues and eigenvectors. For a bidiagonal matrix those are its singular values and right vectors.

// The diagonal of the padding, which nothing joins to the matrix. Its eigenvalues come last.
#define PADDING ((real)(SINGULAR ? 0x1p28f : 0x1p40f))

// An eigenvalue of a block, with the two ends of its eigenvector. Those of a block are in ascending order.
typedef struct {
    real eigenvalue, first, last;
} Pair;

// The element that joins this row to the next.
INLINE real link_after(Dense beside, long row) {
    bool exists = (ulong)row < (uint)beside.rows;
    return exists ? get(beside, row * exists, 0) : 0;
}

INLINE real diagonal_at(Dense diagonal, long row) {
    return row < diagonal.rows ? get(diagonal, min(row, diagonal.rows - 1L), 0) : PADDING;
}

// What joins two blocks is rho z z^T, where z is the last row of the first one's eigenvectors and the first row of the
// second one's, each times a factor. Poles may be moved to multiples of the `quantum`, and no root lies as far as a
// quarter of `beyond` past the last.
typedef struct {
    real2 factors;
    real rho, quantum, beyond;
} Link;

// What an eigenpair of a block adds to the secular equation. A z that is negligible has become zero.
typedef struct {
    real pole, z;
} Term;

// A power of two, which is about a rounding of a number of this size.
INLINE real quantum_for(real size) {
#if DOUBLE
    return EPSILON * as_double(as_ulong(size) >> 52 << 52);
#else
    return EPSILON * as_float(as_uint(size) >> 23 << 23);
#endif
}

INLINE real rounded(real x, real quantum) { return rint(x * (1 / quantum)) * quantum; }
