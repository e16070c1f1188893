// Constructs a Givens rotation, plain or modified, in one work-item.

// The power of two that brings the larger of two numbers near 1, where nothing over- or underflows.
INLINE int scale_of(real2 pair) {
    real larger = fmax(fabs(pair.x), fabs(pair.y));
    return larger == 0 || !isfinite(larger) ? 0 : -ilogb(larger);
}

// Oclgrind gets ldexp of a vector and a scalar wrong.
INLINE real2 shifted(real2 pair, int scale) { return ldexp(pair, (int2)scale); }

INLINE real size_of(real2 pair) { return hypot(pair.x, pair.y); }

#if COMPLEX
INLINE void plain(global value *a, global value *b, global real *c, global value *s) {
    value x = *a, y = *b;
    if (is_zero(x)) {
        *c = 0;
        *s = ONE;
        *a = y;
        return;
    }
    int scale = scale_of(fmax(fabs(x), fabs(y)));
    value direction = shifted(x, scale_of(x)), phase = direction / size_of(direction);
    real x_size = size_of(shifted(x, scale)), norm = hypot(x_size, size_of(shifted(y, scale)));
    *c = x_size / norm;
    *s = add_product(ZERO, phase, conjugate_if(true, shifted(y, scale)) / norm);
    *a = is_zero(y) ? x : shifted(phase * norm, -scale);
}
#else
INLINE void plain(global real *a, global real *b, global real *c, global real *s) {
    real x = *a, y = *b;
    bool x_leads = fabs(x) > fabs(y);
    int scale = scale_of((real2)(x, y));
    real r = copysign(size_of(shifted((real2)(x, y), scale)), x_leads ? x : y);
    real cosine = y == 0 ? 1 : ldexp(x, scale) / r, sine = y == 0 ? 0 : ldexp(y, scale) / r;
    *a = y == 0 ? x : ldexp(r, -scale);
    *b = x_leads || y == 0 ? sine : cosine == 0 ? 1 : 1 / cosine;
    *c = cosine;
    *s = sine;
}

// Flags, named for the entries of H that are written. The others are implied.
enum { NONE = -2, ALL = -1, OFF_DIAGONAL = 0, DIAGONAL = 1 };

#define GAMMA ((real)4096)

// Brings a weight near 1 by powers of GAMMA^2, and returns the factor that makes up for it in H.
INLINE real rescale(real *weight) {
    real factor = 1;
    if (*weight == 0 || !isfinite(*weight)) return factor;
    for (; fabs(*weight) <= 1 / (GAMMA * GAMMA); factor /= GAMMA) *weight *= GAMMA * GAMMA;
    for (; fabs(*weight) >= GAMMA * GAMMA; factor *= GAMMA) *weight /= GAMMA * GAMMA;
    return factor;
}

INLINE void modified(global real *d1_place, global real *d2_place, global real *x1_place, real y1,
                     global real *parameters) {
    real d1 = *d1_place, d2 = *d2_place, x1 = *x1_place;
    real p1 = d1 * x1, p2 = d2 * y1, q1 = p1 * x1, q2 = p2 * y1;
    if (d1 >= 0 && p2 == 0) {
        parameters[0] = NONE;
        return;
    }

    int flag = fabs(q1) > fabs(q2) ? OFF_DIAGONAL : DIAGONAL;
    real2 top = flag == DIAGONAL ? (real2)(p1 / p2, (real)1) : (real2)((real)1, p2 / p1);
    real2 bottom = flag == DIAGONAL ? (real2)((real)-1, x1 / y1) : (real2)(-y1 / x1, (real)1);
    real determinant = top.x * bottom.y - top.y * bottom.x;
    real2 weights = (flag == DIAGONAL ? (real2)(d2, d1) : (real2)(d1, d2)) / determinant;
    x1 = (flag == DIAGONAL ? y1 : x1) * determinant;
    if (d1 < 0 || (flag == DIAGONAL ? q2 < 0 : determinant <= 0)) {
        flag = ALL;
        top = bottom = weights = (real2)((real)0);
        x1 = 0;
    }

    d1 = weights.x;
    d2 = weights.y;
    real top_factor = rescale(&d1), bottom_factor = rescale(&d2);
    if (top_factor != 1 || bottom_factor != 1) flag = ALL;
    *d1_place = d1;
    *d2_place = d2;
    *x1_place = x1 * top_factor;
    parameters[0] = flag;
    if (flag != OFF_DIAGONAL) {
        parameters[1] = top.x * top_factor;
        parameters[4] = bottom.y * bottom_factor;
    }
    if (flag != DIAGONAL) {
        parameters[2] = bottom.x * bottom_factor;
        parameters[3] = top.y * top_factor;
    }
}
#endif

// The operands are (a, b, c, s), or (d1, d2, x1, y1) when there are parameters to write.
KERNEL givens(global value *first, long first_offset, global value *second, long second_offset,
              global real *third, long third_offset, global value *fourth, long fourth_offset,
              global real *parameters, long parameters_offset) {
    first += first_offset;
    second += second_offset;
    third += third_offset;
    fourth += fourth_offset;
#if !COMPLEX
    if (parameters) {
        modified(first, second, third, *fourth, parameters + parameters_offset);
        return;
    }
#endif
    plain(first, second, third, fourth);
}
