// P A = L U for one panel, which the groups of a meeting hold in their registers. It starts at row `origin` of the matrix.
//
// A group holds a slab of rows. Its teams of GROUP_ROWS work-items take the columns in turn, and have ITEM_COLUMNS
// each. Rows never move: each only tracks the place where it will be written. For each column, every group posts a bid
// for the pivot and the row that goes with it.
//
// A step lasts as long as the instructions that it runs one after another, so three teams share its chores. The one
// that holds the column bids. The next reads all the bids, fetches the best one's row and makes the multipliers. The
// one before puts away what the last step finished.

#define TEAMS GROUP_COLUMNS
#define SLAB_ROWS (GROUP_ROWS * ITEM_ROWS)
#define PANEL_COLUMNS (TEAMS * ITEM_COLUMNS)
#define ROW_WORDS (PANEL_COLUMNS * WORDS_IN_VALUE)
#define FETCHES (PANEL_COLUMNS / GROUP_ROWS)
// DEPTH is the most groups in a meeting.
#define PEEKS (DEPTH / GROUP_ROWS)
#define EACH_ROW(r) UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++)

// A row's rank falls with its place, and says which group holds it. Rows beyond the matrix have place -1.
INLINE uint rank_of(int place, uint group) { return ~((place + 1) * DEPTH + group); }
INLINE int place_in(uint rank) { return ~rank / DEPTH - 1; }
INLINE uint group_in(uint rank) { return ~rank % DEPTH; }

// The values in one of the widest accesses to local memory.
#define BUNCH (16 / (int)sizeof(value))
typedef union {
    uint4 whole;
    value at[BUNCH];
} Bunch;

// A row of the panel has each team's columns together, from those of the current round on.
typedef union {
    uint4 bunches[TEAMS][ITEM_COLUMNS / BUNCH];
    value at[PANEL_COLUMNS];
} Row;

// What the teams of a group tell each other. Even and odd steps have their own pivot rows.
typedef struct {
    Row offered, pivot_rows[2];
    value column[SLAB_ROWS], multipliers[SLAB_ROWS];
    uint offer, winner;
} Desk;

// All that a work-item keeps. In a round each team bids once, with its first column. Then the others move up.
typedef struct {
    value held[ITEM_ROWS][ITEM_COLUMNS], multipliers[ITEM_ROWS];
    uint ranks[ITEM_ROWS], winner;
    uint lane, team;
    // Its places on the board in even steps.
    global ulong *own_bid, *bids, *own_row, *rows;
    local Desk *desk;
} Hand;

// The same address, but the compiler cannot work it out again at every use, as it would.
INLINE global ulong *pinned(global ulong *address) {
#if HAS_PTX
    __asm__ volatile("" : "+l"(address));
#endif
    return address;
}

// The board has the bids of even steps and of odd ones, and then each group's two rows.
INLINE uint bids_of_step(uint j) { return j % 2 * DEPTH * BID_WORDS; }
INLINE uint rows_of_step(uint j) { return j % 2 * ROW_WORDS; }

PHASE void take_slab(Hand *own, Meeting meeting, Dense a, int item) {
    own->lane = item % GROUP_ROWS;
    own->team = item / GROUP_ROWS;
    global ulong *rows = meeting.notices + 2 * DEPTH * BID_WORDS;
    own->own_bid = pinned(meeting.notices + meeting.member * BID_WORDS);
    own->bids = pinned(meeting.notices);
    own->own_row = pinned(rows + meeting.member * 2 * ROW_WORDS +
                          (own->team * ITEM_COLUMNS + own->lane) * WORDS_IN_VALUE);
    own->rows = pinned(rows);
    EACH_ROW (r) {
        int i = meeting.member * SLAB_ROWS + r * GROUP_ROWS + own->lane;
        own->ranks[r] = rank_of(i < a.rows ? i : -1, meeting.member);
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
            own->held[r][c] = get(a, min(i, a.rows - 1), min(c * TEAMS + (int)own->team, a.columns - 1));
    }
}

