// Finds most operands that the guard will turn away, for a small part of the survey's cost. Each of an operand's SCOUTS
// groups takes a few neighbouring lines, and reads one run of them for each work-item.

// The largest element of a whole operand of normal data stands so much higher than that of a scout's runs.
#define UNSEEN_GROWTH 1.4f

// A guess at the operand's worst line, from lines of which one part in `enlargement` was read. A bad guess costs only speed.
INLINE Worst guess_from(local const Line *lines, float enlargement) {
    float spread = INFINITY, evennesses = 0, count = 0;
    UNROLLED_FOR (int i = 0; i < LINES; i++) {
        Line line = lines[i];
        spread = min(spread, line.spread);
        if (line.spread != INFINITY) evennesses += line.evenness, count++;
    }
    // The least evenness would be mostly chance.
    return (Worst){as_uint(spread * max(enlargement / UNSEEN_GROWTH, 1.0f)),
                   as_uint(count > 0 ? evennesses / count : 1.0f)};
}

KERNEL scout(OPERAND_PARAMETERS) {
    local Tally tallies[GROUP_SIZE];
    local Line lines[LINES];
    uint product = GROUP / (2 * SCOUTS), operand = GROUP / SCOUTS % 2, own = GROUP % SCOUTS;
    Matrix m = operand ? b : a;
    Share share = own_share(m);
    // Near both ends, where the lines of a triangle are short.
    long first_line = view_rows(m) * (1 + 6 * own / (SCOUTS - 1)) / 8 / LINES * LINES;
    Reader reader = open_reader((operand ? b_data : a_data) + operand_offset(plan, entries, product, operand),
                                m, first_line + share.line);
    bool is_wanted = !is_called_off(workspace, plan.gate);
    Tally tally = {ZERO};
    if (is_wanted) {
        Run run;
        read_ahead(&run, &reader, m, share.sharer * max(reader.runs, (uint)SHARERS) / SHARERS);
        UNROLLED_FOR (int k = 0; k < RUN_ELEMENTS; k++) meet(&tally, fabs(run.elements[k]), k);
    }
    hand_in(tallies, share, tally);
    barrier(CLK_LOCAL_MEM_FENCE);
    gather_heaps(tallies);
    barrier(CLK_LOCAL_MEM_FENCE);
    int reals = (int)view_columns(m) * PARTS, seen = min(reals, SHARERS * RUN);
    if (ITEM < LINES) lines[ITEM] = describe_own_line(tallies, seen);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!is_wanted || ITEM > 0) return;

    global Findings *findings = findings_of(workspace, plan, product);
    findings->scouted[operand][own] = guess_from(lines, (float)reals / seen);
    if (own == 0) findings->worst[operand] = FLAWLESS;
    if (own == 0 && operand == 0) findings->votes = 0;
}
