// On a GPU, the small products of a batch share work-groups, and are read in squares.
#include "harness/test.h"

// The last group is not full. Aligned operands are read a column of a square at a time, unless that is ragged.
static void try_batch(const char *name, const size_t sizes[3], bool is_aligned) {
    enum { PRODUCTS = 67, LD = 36 };
    Call call = sized_call(routine_named(name), sizes[0], sizes[1], sizes[2]);
    call.batch = PRODUCTS;
    for (Slot slot = A; slot <= C && is_aligned; slot++)
        call.operands[slot].offset = 0, call.operands[slot].ld = LD, call.operands[slot].stride = LD * LD;
    for (int way = 0; way < 2; way++) {
        call.flags[TRANS_A] = way ? clblasConjTrans : clblasNoTrans;
        call.flags[TRANS_B] = way ? clblasConjTrans : clblasNoTrans;
        capture_stderr();
        try_call(call, default_device());
        CHECK_CONTAINS(captured_stderr(), "_batch, depth");
    }
}

// Teams of one work-item and of several, in one step and in many, and two tiles to a product.
TEST(products_of_every_form_share_groups) {
    static const size_t sizes[][3] = {{1, 2, 1}, {8, 4, 8}, {7, 5, 19}, {35, 3, 2}};
    static const char *const names[] = {"SgemmBatched", "ZgemmStridedBatched", "HgemmStridedBatched"};
    configure("CLBLAS_KERNEL_STYLE", "gpu");
    configure("CLBLAS_LOG", "trace");
    pose_as((Disguise){.compute_units = 1});
    for (size_t i = 0; i < COUNT(names) * COUNT(sizes); i++)
        for (int is_aligned = 0; is_aligned < 2; is_aligned++)
            try_batch(names[i / COUNT(sizes)], sizes[i % COUNT(sizes)], is_aligned);
}

// Mesa 22 ends a kernel's loops after 65,535 turns. The version of PoCL passes for an older one.
TEST(a_batch_too_deep_for_short_steps_takes_another_kernel) {
    pose_as((Disguise){.is_gpu = true, .platform = "rusticl", .name = "llvmpipe", .compute_units = 1});
    Call call = plain_gemm("ZgemmStridedBatched", 2, 2, 25000);
    call.batch = 32;
    call.operands[A].stride = call.operands[B].stride = SHARED_BY_ALL;
    try_call(call, default_device());
}