// Applies step j to all columns but the first, and moves them up by `shift`. Rows that have been pivots are written
// already, so what becomes of them here does not matter.
INLINE void eliminate_the_rest(Hand *own, uint j, int shift) {
    UNROLLED_FOR (int b = 0; b < ITEM_COLUMNS / BUNCH; b++) {
        Bunch above = {own->desk->pivot_rows[j % 2].bunches[own->team][b]};
        UNROLLED_FOR (int c = b * BUNCH; c < (b + 1) * BUNCH; c++)
            if (c > 0)
                EACH_ROW (r)
                    own->held[r][c - shift] =
                        eliminated(own->held[r][c], own->multipliers[r], above.at[c % BUNCH]);
    }
}

// Within a round the last step is yet to be applied. The team that bids leaves most of that until after its bid.
PHASE void bid(Hand *own, Meeting meeting, uint j) {
    if (j % TEAMS > 0) {
        value above = own->desk->pivot_rows[(j - 1) % 2].at[own->team * ITEM_COLUMNS];
        EACH_ROW (r) own->held[r][0] = eliminated(own->held[r][0], own->multipliers[r], above);
    }
    if (own->team == j % TEAMS) {
        Bid bids[ITEM_ROWS];
        EACH_ROW (r) {
            bids[r] = bid_of(own->held[r][0], own->ranks[r], own->ranks[r] <= rank_of(j, 0));
            own->desk->column[r * GROUP_ROWS + own->lane] = own->held[r][0];
        }
        Bid best = best_in_team(bids, ITEM_ROWS);
        if (own->lane == 0) {
            post_bid(own->own_bid + bids_of_step(j), stamp_of(meeting, j), best);
            own->desk->offer = best.rank;
        }
    } else if (j % TEAMS > 0) {
        eliminate_the_rest(own, j - 1, 0);
    }
}

// One work-item of each team has a part of the row, and would be slow to post it by itself.
PHASE void post_row(Hand *own, Meeting meeting, uint j) {
    uint offer = own->desk->offer;
    if (own->team == j % TEAMS && j % TEAMS > 0) eliminate_the_rest(own, j - 1, 0);
    EACH_ROW (r) {
        if (own->ranks[r] != offer) continue;
        UNROLLED_FOR (int b = 0; b < ITEM_COLUMNS / BUNCH; b++) {
            Bunch part;
            UNROLLED_FOR (int c = 0; c < BUNCH; c++) part.at[c] = own->held[r][b * BUNCH + c];
            own->desk->offered.bunches[own->team][b] = part.whole;
        }
    }
#if HAS_PTX
    __asm__ volatile("bar.warp.sync -1;" ::: "memory");
#endif
    local value *part = own->desk->offered.at + own->team * ITEM_COLUMNS + own->lane;
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c += GROUP_ROWS)
        if (c + own->lane < ITEM_COLUMNS)
            post_value(own->own_row + rows_of_step(j) + c * WORDS_IN_VALUE, stamp_of(meeting, j), part[c]);
}

INLINE uint winning_rank(Hand *own, Meeting meeting, uint j) {
    global ulong *places[PEEKS];
    UNROLLED_FOR (int b = 0; b < PEEKS; b++)
        places[b] =
            own->bids + (bids_of_step(j) + min(b * GROUP_ROWS + own->lane, meeting.members - 1) * BID_WORDS);
    Bid bids[PEEKS];
    UNTIL_NONE (missing)
        UNROLLED_FOR (int b = 0; b < PEEKS; b++)
            bids[b] = peek_bid(places[b], stamp_of(meeting, j), &missing);
    return best_in_team(bids, PEEKS).rank;
}

PHASE void fetch_pivot(Hand *own, Meeting meeting, uint j) {
    if (own->team != (j + 1) % TEAMS) return;
    value column[ITEM_ROWS], pivot, fetched[FETCHES];
    EACH_ROW (r) column[r] = own->desk->column[r * GROUP_ROWS + own->lane];
    uint winner = winning_rank(own, meeting, j), lane = own->lane;
    global ulong *row = own->rows + (group_in(winner) * 2 * ROW_WORDS + rows_of_step(j)),
                 *part = row + lane * WORDS_IN_VALUE;
    UNTIL_NONE (missing) {
        pivot = peek_value(row + j % TEAMS * ITEM_COLUMNS * WORDS_IN_VALUE, stamp_of(meeting, j), &missing);
        UNROLLED_FOR (int f = 0; f < FETCHES; f++)
            fetched[f] = peek_value(part + f * GROUP_ROWS * WORDS_IN_VALUE, stamp_of(meeting, j), &missing);
    }
    UNROLLED_FOR (int f = 0; f < FETCHES; f++)
        own->desk->pivot_rows[j % 2].at[f * GROUP_ROWS + lane] = fetched[f];
    own->desk->winner = winner;
    make_multipliers(column, ITEM_ROWS, pivot);
    EACH_ROW (r) own->desk->multipliers[r * GROUP_ROWS + own->lane] = column[r];
}

