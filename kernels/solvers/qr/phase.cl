// What a work-item does between two barriers, given its number. PoCL 3.1 miscompiles branches that it sees beside a barrier.
#if ON_GPU || GROUP_SIZE == 1
#define PHASE INLINE
#else
#define PHASE __attribute__((noinline))
#endif
