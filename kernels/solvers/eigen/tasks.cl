// Deals out the tasks of a reduction. Each of its steps has two stages, whose tasks need all those of earlier stages.
//
// Tasks are numbered through the panel by *tickets*. A launch either has only one stage, or only one group for each
// matrix, or else its groups *draw* tickets from a counter and wait for the stage before. Whatever a group waits for is
// then in the hands of groups that are running, so it does not matter how many the device holds at a time.

// The launch takes the tickets from `from` up to `to`, with so many `groups` for each matrix.
typedef struct {
    long from, to, opening, closing, groups, draws;
} Schedule;

typedef struct {
    int step, number;
    bool is_opening;
} Task;

INLINE Task task_of(Schedule schedule, uint ticket) {
    uint opening = (uint)schedule.opening, both = opening + (uint)schedule.closing, rest = ticket % both;
    Task task = {ticket / both, rest < opening ? rest : rest - opening, rest < opening};
    return task;
}

#if GROUPS_DRAW
#if HAS_PTX
INLINE ulong add_to(global ulong *counter, ulong more) {
    __asm__ volatile("atom.acq_rel.gpu.global.add.u64 %0, [%1], %0;" : "+l"(more) : "l"(counter) : "memory");
    return more;
}

INLINE ulong look_at(global ulong *counter) {
    ulong state;
    __asm__ volatile("ld.acquire.gpu.global.u64 %0, [%1];" : "=l"(state) : "l"(counter) : "memory");
    return state;
}
#else
// A half at a time. Such a device keeps its atomic operations in order.
INLINE ulong add_to(global ulong *counter, ulong more) {
    uint high = atomic_add((global uint *)counter + 1, (uint)(more >> 32));
    return upsample(high, atomic_add((global uint *)counter, (uint)more));
}

// There a group is a thread, and the one that it waits for may need its core. So it calls sched_yield.
INLINE ulong look_at(global ulong *counter) {
#if defined(__x86_64__) && defined(__linux__)
    long number = 24;
    __asm__ volatile("syscall" : "+a"(number) : : "rcx", "r11", "cc", "memory");
#endif
    return (ulong)((volatile global uint *)counter)[1] << 32;
}
#endif

// The counter's halves count the tickets that are drawn and the tasks that are done. It starts and ends at zero.
INLINE int draw(Schedule schedule, global ulong *counter, bool has_worked) {
    ulong done = (ulong)has_worked << 32, state = add_to(counter, done + 1) + done;
    int drawn = (int)state, ticket = (int)schedule.from + drawn;
    if (ticket == schedule.to + schedule.groups - 1) *counter = 0;
    int needed = ticket < schedule.to ? drawn - task_of(schedule, ticket).number : 0;
    while ((int)(state >> 32) < needed) state = look_at(counter);
    return ticket;
}

PHASE void announce(int item, Schedule schedule, global ulong *counter, bool has_worked,
                    SHARED int *message) {
    if (item == 0 && schedule.draws) *message = draw(schedule, counter, has_worked);
}
#endif

// The ticket after the group's `last`, which is negative at first. Every work-item must come here.
INLINE int next_ticket(Schedule schedule, global void *counter, int last, SHARED int *message) {
    int own =
        last < 0 ? (int)schedule.from + (int)(GROUP % (uint)schedule.groups) : last + (int)schedule.groups;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#if GROUPS_DRAW
    announce(ITEM, schedule, counter, last >= 0, message);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (schedule.draws) own = *message;
#endif
    return own;
}

#define OWN_MATRIX (GROUP / (uint)schedule.groups)