PHASE void follow_pivot(Hand *own, Meeting meeting, uint j) {
    own->winner = own->desk->winner;
    uint top = rank_of(j, meeting.member), displaced = rank_of(place_in(own->winner), meeting.member);
    EACH_ROW (r) {
        own->multipliers[r] = own->desk->multipliers[r * GROUP_ROWS + own->lane];
        own->ranks[r] = own->ranks[r] == own->winner ? top : own->ranks[r] == top ? displaced : own->ranks[r];
    }
}

// Where the results go.
typedef struct {
    SPARE_FIELD;
    global int *pivots, *info;
    int origin;
    // Columns of L wait here until the places of their rows are known.
    value (*finished)[ITEM_ROWS];
} Shelves;

PHASE void put_away(Hand *own, Meeting meeting, Dense a, Shelves shelves, uint j) {
    if (own->team != j % TEAMS) return;
    EACH_ROW (r) shelves.finished[j / TEAMS][r] = own->multipliers[r];
    if (meeting.member != 0) return;
    local value *row = own->desk->pivot_rows[j % 2].at;
    ROLLED_FOR (uint column = j + own->lane; column < a.columns; column += GROUP_ROWS)
        put(a, j, column, row[column % TEAMS * ITEM_COLUMNS + column / TEAMS - j / TEAMS]);
    if (own->lane == 0)
        note_pivot(shelves.pivots, shelves.info, shelves.origin, j, place_in(own->winner),
                   row[own->team * ITEM_COLUMNS]);
}

PHASE void end_round(Hand *own, uint j) { eliminate_the_rest(own, j, 1); }

PHASE void put_multipliers(Hand *own, Dense a, Shelves shelves) {
    ROLLED_FOR (int column = own->team; column < min(a.rows, a.columns); column += TEAMS)
        EACH_ROW (r)
            if (column < place_in(own->ranks[r]))
                put(a, place_in(own->ranks[r]), column, shelves.finished[column / TEAMS][r]);
}

KERNEL shared_panel(STACK(stored, a), STACK(int, pivots), STACK(int, info), long origin, MEETING(meeting)) {
    local Desk desk;
    local Bid each[GROUP_SIZE];
    local int message;
    Meeting meeting = MEETING_OF(meeting);
    Dense a = DENSE(a, meeting.index);
    value finished[ITEM_COLUMNS][ITEM_ROWS];
    Shelves shelves = {0, START_OF(pivots, meeting.index) + origin, START_OF(info, meeting.index),
                       (int)origin, finished};
    Hand own;
    own.desk = &desk;
    take_slab(&own, meeting, a, ITEM);
    Attendance attendance = roll_call(meeting, &message);
    if (attendance != TOGETHER) {
        if (attendance == ALONE) factor_alone(a, shelves.pivots, shelves.info, shelves.origin, each);
        return;
    }
    uint j = 0, steps = min(a.rows, a.columns);
    ROLLED_FOR (; j < steps; end_round(&own, j - 1)) {
        ROLLED_FOR (uint end = min(j + TEAMS, steps); j < end; j++) {
            bid(&own, meeting, j);
            barrier(CLK_LOCAL_MEM_FENCE);
            post_row(&own, meeting, j);
            // A CPU runs a group's work-items one after another, so all must have posted before one waits.
            if (!ON_GPU) barrier(CLK_LOCAL_MEM_FENCE);
            fetch_pivot(&own, meeting, j);
            if (j > 0) put_away(&own, meeting, a, shelves, j - 1);
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
            follow_pivot(&own, meeting, j);
        }
    }
    put_away(&own, meeting, a, shelves, steps - 1);
    put_multipliers(&own, a, shelves);
}
