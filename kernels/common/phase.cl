// What one work-item does between two barriers, given its number. PoCL 3.1 miscompiles many branches that differ between
// work-items if it sees them in the same function as a barrier. It also crashes on a static function that is
// always given the same local array.
#if ON_GPU || GROUP_SIZE == 1
#define PHASE INLINE
#else
#define PHASE __attribute__((noinline))
#endif
