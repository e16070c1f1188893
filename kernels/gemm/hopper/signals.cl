// Hopper's barriers in local memory, through which warps and the copy engine signal to each other. A barrier ends a lap when
// all that it expects have arrived. Each is named by its address.

INLINE void open_signal(uint signal, int arrivals) {
    __asm__ volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(signal), "r"(arrivals));
}

// Waits for a barrier's `lap`-th completion, counted from 0.
INLINE void await_lap(uint signal, uint lap) {
    uint done;
    do {
        __asm__ volatile(
            "{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
            : "=r"(done) : "r"(signal), "r"(lap & 1) : "memory");
    } while (!done);
}

INLINE void warp_arrives(uint signal) {
    warp_sync();
    if (LANE == 0) __asm__ volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(signal) : "memory");
}

// True in one lane of a whole warp. If a test of LANE picks it, the compiler puts a loop over the lanes around each
// copy, which then takes 150 cycles to issue.
INLINE bool is_elected(void) {
    uint elected;
    __asm__ volatile("{ .reg .pred p; elect.sync _|p, -1; selp.u32 %0, 1, 0, p; }" : "=r"(elected));
    return elected;
}

// Orders this work-item's earlier accesses to local memory before the copy engine's later ones.
INLINE void fence_bulk_copies(void) { __asm__ volatile("fence.proxy.async.shared::cta;" ::: "memory"); }
