// Shares jobs among a CPU's cores, each of which runs one group. A core has its own run of jobs, the same in one launch
// after another, and so finds their data in its cache. Left to PoCL, two cores swap at nearly every launch. When it has
// done those it helps the others, which may have woken late or be slower.

// Each counter has a line of the cache. The first counts the groups that have ended, and the others the jobs drawn from
// each run. They start as zeros and are left so.
#define COUNTER_PITCH 16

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

INLINE Rota join_rota(global uint *counters, uint jobs) {
    Rota rota = {counters, jobs, GROUP_COUNT, counters ? this_core() % GROUP_COUNT : GROUP, GROUP_COUNT};
    return rota;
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
    if (atomic_inc(counters) == groups - 1)
        ROLLED_FOR (uint i = 0; i <= groups; i++) counters[i * COUNTER_PITCH] = 0;
    return false;
}
