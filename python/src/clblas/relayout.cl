// Copies between any two layouts and precisions. Offsets and strides count real numbers, and the first axis is fastest.
// Options: SOURCE and TARGET, the types of those numbers; SOURCE_IS_HALF, SOURCE_IS_COMPLEX and the same for TARGET.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#if SOURCE_IS_HALF
#define LOAD(at) vload_half(0, source + (at))
#else
#define LOAD(at) source[at]
#endif

#if TARGET_IS_HALF
#define STORE(at, value) vstore_half(value, 0, target + (at))
#else
#define STORE(at, value) target[at] = (value)
#endif

// Each axis has three numbers in `axes`: its length, and its strides in the source and the target.
kernel void relayout(global const SOURCE *source, long from, global TARGET *target, long to,
                     global const long *axes, int rank, long count, int conjugate) {
    long rest = get_global_id(0);
    if (rest >= count) return;
    for (int axis = 0; axis < rank; axis++, axes += 3) {
        from += rest % axes[0] * axes[1];
        to += rest % axes[0] * axes[2];
        rest /= axes[0];
    }
    STORE(to, LOAD(from));
#if SOURCE_IS_COMPLEX
    STORE(to + 1, conjugate ? -LOAD(from + 1) : LOAD(from + 1));
#elif TARGET_IS_COMPLEX
    STORE(to + 1, 0);
#endif
}
