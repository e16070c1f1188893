// Shares jobs among a CPU's cores, each of which runs one group. A core has its own run of jobs, the same in one launch
// after another, and so finds their data in its cache. Left to PoCL, two cores swap at nearly every launch. When it has
// done those it helps the others, which may have woken late or be slower.

// The counters start as zeros and are left so. The first line of the cache counts groups, and each further line the jobs
// drawn from one run.
#define COUNTER_PITCH 16
enum { GROUPS_ENDED, GROUPS_STARTED };
// About 0.1 ms.
#define MOST_PAUSES 4096

typedef struct {
    // Null if each group is one job.
    global uint *counters;
    uint jobs, groups, run, runs_left;
} Rota;

// Linux keeps the number in the limit of a segment. Where there is no such segment, the instruction does nothing.
INLINE uint this_core(void) {
    uint limit = 0;
#if defined(__x86_64__) && defined(__linux__)
    __asm__ volatile("lsl %1, %0" : "+r"(limit) : "r"(0x7b) : "cc");
#endif
    return limit & 0xfff;
}

INLINE void join_rota(Rota *rota, global uint *counters, uint jobs) {
    *rota = (Rota){counters, jobs, GROUP_COUNT, counters ? this_core() % GROUP_COUNT : GROUP, GROUP_COUNT};
    if (counters) atomic_inc(counters + GROUPS_STARTED);
}

// A core that ends early would go to sleep, and waking it for the next launch would hold up the others for longer than a
// small product takes. So it stays a little, if they are all at work.
INLINE void leave_together(volatile global uint *counters, uint groups) {
    if (atomic_inc(counters + GROUPS_ENDED) == groups - 1) {
        ROLLED_FOR (uint i = 0; i <= groups; i++) counters[i * COUNTER_PITCH] = 0;
        counters[GROUPS_STARTED] = 0;
        return;
    }
#ifdef __x86_64__
    ROLLED_FOR (int i = 0; i < MOST_PAUSES && counters[GROUPS_STARTED] == groups; i++) __builtin_ia32_pause();
    // Not at the very moment of the last, or one of them would sleep on the driver's lock.
    ROLLED_FOR (int i = 0; i < 4; i++) __builtin_ia32_pause();
#endif
}

// A group must go on drawing until this returns false.
OUT_OF_LINE bool draw_job(Rota *rota, uint *job) {
    global uint *counters = rota->counters;
    ulong jobs = rota->jobs, groups = rota->groups;
    if (!counters) {
        *job = rota->run;
        return rota->runs_left-- == groups;
    }
    for (; rota->runs_left; rota->runs_left--, rota->run = (rota->run + 1) % rota->groups) {
        *job = (uint)(jobs * rota->run / groups) + atomic_inc(counters + (rota->run + 1) * COUNTER_PITCH);
        if (*job < jobs * (rota->run + 1) / groups) return true;
    }
    leave_together(counters, rota->groups);
    return false;
}
