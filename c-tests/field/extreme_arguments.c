// Arguments at the edges of their types get the status of the model, whose arithmetic cannot wrap.
#include <limits.h>

#include "harness/test.h"

static size_t extreme_size(Random *random) {
    static const int powers[] = {0, 1, 31, 32, 33, 60, 61, 62, 63, 64, 64};
    int power = RANDOM_PICK(random, powers);
    return (size_t)((Wide)1 << power) - 2 + random_below(random, 5);
}

static void make_extreme(Call *call, Random *random) {
    static const int increments[] = {INT_MIN, INT_MIN + 1, INT_MAX, 1 << 30, 0};
    Slot slot;
    do slot = random_below(random, SLOT_COUNT);
    while (call->routine->operands[slot].use == UNUSED);
    Operand *operand = &call->operands[slot];

    Axis *axis = random_below(random, 2) ? &call->down : &call->across;
    size_t *of_window[] = {&axis->taps, &axis->pad, &axis->stride, &axis->dilation};

    switch (random_below(random, takes(call->routine, "WINDOW") ? 18 : 12)) {
        case 12 ... 17: *RANDOM_PICK(random, of_window) = extreme_size(random); break;
        case 0 ... 3: call->sizes[M + random_below(random, 4)] = extreme_size(random); break;
        case 4: if (slot != SCRATCH) operand->offset = extreme_size(random); break;
        case 5 ... 6: operand->ld = extreme_size(random); break;
        case 7: operand->inc = RANDOM_PICK(random, increments); break;
        case 8: operand->buffer = NULL; break;
        case 9:
            if (!takes(call->routine, "STACK(A)")) break;
            *(random_below(random, 2) ? &call->batch : &operand->stride) = extreme_size(random);
            break;
        case 10: call->queues = NULL, call->queue_count = extreme_size(random); break;
        default: call->wait_count = extreme_size(random);
    }
}

TEST(seeded_extremes_in_every_routine) {
    Random random = 6;
    size_t refused = 0;
    FOR_EVERY_ROUTINE_AND_SOLVER(routine)
        for (int base = 0; base < 4; base++) {
            Call sound = random_call(routine, base + 1, &random);
            prepare(&sound, default_device());
            for (int round = 0; round < 500; round++) {
                Call call = sound;
                for (int changes = 0; changes <= round % 4; changes++) make_extreme(&call, &random);
                int status = expected_status(&call, true);
                if (status != clblasSuccess) check_refused(call, status), refused++;
            }
            verify_unchanged(&sound, default_device());
            release(&sound);
        }
    CHECK(refused > 1000 * (routine_count + solver_count));
}

// With one element or one line, a step is never taken, so any value is legal.
TEST(extreme_steps_that_are_never_taken) {
    static const struct { int inc; size_t ld; } steps[] = {{INT_MIN, SIZE_MAX}, {INT_MAX, SIZE_MAX / 2 + 1}};
    FOR_EVERY_FAMILY(routine)
        for (size_t i = 0; i < COUNT(steps); i++) {
            Call call = new_call(routine, 1);
            call.batch = call.sizes[M] = call.sizes[K] = call.sizes[L] = 1;
            call.down = call.across = (Axis){.taps = 1, .stride = steps[i].ld, .dilation = steps[i].ld};
            FOR_EVERY_OPERAND(slot, routine) {
                call.operands[slot].inc = steps[i].inc;
                call.operands[slot].ld = steps[i].ld;
                call.operands[slot].stride = steps[i].ld;
            }
            do try_call(call, default_device());
            while (next_flags(&call));
        }
}
