// A CPU writes a copy of 8 MB or more past its caches, with stores that fault unless they are aligned.
#include "harness/test.h"

static void try_copy(const char *name, size_t side, size_t offset, size_t ld) {
    Call call = new_call(routine_named(name), side);
    call.sizes[M] = call.sizes[N] = side;
    call.operands[B].offset = offset;
    call.operands[B].ld = ld;
    try_call(call, default_device());
    call.flags[TRANS_A] = clblasConjTrans;
    try_call(call, default_device());
}

TEST(aligned_columns_with_ragged_ends) {
    try_copy("Somatcopy", 1501, 32, 1504);
    try_copy("Domatcopy", 1051, 32, 1056);
    try_copy("Comatcopy", 1051, 32, 1056);
    try_copy("Zomatcopy", 751, 32, 768);
}

TEST(an_odd_offset_or_leading_dimension) {
    try_copy("Somatcopy", 1501, 1, 1504);
    try_copy("Somatcopy", 1501, 32, 1505);
}
