// Copies from global to local memory that go on in the background, as NVIDIA's GPUs have from Ampere on.

// Starts to copy `unit` bytes, a constant. `instruction` is a macro that takes the cache policy and the size.
#define COPY(unit, instruction)                 \
    if (unit == 16) instruction("cg", "16");    \
    else if (unit == 8) instruction("ca", "8"); \
    else instruction("ca", "4")

#define COPY_IF(policy, size)                                                            \
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p cp.async." policy         \
                     ".shared.global [%0], [%1], " size "; }" ::"r"(SHARED_ADDRESS(to)), \
                     "l"(from), "r"((uint)wanted) : "memory")
#define COPY_SOME(policy, size)                                            \
    __asm__ volatile("cp.async." policy ".shared.global [%0], [%1], " size \
                     ", %2;" ::"r"(SHARED_ADDRESS(to)),                    \
                     "l"(from), "r"(bytes) : "memory")

INLINE void copy_if(bool wanted, local uchar *to, global const void *from, int unit) { COPY(unit, COPY_IF); }

// Only the first `bytes` are read, and the rest become zeros.
INLINE void copy_or_clear(local uchar *to, global const void *from, int unit, int bytes) {
    COPY(unit, COPY_SOME);
}

INLINE void close_copies(void) { __asm__ volatile("cp.async.commit_group;" ::: "memory"); }

INLINE void await_all_copies(void) { __asm__ volatile("cp.async.wait_all;" ::: "memory"); }
