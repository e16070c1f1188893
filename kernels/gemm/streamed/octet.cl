// An octet is one step of eight lines, which a warp splits together. Four neighbouring work-items share a line, and each
// takes every fourth element. Both operands pair up their reals in the same way, so the order is of no account.

#define RUN 8

// A work-item's reals of an octet.
typedef union {
    float2 pairs[RUN / 2];
    value elements[RUN / PARTS];
    float8 whole;
} Run;

// The three parts of each of them.
typedef struct {
    uint4 parts[3];
} Thirds;

// `along_depth` is a constant.
INLINE Run read_run(local const uchar *step, bool along_depth, int lines, int first_line) {
    Run run;
    bool has_matrices = !COMPLEX && along_depth;
    step += has_matrices ? place_of(true, lines, first_line + LANE % 8, LANE / 8 * 4)
                         : place_of(along_depth, lines, first_line + LANE / 4, LANE % 4);
    int gap = place_of(along_depth, lines, 0, 4);
    UNROLLED_FOR (int p = 0; p < RUN / 2; p++) {
        if (COMPLEX) {
            run.pairs[p] = *(local const float2 *)(step + p * gap);
        } else if (!has_matrices) {
            run.pairs[p] = (float2)(*(local const float *)(step + 2 * p * gap),
                                    *(local const float *)(step + (2 * p + 1) * gap));
        } else if (p % 2 == 0) {
            float4 reals = as_float4(load_matrices(step + 2 * p * gap, false));
            run.pairs[p] = reals.lo, run.pairs[p + 1] = reals.hi;
        }
    }
    return run;
}

// All of a warp's octets of one step. Its slot is free afterwards.
INLINE void read_runs(Run *runs, const Stream *stream, int lines, int step) {
    local const uchar *slot = slot_of(stream, lines, step);
    if (stream->operand.along_depth) {
        UNROLLED_FOR (int i = 0; i < lines / 8; i++) runs[i] = read_run(slot, true, lines, 8 * i);
    } else {
        UNROLLED_FOR (int i = 0; i < lines / 8; i++) runs[i] = read_run(slot, false, lines, 8 * i);
    }
    warp_sync();
}

// They are near enough to the first parts for a check, and unlike those need not be kept for the split.
INLINE uint4 leading_bits_of(Run run) {
    return (uint4)(truncated_pair(run.pairs[0]), truncated_pair(run.pairs[1]), truncated_pair(run.pairs[2]),
                   truncated_pair(run.pairs[3]));
}

// Each part is the nearest to what is left. The low half of `lost_bits` gathers what no part holds, as of subnormals.
INLINE Thirds split_run(Run run, uint *lost_bits) {
    uint parts[3][RUN / 2];
    UNROLLED_FOR (int p = 0; p < RUN / 2; p++) {
        float2 x = run.pairs[p];
        UNROLLED_FOR (int i = 0; i < 2; i++) {
            parts[i][p] = nearest_pair(x);
            x -= floats_of(parts[i][p]);
        }
        parts[2][p] = truncated_pair(x);
        *lost_bits |= as_uint(x.x) | as_uint(x.y);
    }
    Thirds thirds;
    UNROLLED_FOR (int i = 0; i < 3; i++)
        thirds.parts[i] = (uint4)(parts[i][0], parts[i][1], parts[i][2], parts[i][3]);
    return thirds;
}
