// Follows one sum of the product from end to end. The error of FMAs goes with the sum on its way, and that of residues
// with the norms of its lines: where the sum stays small, residues need more moduli to keep up.

// A work-item's stretch of the sum.
typedef struct {
    float2 sum, squares;
} Leg;

INLINE int leg_length(Matrix lines) { return (int)(view_columns(lines) + ITEMS - 1) / ITEMS; }

INLINE Line sampled_line(Matrix m, uint seed) {
    seed *= 0x9e3779b1;
    seed = (seed ^ seed >> 15) * 0x85ebca6b;
    return line_of(m, mul_hi((seed ^ seed >> 13) * 0xc2b2ae35, (uint)view_rows(m)));
}

INLINE int largest_in_leg(global const stored *data, Matrix m, uint seed) {
    Line line = sampled_line(m, seed);
    int largest = 0;
    FOURFOLD_FOR(int i = 0; i < leg_length(m); i++) {
        value v = element_of(data, &line, ITEM * leg_length(m) + i);
        largest = max(largest, max(rank_of(part_of(v, 0)), rank_of(part_of(v, 1))));
    }
    return largest;
}

INLINE float2 floats_under(int largest, value v) {
    float parts[2] = {0, 0};
    UNROLLED_FOR (int part = 0; part < PARTS; part++) {
        float magnitude = magnitude_under(exponent_of(largest), rank_of(part_of(v, part)));
        parts[part] = signbit(part_of(v, part)) ? -magnitude : magnitude;
    }
    return (float2)(parts[0], parts[1]);
}

INLINE float add_square(float sum, float2 v) { return fma(v.x, v.x, fma(v.y, v.y, sum)); }

// The seed of B's line follows that of A's.
INLINE Leg own_leg(global const stored *a_data, Matrix a, global const stored *b_data, Matrix b, uint seed,
                   int2 largest) {
    Line row = sampled_line(a, seed), column = sampled_line(b, seed + 1);
    Leg leg = {(float2)(0), (float2)(0)};
    FOURFOLD_FOR(int i = 0; i < leg_length(a); i++) {
        int k = ITEM * leg_length(a) + i;
        float2 x = floats_under(largest.x, element_of(a_data, &row, k)),
               y = floats_under(largest.y, element_of(b_data, &column, k));
        leg.sum = fma((float2)(-x.y, x.y), y.yx, fma(x.xx, y, leg.sum));
        leg.squares = (float2)(add_square(leg.squares.x, x), add_square(leg.squares.y, y));
    }
    return leg;
}

INLINE float2 outcome_of(local const Leg *legs, Matrix lines) {
    int length = leg_length(lines), count = (int)(view_columns(lines) + length - 1) / length;
    float2 sum = 0, squares = 0;
    float on_the_way = 0;
    FOURFOLD_FOR(int i = 0; i < count; i++) {
        on_the_way = add_square(on_the_way, sum);
        sum += legs[i].sum, squares += legs[i].squares;
    }
    return (float2)(length * on_the_way, squares.x * squares.y);
}
