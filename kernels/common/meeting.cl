// Lets the groups that work on one matrix wait for each other. `ops/solvers/meetings.rs` is the host's side.
//
// OpenCL does not promise that they run at the same time, so they first hold a roll call. Either all of them learn
// that all have started, or after a bounded wait one learns that it has to do the whole work alone and the others leave.
// No group ever waits for one that has not started.
//
// They talk through a board that starts as zeros. Each word of it has 32 bits of news and a stamp, so it is its own
// signal, and needs no fence. Nothing else that one group writes may be read by another.

// A kernel's parameters for its meeting, and the meeting that this group belongs to.
#define MEETING(name) global ulong *name##_boards, Convocation name##_call
#define MEETING_OF(name) meeting_of(name##_boards, name##_call)

typedef struct {
    long offset, stride, number, members;
} Convocation;

typedef struct {
    SPARE_FIELD;
    // The matrix, and this group's place among those that work on it.
    uint index, member, members, number;
    volatile global uint *roll;
    global ulong *notices;
} Meeting;

INLINE Meeting meeting_of(global ulong *boards, Convocation call) {
    Meeting made;
    made.members = (uint)call.members;
    made.number = (uint)call.number;
    made.index = GROUP / made.members;
    made.member = GROUP % made.members;
    global ulong *board = boards + call.offset + made.index * call.stride;
    made.roll = (global uint *)board;
    made.notices = board + 16;
    return made;
}

KERNEL clear_board(STACK(ulong, boards), long words) {
    if (GLOBAL_ITEM < words) START_OF(boards, 0)[GLOBAL_ITEM] = 0;
}

typedef enum { TOGETHER, ALONE, EXCUSED } Attendance;

// The roll has the number of the latest meeting, above a flag and the count of those who have come.
#define ROLL_CLOSED (1u << 11)
#define NUMBER_SHIFT 12
// Some milliseconds, in which the groups of most other kernels end and make room.
#define PATIENCE (ON_GPU ? 1 << 15 : 1 << 21)

// The roll can be closed only while it is incomplete, and only once.
INLINE Attendance answer_roll(Meeting meeting) {
    uint opened = meeting.number << NUMBER_SHIFT;
    atomic_max(meeting.roll, opened);
    uint seen = atomic_inc(meeting.roll) + 1;
    for (int looks = 0; !(seen & ROLL_CLOSED); looks++, seen = *meeting.roll) {
        if (seen == opened + meeting.members) return TOGETHER;
        if (looks >= PATIENCE && atomic_cmpxchg(meeting.roll, seen, seen | ROLL_CLOSED) == seen) return ALONE;
    }
    return EXCUSED;
}

// Every work-item must come here, before its group writes anything.
INLINE Attendance roll_call(Meeting meeting, local int *message) {
    if (ITEM == 0) *message = answer_roll(meeting);
    barrier(CLK_LOCAL_MEM_FENCE);
    return *message;
}

// A word may be posted again once all its readers have posted something since they read it. It needs a new turn
// then, of which a meeting has 4096.
INLINE uint stamp_of(Meeting meeting, int turn) { return meeting.number << NUMBER_SHIFT | turn; }

#define WORDS_IN_REAL (1 + DOUBLE)
#define WORDS_IN_VALUE (WORDS_IN_REAL * PARTS)

// Repeats a statement until all its peeks, which are given `&missing`, find their news. They wait for memory together.
#define UNTIL_NONE(missing) for (uint missing = 1; missing != 0 && (missing = 0, true);)

INLINE void post_word(global ulong *at, uint stamp, uint news) {
#if HAS_PTX
    __asm__ volatile("st.relaxed.gpu.global.b64 [%0], %1;" ::"l"(at), "l"(upsample(stamp, news)));
#else
    *(volatile global ulong *)at = upsample(stamp, news);
#endif
}

INLINE uint news_in(ulong word, uint stamp, uint *missing) {
    *missing |= (uint)(word >> 32) ^ stamp;
    return (uint)word;
}

INLINE uint peek_word(global ulong *at, uint stamp, uint *missing) {
    ulong word;
#if HAS_PTX
    __asm__ volatile("ld.relaxed.gpu.global.b64 %0, [%1];" : "=l"(word) : "l"(at));
#else
    word = *(volatile global ulong *)at;
#endif
    return news_in(word, stamp, missing);
}

// An even word and the next.
INLINE void post_pair(global ulong *at, uint stamp, uint2 news) {
#if HAS_PTX
    __asm__ volatile("st.relaxed.gpu.global.v2.b64 [%0], {%1, %2};" ::"l"(at), "l"(upsample(stamp, news.x)),
                     "l"(upsample(stamp, news.y)));
#else
    post_word(at, stamp, news.x);
    post_word(at + 1, stamp, news.y);
#endif
}

INLINE uint2 peek_pair(global ulong *at, uint stamp, uint *missing) {
    ulong first, second;
#if HAS_PTX
    __asm__ volatile("ld.relaxed.gpu.global.v2.b64 {%0, %1}, [%2];" : "=l"(first), "=l"(second) : "l"(at));
#else
    first = *(volatile global ulong *)at;
    second = *(volatile global ulong *)(at + 1);
#endif
    uint news = news_in(first, stamp, missing);
    return (uint2)(news, news_in(second, stamp, missing));
}

// At a multiple of WORDS_IN_VALUE.
INLINE void post_value(global ulong *at, uint stamp, value news) {
#if WORDS_IN_VALUE == 1
    post_word(at, stamp, as_uint(news));
#elif WORDS_IN_VALUE == 2
    post_pair(at, stamp, as_uint2(news));
#else
    post_pair(at, stamp, as_uint2(news.x));
    post_pair(at + 2, stamp, as_uint2(news.y));
#endif
}

INLINE value peek_value(global ulong *at, uint stamp, uint *missing) {
#if WORDS_IN_VALUE == 1
    return as_float(peek_word(at, stamp, missing));
#elif WORDS_IN_VALUE == 2 && DOUBLE
    return as_double(peek_pair(at, stamp, missing));
#elif WORDS_IN_VALUE == 2
    return as_float2(peek_pair(at, stamp, missing));
#else
    double first = as_double(peek_pair(at, stamp, missing));
    return (value)(first, as_double(peek_pair(at + 2, stamp, missing)));
#endif
}
