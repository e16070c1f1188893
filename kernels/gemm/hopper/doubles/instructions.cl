// The PTX that the three teams need.

#define SET_REGISTERS(way, count) \
    __asm__ volatile(HOPPER_LINE("setmaxnreg." #way ".sync.aligned.u32 " #count ";"))

// The same number, which the compiler now knows to be the same in all lanes.
INLINE int for_whole_warp(int number) {
    __asm__ volatile("shfl.sync.idx.b32 %0, %0, 0, 31, -1;" : "+r"(number));
    return number;
}

INLINE float reciprocal(float x) {
    __asm__("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

// For a whole warp.
INLINE void open_signal(local ulong *signal, uint arrivals) {
    __asm__ volatile("{ .reg .pred p; elect.sync _|p, -1; @p mbarrier.init.shared::cta.b64 [%0], %1; }" ::"r"(
                         SHARED_ADDRESS(signal)),
                     "r"(arrivals) : "memory");
}

// Waits until a signal has been given for the `lap`-th time, counted from 0. The lap before the first always has.
INLINE void await(local ulong *signal, uint lap) {
    __asm__ volatile(
        "{ .reg .pred p; AGAIN: mbarrier.try_wait.parity.shared::cta.b64 p, [%0], %1; @!p bra AGAIN; }" ::"r"(
            SHARED_ADDRESS(signal)),
        "r"(lap & 1) : "memory");
}

INLINE void give_if(bool wanted, local ulong *signal) {
    __asm__ volatile(
        "{ .reg .pred p; setp.ne.u32 p, %1, 0; @p mbarrier.arrive.shared::cta.b64 _, [%0]; }" ::"r"(
            SHARED_ADDRESS(signal)),
        "r"((uint)wanted) : "memory");
}

INLINE void give_for_warp(local ulong *signal) {
    warp_sync();
    give_if(LANE == 0, signal);
}

INLINE void give_after_copies(local ulong *signal) {
    __asm__ volatile("cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];" ::"r"(SHARED_ADDRESS(signal))
                     : "memory");
}

// A barrier for so many work-items.
INLINE void meet(uint number, uint items) {
    __asm__ volatile("bar.sync %0, %1;" ::"r"(number), "r"(items) : "memory");
}

// Copies `unit` bytes, a constant, if they exist, and otherwise gives zeros.
INLINE void fetch_unit(bool wanted, local uchar *to, global const uchar *from, int unit, bool exists) {
#define FETCH(policy, size)                                                                               \
    __asm__ volatile("{ .reg .pred p, q; setp.ne.u32 p, %2, 0; setp.eq.u32 q, %3, 0; @p cp.async." policy \
                     ".shared.global [%0], [%1], " size ", q; }" ::"r"(SHARED_ADDRESS(to)),               \
                     "l"(from), "r"((uint)wanted), "r"((uint)exists) : "memory")
    COPY(unit, FETCH);
}

// The compiler would move a plain load to where its value is used.
INLINE double read_now(local const uchar *place) {
    double x;
    __asm__ volatile("ld.shared.f64 %0, [%1];" : "=d"(x) : "r"(SHARED_ADDRESS(place)) : "memory");
    return x;
}

// It would branch around each of these.
INLINE void write_pair_if(bool wanted, local uchar *to, double2 pair) {
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %3, 0; @p st.shared.v2.f64 [%0], {%1,%2}; }" ::"r"(
                         SHARED_ADDRESS(to)),
                     "d"(pair.x), "d"(pair.y), "r"((uint)wanted) : "memory");
}

INLINE double2 read_pair_if(bool wanted, local const uchar *from) {
    double x, y;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %3, 0; mov.f64 %0, 0.0; mov.f64 %1, 0.0; @p "
                     "ld.shared.v2.f64 {%0,%1}, [%2]; }" : "=d"(x), "=d"(y)
                     : "r"(SHARED_ADDRESS(from)), "r"((uint)wanted) : "memory");
    return (double2)(x, y);
}

INLINE double2 load_pair_if(bool wanted, global const uchar *from) {
    double x, y;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %3, 0; mov.f64 %0, 0.0; mov.f64 %1, 0.0; @p "
                     "ld.global.cg.v2.f64 {%0,%1}, [%2]; }" : "=d"(x), "=d"(y) : "l"(from), "r"((uint)wanted)
                     : "memory");
    return (double2)(x, y);
}

INLINE void store_pair_if(bool wanted, global uchar *to, double2 pair) {
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %3, 0; @p st.global.v2.f64 [%0], {%1,%2}; }" ::"l"(to),
                     "d"(pair.x), "d"(pair.y), "r"((uint)wanted));
}

INLINE void store_if(bool wanted, global uchar *to, value v) {
#if COMPLEX
    store_pair_if(wanted, to, v);
#else
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p st.global.f64 [%0], %1; }" ::"l"(to), "d"(v),
                     "r"((uint)wanted));
#endif
}

// Counts from 0 to `last`, and then from 0 again.
INLINE uint count_on(global uint *counter, uint last) {
    uint earlier;
    __asm__ volatile("atom.relaxed.gpu.global.inc.u32 %0, [%1], %2;" : "=r"(earlier) : "l"(counter),
                                                                                       "r"(last) : "memory");
    return earlier;
}

// Two of `multiply_16x8x4` in turn. It reads the sums only once, so other instructions take half as much of the cores' time.
INLINE void multiply_16x8x8(double2 *sums, double4 columns, double2 rows) {
    double low_x = sums[0].x, low_y = sums[0].y, high_x = sums[1].x, high_y = sums[1].y;
    __asm__("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
            "{%0,%1,%2,%3};" : "+d"(low_x), "+d"(low_y), "+d"(high_x), "+d"(high_y)
            : "d"(columns.x), "d"(columns.y), "d"(columns.z), "d"(columns.w), "d"(rows.x), "d"(rows.y));
    sums[0] = (double2)(low_x, low_y);
    sums[1] = (double2)(high_x, high_y);
}

INLINE bool any_in_warp(bool is_true) {
    uint any;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }" : "=r"(any)
                     : "r"((uint)is_true));
    return any;
}

INLINE void pause(void) { __asm__ volatile("nanosleep.u32 500;"); }
