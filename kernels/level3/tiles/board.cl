// Lets groups share a substitution. They draw its tiles in order, so each waits only for groups that have started.
//
// The board is the workspace's counters. For each strip of X it has the number of rows that are solved. With a null
// board, the order of the launches and of a group's own tiles has to do instead.

enum { DRAWS, DEPARTURES, FIRST_STRIP };

// The number of a group's work.
INLINE uint draw(global int *board, local int *message) {
#if GROUPS_COOPERATE
    if (board && ITEM == 0) *message = atomic_inc(board + DRAWS);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (board) return *message;
#endif
    return GROUP;
}

INLINE global int *progress_of(global int *board, long strip) {
    return GROUPS_COOPERATE && board ? board + FIRST_STRIP + strip : 0;
}

// One work-item calls these two, and a barrier stands between it and the rest of its group.
INLINE void publish(global int *progress, int rows) {
    if (!GROUPS_COOPERATE || !progress) return;
#if NVIDIA_ATOMICS
    __asm__ volatile("st.release.gpu.global.s32 [%0], %1;" ::"l"(progress), "r"(rows) : "memory");
#else
    atomic_xchg(progress, rows);
#endif
}

// Whether so many rows are solved. `known` is what the last look at the count gave.
INLINE bool has_rows(global int *progress, int rows, bool may_wait, int *known) {
    if (!GROUPS_COOPERATE || !progress || *known >= rows) return true;
    do {
#if NVIDIA_ATOMICS
        __asm__ volatile("ld.acquire.gpu.global.s32 %0, [%1];" : "=r"(*known) : "l"(progress) : "memory");
#else
        *known = atomic_or(progress, 0);
#endif
    } while (may_wait && *known < rows);
    return *known >= rows;
}

PHASE void clear_board(int item, global int *board, int counters) {
    ROLLED_FOR (int i = item; i < counters; i += GROUP_SIZE) board[i] = 0;
}

// The last group leaves the counters as they were found.
INLINE void depart(global int *board, int strips, local int *message) {
#if GROUPS_COOPERATE
    if (board && arrives_last((global uint *)board + DEPARTURES, GROUP_COUNT, message))
        clear_board(ITEM, board, FIRST_STRIP + strips);
#endif
}
