// Every routine against the host reference.
#include "harness/test.h"

TEST(every_routine_with_every_set_of_flags) {
    FOR_EVERY_ROUTINE(routine) {
        Call call = new_call(routine, 7);
        do try_call(call, default_device());
        while (next_flags(&call));
    }
}

TEST(every_routine_with_seeded_arguments) {
    Random random = 2012;
    FOR_EVERY_ROUTINE(routine)
        for (int round = 0; round < 20; round++)
            try_call(random_call(routine, round < 18 ? 20 : 100, &random), default_device());
}

// A trial fills what must not be read with NaN and infinity.
TEST(a_zero_alpha_reads_no_input_and_a_zero_beta_no_output) {
    static const double scalars[][2] = {{0, 0}, {0, 1}, {0, 2}, {1, 0}, {2, 0}};
    FOR_EVERY_ROUTINE(routine)
        for (size_t i = 0; i < COUNT(scalars) && strstr(routine->parameters, "ALPHA"); i++) {
            Call call = new_call(routine, 9);
            call.alpha = scalars[i][0];
            if (strstr(routine->parameters, "BETA")) call.beta = scalars[i][1];
            try_call(call, default_device());
        }
}

TEST(bandwidths_may_be_zero_or_exceed_the_matrix) {
    FOR_EVERY_ROUTINE(routine)
        for (size_t widths = 0; widths < 4 && routine->operands[A].storage == BAND; widths++) {
            Call call = new_call(routine, 4);
            call.sizes[K] = widths & 1 ? 11 : 0;
            call.sizes[L] = widths & 2 ? 9 : 0;
            do try_call(call, default_device());
            while (next_flags(&call));
        }
}

TEST(buffers_of_exactly_the_documented_size_are_enough) {
    FOR_EVERY_ROUTINE(routine) {
        Call call = new_call(routine, 5);
        make_data(&call);
        FOR_EVERY_OPERAND(slot, routine) call.operands[slot].length = end_of(&call, slot);
        place_data(&call, default_device());
        run_and_verify(&call, default_device());
        release(&call);
    }
}

TEST(rotm_with_each_flag) {
    for (int flag = -2; flag <= 1; flag++) {
        Call call = new_call(routine_named("Drotm"), 9);
        call.seed = flag + 2;  // The reference takes the flag from the seed.
        try_call(call, default_device());
    }
}
