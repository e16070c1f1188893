// The element type and its arithmetic. Every program starts with this file.
//
// The host defines DOUBLE, COMPLEX and HALF as 0 or 1, the fields of the kernel's shape, GROUP_SIZE,
// and what it knows of the device: CPU_STYLE, ON_GPU, FUSED and LAUNCHED_IN_PARTS.
//
//   real    what arithmetic is done in
//   value   an element in a register: a real, or a pair of them
//   stored  an element in the caller's buffer

#if DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define REAL double
#else
#define REAL float
#endif

#define PASTE_(left, right) left##right
#define PASTE(left, right) PASTE_(left, right)
#define INLINE static inline __attribute__((always_inline))
// PoCL compiles a kernel's own body three times, but only once a function that uses no work-item ids.
#ifdef __AVX512F__
// Left to itself, LLVM cuts vectors in two in a function that passes none to another.
#define OUT_OF_LINE static __attribute__((noinline, min_vector_width(512)))
#else
#define OUT_OF_LINE static __attribute__((noinline))
#endif
// The same, for a function whose loops are not worth the time that compiling several versions of them takes.
#define COMPACT OUT_OF_LINE __attribute__((minsize))
#define ITEM ((int)get_local_id(0))
#define SMALLER(left, right) ((left) < (right) ? (left) : (right))

// Where a launch may be cut into parts, each is told its first group and the number of all as the offsets of two
// more dimensions.
#if LAUNCHED_IN_PARTS
#define GROUP ((uint)(get_group_id(0) + get_global_offset(1)))
#define GROUP_COUNT ((uint)max(get_num_groups(0), get_global_offset(2)))
#else
#define GROUP ((uint)get_group_id(0))
#define GROUP_COUNT ((uint)get_num_groups(0))
#endif

// Starts a struct that is copied a lot, and is never touched. Mesa keeps a struct in memory if its first field is
// used, and then takes several times as long to compile.
#define SPARE_FIELD long spare

// NVIDIA ignores a limit on registers in a kernel that states the size of its groups.
#ifdef REGISTERS_LIMITED
#define KERNEL kernel void
#elif GROUP_SIZE == 1 && !ON_GPU
// Without the hint, Intel's compiler also makes a version for 16 work-items, which takes most of its time.
#define KERNEL kernel __attribute__((reqd_work_group_size(1, 1, 1), vec_type_hint(float4))) void
#else
#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
#endif

// A lone work-item has nobody to wait for, and PoCL 7.1 miscompiles some of its barriers.
#if GROUP_SIZE == 1
#undef barrier
#define barrier(flags) (void)0
#endif

#define ROLLED_FOR _Pragma("nounroll") for
#define EIGHTFOLD_FOR _Pragma("unroll 8") for

// Unrolling keeps arrays in registers. A kernel that runs outside its own kind of device is only
// being tested, and compiles much sooner without.
#if CPU_STYLE == ON_GPU
#define UNROLLED_FOR for
#else
#define UNROLLED_FOR _Pragma("unroll") for
#endif

// Loops that a GPU runs over registers, and a CPU over arrays in its cache. On a CPU's rare paths
// they stay loops, because the size of the code is the time that a first call takes.
#if CPU_STYLE
#define GPU_UNROLLED_FOR for
#define RARE_FOR ROLLED_FOR
#else
#define GPU_UNROLLED_FOR UNROLLED_FOR
#define RARE_FOR UNROLLED_FOR
#endif

// An expression, not a call of fma(): CPU drivers split wide calls in halves, and a device without
// the instruction emulates it slowly. Compilers contract this wherever the instruction exists.
#pragma OPENCL FP_CONTRACT ON
#define MULTIPLY_ADD(left, right, sum) ((left) * (right) + (sum))

typedef REAL real;
typedef PASTE(REAL, 2) real2;
typedef PASTE(REAL, 4) real4;

#if COMPLEX
#define PARTS 2
typedef real2 value;
#define ONE ((value)((real)1, (real)0))
#define ALPHA(scalars) (scalars).lo
#define BETA(scalars) (scalars).hi

