// Divide and conquer on a real tridiagonal matrix: what its kernels share.
//
// The matrix is padded to a power of two of equal leaves, so that the blocks of a whole batch are evenly spaced.
// Cutting between two blocks takes |e| from the diagonal on both sides, and merging them adds |e| z z^T. In the
// eigenvectors of the blocks, z is the last row of the first and the first row of the second.

// The diagonal of the padding, which nothing joins to the matrix. Its eigenvalues come last.
#define PADDING ((real)0x1p40f)

// An eigenvalue of a block, with the two ends of its eigenvector. Those of a block are in ascending order.
typedef struct {
    real eigenvalue, first, last;
} Pair;

// The element that joins this row to the next.
INLINE real link_after(Dense beside, long row) {
    bool exists = (ulong)row < (uint)beside.rows;
    return exists ? get(beside, row * exists, 0) : 0;
}
