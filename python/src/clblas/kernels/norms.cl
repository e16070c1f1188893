// Takes the norm of one block of a vector, as `sums` adds it up. The norm of the blocks' norms is the vector's.

// In the order of `Norm` in _reduction.py.
enum { EUCLIDEAN, SUM_OF_MAGNITUDES, LARGEST, SMALLEST };

TARGET magnitude(global const SOURCE *source, long at) {
    return SOURCE_IS_COMPLEX ? hypot((TARGET)LOAD(at), (TARGET)LOAD(at + 1)) : fabs((TARGET)LOAD(at));
}

TARGET squares(global const SOURCE *source, long at, long step, int terms, TARGET scale) {
    TARGET total = 0;
    if (step == PARTS && terms >= 8) {
        EIGHT_OF(TARGET) lanes = 0;
        for (; terms >= 8 / PARTS; terms -= 8 / PARTS, at += 8) {
            const EIGHT_OF(TARGET) next = scale * LOAD_EIGHT(at);
            lanes += next * next;
        }
        lanes.lo += lanes.hi;
        total = lanes.s0 + lanes.s1 + (lanes.s2 + lanes.s3);
    }
    for (; terms > 0; terms--, at += step) {
        const TARGET real = scale * LOAD(at), imaginary = SOURCE_IS_COMPLEX ? scale * LOAD(at + 1) : 0;
        total += SOURCE_IS_COMPLEX ? real * real + imaginary * imaginary : real * real;
    }
    return total;
}

// From the plain sum of squares, if that is in range. It overflows or underflows only if the result does.
TARGET euclidean(TARGET total, global const SOURCE *source, long at, long step, int terms) {
    // `huge` takes the square of the least subnormal number into the normal range.
    const TARGET tiny = ldexp((TARGET)1, sizeof(TARGET) == 4 ? -90 : -900);
    const TARGET huge = ldexp((TARGET)1, sizeof(TARGET) == 4 ? 90 : 600);
    if (total >= tiny && !isinf(total)) return sqrt(total);
    const TARGET scale = isinf(total) ? 1 / huge : huge;
    return sqrt(squares(source, at, step, terms, scale)) / scale;
}

kernel void norms(WALK, long length, long step, int block, long across, int kind) {
    if (get_global_id(0) >= count) return;
    const Place at = own_place(from, to, axes, rank);
    const int terms = min((long)block, length - at.mark);
    if (kind == EUCLIDEAN) {
        TARGET totals[8];
        if (across) {
            EIGHT_OF(TARGET) lanes = 0;
            for (int i = 0; i < terms; i++) {
                const EIGHT_OF(TARGET) next = LOAD_EIGHT(at.from + i * step);
                lanes += next * next;
            }
            vstore8(lanes, 0, totals);
        } else {
            totals[0] = squares(source, at.from, step, terms, 1);
        }
        for (int i = 0; i < (across ? 8 : 1); i++)
            STORE(at.to + i * across, euclidean(totals[i], source, at.from + i, step, terms));
        return;
    }
    TARGET result = magnitude(source, at.from);
    for (int i = 1; i < terms; i++) {
        const TARGET next = magnitude(source, at.from + i * step);
        if (kind == SUM_OF_MAGNITUDES) result += next;
        else if (isnan(next) || (kind == LARGEST ? next > result : next < result)) result = next;
    }
    STORE(at.to, result);
}