INLINE value conjugate_if(bool wanted, value v) { return (value)(v.x, wanted ? -v.y : v.y); }
INLINE value real_part(value v) { return (value)(v.x, (real)0); }
INLINE bool is_zero(value v) { return v.x == 0 && v.y == 0; }
INLINE bool is_finite(value v) { return isfinite(v.x) && isfinite(v.y); }
INLINE bool has_nan(value v) { return isnan(v.x) || isnan(v.y); }
INLINE bool is_all_nan(value v) { return isnan(v.x) && isnan(v.y); }

INLINE value add_product(value sum, value a, value b) {
    return MULTIPLY_ADD((value)(-a.y, a.y), b.yx, MULTIPLY_ADD(a.xx, b, sum));
}

// A unit or Hermitian diagonal has no imaginary part, which is not the same as a zero when `b` is infinite.
INLINE value add_term(value sum, value a, bool a_is_real, value b) {
    return MULTIPLY_ADD((value)(-a.y, a.y), a_is_real ? (value)((real)0) : b.yx, MULTIPLY_ADD(a.xx, b, sum));
}

// A real factor scales the parts separately, so that an infinite part does not spoil the other.
INLINE value scaled(value factor, value v) {
    value straight = factor.x * v;
    return factor.y == 0 ? straight : MULTIPLY_ADD((value)(-factor.y, factor.y), v.yx, straight);
}
#else
#define PARTS 1
typedef real value;
#define ONE ((value)1)
#define ALPHA(scalars) (scalars).x
#define BETA(scalars) (scalars).z

INLINE value conjugate_if(bool wanted, value v) { return v; }
INLINE value real_part(value v) { return v; }
INLINE bool is_zero(value v) { return v == 0; }
INLINE bool is_finite(value v) { return isfinite(v); }
INLINE bool has_nan(value v) { return isnan(v); }
INLINE bool is_all_nan(value v) { return isnan(v); }
INLINE value add_product(value sum, value a, value b) { return MULTIPLY_ADD(a, b, sum); }
INLINE value add_term(value sum, value a, bool a_is_real, value b) { return MULTIPLY_ADD(a, b, sum); }
INLINE value scaled(value factor, value v) { return factor * v; }
#endif

#define ZERO ((value)((real)0))

// With FMAs by name, so that no compiler rounds in another way. A real factor scales the parts separately.
INLINE value add_scaled(value sum, value factor, value v) {
#if COMPLEX
    sum = fma(factor.xx, v, sum);
    return factor.y == 0 ? sum : fma((value)(-factor.y, factor.y), v.yx, sum);
#else
    return fma(factor, v, sum);
#endif
}

#if HALF
#define stored half
INLINE value load(global const stored *from) { return vload_half(0, from); }
INLINE void store(global stored *to, value v) { vstore_half_rte(v, 0, to); }
#else
#define stored value
INLINE value load(global const stored *from) { return *from; }
INLINE void store(global stored *to, value v) { *to = v; }
#endif

// A global address as a private one, which only a CPU allows.
#define ADDRESS(type, pointer) ((type *)(size_t)(pointer))

// OpenCL's own prefetch() does nothing on PoCL. An address far outside the operand is harmless, but slow.
#if defined(__x86_64__) || defined(__aarch64__)
#define PREFETCH(address) __builtin_prefetch((const void *)(size_t)(address))
#else
#define PREFETCH(address) (void)(address)
#endif

// Elements in a page. A CPU's own prefetching stops at the end of each, so streams fetch this far ahead.
#define FETCH_AHEAD (4096 / (HALF ? 2 : (int)sizeof(value)))
INLINE int columns_to_fetch_ahead(int rows) { return 1 + FETCH_AHEAD / max(rows, 1); }

// A CPU driver gives each core one long run of groups. Taking the work from both ends in turn gives
// every run the same share of a triangle.
INLINE uint balanced(uint group, uint groups) {
    return !CPU_STYLE ? group : group % 2 ? groups - 1 - group / 2 : group / 2;
}
