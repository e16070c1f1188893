// Packs both operands of every product as three parts of each float.

KERNEL pack(PACK_PARAMETERS) {
    local Tally tally;
    if (is_called_off(workspace, plan.gate)) return;
    Strip strip;
    open_strip(&strip, PACK_ARGUMENTS);
    ROLLED_FOR (int step = strip.first - 1; step < strip.end; step++) {
        turn_to(&strip, step, a, b);
        if (step >= strip.first) write_thirds(&strip.piece, a, b, &tally);
    }
}
