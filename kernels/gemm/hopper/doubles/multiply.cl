// Double precision on Hopper's tensor cores, straight from the caller's matrices. One group on each compute unit goes
// through many jobs. The host picks the size of the tile for each call, so that the tiles fill whole waves.

KERNEL multiply(MULTIPLY_PARAMETERS) {
    SPARE_THE_ASSEMBLER;
    local Shared shared __attribute__((aligned(128)));
    if (is_called_off(workspace, plan.gate)) return;
    uint warp = for_whole_warp((uint)ITEM / WARP);
    // All start with 128 registers.
    if (warp >= (MULTIPLIERS + MOVERS) / WARP) {
        SET_REGISTERS(dec, 72);
        run_fetchers(&shared, warp - (MULTIPLIERS + MOVERS) / WARP, MULTIPLY_ARGUMENTS);
    } else if (warp >= MULTIPLIERS / WARP) {
        SET_REGISTERS(dec, 56);
        open_signals(&shared, warp, plan);
        run_movers(&shared, MULTIPLY_ARGUMENTS);
    } else {
        SET_REGISTERS(inc, 192);
        open_signals(&shared, warp, plan);
        run_multipliers(&shared, warp, MULTIPLY_ARGUMENTS);
    }
}
