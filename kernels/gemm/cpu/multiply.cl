// The vector engine, and with PACKED = 0 the direct engine.
//
// One work-item does in turn what a GPU's group does at once: a block of GROUP_ROWS x GROUP_COLUMNS register
// tiles, through up to DEPTH terms at a step. The step's panels of A stream from the second cache past each strip's
// columns of B. Sums wait in private memory until their last step, so C is touched once.

OUT_OF_LINE void multiply_block(const Product *product, Range rows, Range columns) {
    Sums waiting[GROUP_ROWS * GROUP_COLUMNS];
    real a_room[ROOM(GROUP_ROWS * DEPTH * A_STEP)] __attribute__((aligned(64))),
        b_room[ROOM(SLAB_STRIPS * TILE_WIDTH * SLAB_PITCH)] __attribute__((aligned(64)));
    Range terms = overlap(product->job.depth, overlap(nonzero_terms(&product->of_rows, rows),
                                                      nonzero_terms(&product->of_columns, columns)));
    if (is_empty(terms)) terms = range(0, 0);
    // There is always one step, so that an empty sum reaches C too.
    int steps = max(pieces_in(terms, DEPTH), 1), in_strip = steps > 1 ? pieces_in(rows, TILE_HEIGHT) : 0;
    long step = min(even_piece(terms, steps, CELL), (long)DEPTH);

    for (int s = 0; s < steps; s++) {
        Panels panels = {.rows = rows, .depth = piece(terms, s, step)};
        find_panels(&panels, product, a_room);
        for (int number = 0; number < pieces_in(columns, SLAB_STRIPS * TILE_WIDTH); number++) {
            Range some = piece(columns, number, SLAB_STRIPS * TILE_WIDTH);
            if (!is_wanted(product->job, rows, some)) continue;
            multiply_slab(product, &panels, find_slab(product, &panels, some, b_room), some, terms,
                          waiting + number * SLAB_STRIPS * in_strip, in_strip);
        }
    }
}

// Cuts a job into equal blocks. With one step no sums wait, so a block is as large as its panels allow.
OUT_OF_LINE void multiply_job(uint group, MULTIPLY_PARAMETERS) {
    // Oclgrind cannot run a function that returns a struct straight into one whose address is passed on.
    Job job = JOB_OF(group);
    Product product = {job, a, b, reach_of(a), reach_of(b)};
    find_operands(&product, OPERAND_ARGUMENTS);
    Range rows = job.rows, columns = job.columns;
    long depth = max(job.depth.to - job.depth.from, (long)CELL);

    int down = pieces_in(rows, GROUP_ROWS * DEPTH / (int)min(depth, (long)DEPTH) * TILE_HEIGHT);
    long height = even_piece(rows, down, TILE_HEIGHT);
    int across = depth <= DEPTH
                     ? 1
                     : pieces_in(columns, GROUP_ROWS * GROUP_COLUMNS / (height / TILE_HEIGHT) * TILE_WIDTH);
    long width = even_piece(columns, across, TILE_WIDTH);
    for (int j = 0; j < across; j++) {
        for (int i = 0; i < down; i++) {
            Range own_rows = piece(rows, in_safe_order(&product.of_rows, i, down), height),
                  own_columns = piece(columns, in_safe_order(&product.of_columns, j, across), width);
            if (is_wanted(job, own_rows, own_columns)) multiply_block(&product, own_rows, own_columns);
        }
    }
}

KERNEL multiply(MULTIPLY_PARAMETERS) {
    if (is_called_off(workspace, plan.gate)) return;
    Rota rota;
    join_rota(&rota, counters, (uint)plan.jobs);
    for (uint job; draw_job(&rota, &job);) multiply_job(balanced(job, rota.jobs), MULTIPLY_ARGUMENTS);
}
