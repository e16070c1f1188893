// Brings the larger part between 1 and 2, and gives the power of two that was taken out.
int normalise(TARGET *real, TARGET *imaginary) {
    const TARGET larger = fmax(fabs(*real), fabs(*imaginary));
    const int power = larger > 0 && isfinite(larger) ? ilogb(larger) : 0;
    *real = ldexp(*real, -power);
    *imaginary = ldexp(*imaginary, -power);
    return power;
}

// Multiplies up the diagonal, `step` apart, of LU factors of order n. The mark is the index of the first pivot.
// With `logarithms`, they get those of the magnitudes, and the target gets only the signs.
kernel void determinants(WALK, long n, long step, global const int *pivots, global TARGET *logarithms) {
    if (get_global_id(0) >= count) return;
    const Place at = own_place(from, to, axes, rank);
    // The product is (real + i imaginary) 2^exponent, so that it cannot overflow on the way.
    TARGET real = 1, imaginary = 0;
    long exponent = 0;
    bool is_singular = false;
    for (long i = 0; i < n; i++) {
        TARGET x = LOAD(at.from + i * step), y = SOURCE_IS_COMPLEX ? LOAD(at.from + i * step + 1) : 0;
        is_singular |= x == 0 && y == 0;
        exponent += normalise(&x, &y);
        if (pivots[at.mark + i] != i + 1) x = -x, y = -y;
        const TARGET next = SOURCE_IS_COMPLEX ? real * x - imaginary * y : real * x;
        imaginary = SOURCE_IS_COMPLEX ? real * y + imaginary * x : 0;
        real = next;
        exponent += normalise(&real, &imaginary);
    }
    if (is_singular && !isnan(real)) real = imaginary = 0;
    if (logarithms) {
        const TARGET size = hypot(real, imaginary);
        logarithms[at.mark / n] = log(size) + exponent * log((TARGET)2);
        if (size != 0) real = SOURCE_IS_COMPLEX || isnan(real) ? real / size : sign(real), imaginary /= size;
    } else {
        const int power = clamp(exponent, -4096L, 4096L);
        real = ldexp(real, power), imaginary = ldexp(imaginary, power);
    }
    STORE(at.to, real);
    if (TARGET_IS_COMPLEX) STORE(at.to + 1, imaginary);
}
