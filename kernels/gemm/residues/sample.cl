// Follows one sum of the product from end to end. The error of FMAs goes with the sum on its way, and that of residues
// with the norms of its lines: where the sum stays small, residues need more moduli to keep up.

// A work-item's stretch of the sum.
typedef struct {
    float2 sum, squares;
} Leg;

// Terms that a work-item waits for together. A leg is a whole number of such paces.
#define PACE 4
INLINE int leg_length(Matrix lines) {
    return ((int)view_columns(lines) + PACE * ITEMS - 1) / (PACE * ITEMS) * PACE;
}

INLINE void read_pace(value *pace, global const stored *data, const Line *line, int first) {
    UNROLLED_FOR (int i = 0; i < PACE; i++) pace[i] = element_of(data, line, first + i);
}

INLINE Line sampled_line(Matrix m, uint seed) {
    seed *= 0x9e3779b1;
    seed = (seed ^ seed >> 15) * 0x85ebca6b;
    return line_of(m, mul_hi((seed ^ seed >> 13) * 0xc2b2ae35, (uint)view_rows(m)));
}

INLINE int largest_in_leg(global const stored *data, Matrix m, uint seed) {
    Line line = sampled_line(m, seed);
    int largest = 0;
    ROLLED_FOR (int k = ITEM * leg_length(m); k < (ITEM + 1) * leg_length(m); k += PACE) {
        value pace[PACE];
        read_pace(pace, data, &line, k);
        UNROLLED_FOR (int i = 0; i < PACE * PARTS; i++)
            largest = max(largest, rank_of(part_of(pace[i / PARTS], i % PARTS)));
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
    ROLLED_FOR (int k = ITEM * leg_length(a); k < (ITEM + 1) * leg_length(a); k += PACE) {
        value from_a[PACE], from_b[PACE];
        read_pace(from_a, a_data, &row, k), read_pace(from_b, b_data, &column, k);
        UNROLLED_FOR (int i = 0; i < PACE; i++) {
            float2 x = floats_under(largest.x, from_a[i]), y = floats_under(largest.y, from_b[i]);
            leg.sum = fma((float2)(-x.y, x.y), y.yx, fma(x.xx, y, leg.sum));
            leg.squares = (float2)(add_square(leg.squares.x, x), add_square(leg.squares.y, y));
        }
    }
    return leg;
}

INLINE float2 outcome_of(local const Leg *legs, Matrix lines) {
    int length = leg_length(lines), count = (int)(view_columns(lines) + length - 1) / length;
    float2 sum = 0, squares = 0;
    float on_the_way = 0;
    for (int i = 0; i < count; i++) {
        on_the_way = add_square(on_the_way, sum);
        sum += legs[i].sum, squares += legs[i].squares;
    }
    return (float2)(length * on_the_way, squares.x * squares.y);
}
