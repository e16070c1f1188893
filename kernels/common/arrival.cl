// Lets the last of several groups finish their common work. No group waits for another.

// True in one of `expected` groups, which can then read all that the others wrote. The counter starts at
// zero and is left at zero. Every work-item of the group must come here.
INLINE bool arrives_last(global uint *counter, uint expected, local int *message) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (ITEM == 0) {
        uint earlier;
#if NVIDIA_ATOMICS
        // OpenCL 1.2 has no way to order memory between groups.
        __asm__ volatile("atom.acq_rel.gpu.global.add.u32 %0, [%1], 1;" : "=r"(earlier) : "l"(counter)
                         : "memory");
#else
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        earlier = atomic_inc(counter);
        mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
        *message = earlier == expected - 1;
        if (*message) *counter = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    bool is_last = *message;
    barrier(CLK_LOCAL_MEM_FENCE);
    return is_last;
}
