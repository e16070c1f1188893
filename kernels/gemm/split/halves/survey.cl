// Describes each line of both operands. A group takes LINES of them, or one of the SAMPLES.

// A work-item takes every SHARERS-th run of its line, and reads each one turn ahead.
INLINE void tally_share(Tally *tally, const Reader *reader, Matrix m, int sharer) {
    Run next;
    next.halves[0] = next.halves[1] = 0;
    ROLLED_FOR (int index = sharer - SHARERS; index < (int)reader->runs; index += SHARERS) {
        value sizes[RUN_ELEMENTS];
        UNROLLED_FOR (int k = 0; k < RUN_ELEMENTS; k++) sizes[k] = fabs(next.elements[k]);
        read_ahead(&next, reader, m, index + SHARERS);
        if (index < 0) continue;
        UNROLLED_FOR (int k = 0; k < RUN_ELEMENTS; k++) meet(tally, sizes[k], index * RUN_ELEMENTS + k);
    }
}

INLINE Worst worst_of(local const Line *lines) {
    Worst worst = FLAWLESS;
    UNROLLED_FOR (int i = 0; i < LINES; i++) {
        Line line = lines[i];
        worst = worse_of(
            worst, (Worst){as_uint(line.spread), as_uint(line.evenness), line.peak, line.is_barely_split});
    }
    return worst;
}

INLINE void report(global Worst *of_operand, Worst own) {
    atomic_min(&of_operand->spread, own.spread);
    atomic_min(&of_operand->evenness, own.evenness);
    atomic_max(&of_operand->peak, own.peak);
    atomic_or(&of_operand->is_barely_split, own.is_barely_split);
}

// With no `a_groups`, the lines of B are those of A too.
KERNEL survey(OPERAND_PARAMETERS, long a_groups, long groups_of_product) {
    local Tally tallies[GROUP_SIZE];
    local Line lines[LINES];
    local Walk walk;
    uint product = GROUP / (uint)groups_of_product, own = GROUP - product * (uint)groups_of_product;
    global Findings *findings = findings_of(workspace, plan, product);
    bool is_wanted = !is_called_off(workspace, plan.gate) && is_promising(findings, a);
    // PoCL 3.1 now and then loses the tallies if a return comes before the barrier.
    if (ON_HOPPER & !is_wanted) return;
    a_data += operand_offset(plan, entries, product, 0);
    b_data += operand_offset(plan, entries, product, 1);
    long group = (long)own - SAMPLES;
    bool has_sample = is_wanted && group < 0, has_lines = is_wanted && group >= 0, is_a = group < a_groups;
    long first_line = (is_a ? group : group - a_groups) * LINES;
    Matrix m = is_a ? a : b;
    Share share = own_share(m);
    Reader reader = open_reader(is_a ? a_data : b_data, m, first_line + share.line);
    Tally tally = {ZERO};
    if (has_sample) walk.legs[ITEM] = own_leg(a_data, a, b_data, b, own);
    if (has_lines) tally_share(&tally, &reader, m, share.sharer);
    hand_in(tallies, share, tally);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (has_sample) add_up_stretches(&walk);
    if (has_lines) gather_heaps(tallies);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (has_sample) follow_stretches(&walk, a);
    if (has_lines && ITEM < LINES) {
        Line found = lines[ITEM] = describe_own_line(tallies, (int)view_columns(a) * PARTS);
        *line_at(findings, is_a, first_line + ITEM) = found;
        if (a_groups == 0) *line_at(findings, true, first_line + ITEM) = found;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (has_sample && ITEM == 0) atomic_add(&findings->votes, outcome_of(&walk, a));
    if (has_lines && ITEM < 2 && (ITEM == !is_a || a_groups == 0))
        report(findings->worst + ITEM, worst_of(lines));
}
