#include "routines/tour.h"

typedef struct {
    const char *family;
    size_t m, n, k;
    int flag_sets;
} Stop;

static const Stop USUAL[] = {
    {"axpy", 1, 2500, 1, 1},       {"dot", 1, 20001, 1, 1},       {"dotc", 1, 20001, 1, 1},
    {"asum", 1, 20001, 1, 1},      {"nrm2", 1, 20001, 1, 1},      {"amax", 1, 20001, 1, 1},
    {"gemv", 131, 1101, 1, 1},     {"gemv", 1101, 19, 1, 4},      {"gemv", 19, 1101, 1, 2},
    {"symv", 1, 1101, 1, 1},       {"hpmv", 1, 1101, 1, 1},       {"trsv", 1, 270, 1, 2},
    {"tbsv", 1, 140, 9, 2},        {"trsm", 135, 3, 1, 1},        {"trsm", 37, 35, 1, 4},
    {"omatcopy", 70, 67, 1, 4},    {"ger", 1101, 5, 1, 1},       {"geru", 1101, 5, 1, 1},
    {"min", 1, 20001, 1, 1},       {"had", 1, 5000, 1, 1},        {"axpyBatched", 1, 5000, 1, 1},
    {"im2col", 21, 30, 5, 1},      {"col2im", 21, 30, 5, 1},
    {"gemv", 771, 1101, 1, 1},     {"omatcopy", 300, 3, 1, 4},   {"omatcopy", 3, 300, 1, 4},
};
static const Stop DIRECT[] = {
    {"gemm", 9, 7, 1500, 2},       {"gemm", 127, 128, 40, 1},     {"gemm", 64, 63, 70, 2},
    {"gemm", 255, 15, 40, 2},      {"gemm", 15, 255, 40, 1},      {"symm", 35, 33, 1, 2},
};
static const Stop PACKED_PANELS[] = {
    {"gemm", 130, 35, 35, 2},      {"syrk", 1, 35, 20, 1},        {"trmm", 35, 9, 1, 1},
    {"gemmBatched", 9, 8, 7, 1},
};
static const Stop RESIDUES[] = {{"gemm", 9, 7, 35, 1}};
static const Stop WITHOUT_WORKSPACE[] = {{"convgemm", 9, 14, 2, 1}};

static const Stop BLOCKED_SOLVERS[] = {
    {"potrf", 1, 67, 1, 1},        {"getrf", 35, 34, 1, 1},       {"getrf", 830, 9, 1, 1},
    {"geqrf", 530, 3, 1, 1},       {"syevd", 1, 11, 1, 1},        {"heevd", 1, 11, 1, 1},
    {"syevd", 1, 35, 1, 1},        {"heevd", 1, 35, 1, 1},        {"gesvd", 34, 33, 1, 1},
    {"syevd", 1, 3, 1, 1},         {"heevd", 1, 3, 1, 1},
    {"getrfStridedBatched", 12, 10, 1, 1}, {"geqrfStridedBatched", 37, 15, 1, 1},
};

static void visit_stops(const Stop *stops, size_t count, Precision precision, void (*visit)(Call, Device *)) {
    for (const Stop *stop = stops; stop < stops + count; stop++)
        FOR_EVERY_ROUTINE_AND_SOLVER(routine) {
            if (routine->precision != precision || !is_family(routine, stop->family)) continue;
            Call call = sized_call(routine, stop->m, stop->n, stop->k);
            call.operands[X].inc = call.operands[Y].inc = call.operands[Z].inc = 1;
            for (int i = 0; i < stop->flag_sets; i++, next_flags(&call)) visit(call, default_device());
        }
}

void tour_kernels(const char *style, Precision precision, void (*visit)(Call, Device *)) {
    configure("CLBLAS_KERNEL_STYLE", style);
    configure("CLBLAS_ENGINE", "auto");
    FOR_EVERY_ROUTINE(routine)
        if (routine->precision == precision) visit(new_call(routine, 9), default_device());
    visit_stops(USUAL, COUNT(USUAL), precision, visit);
    configure("CLBLAS_ENGINE", "direct");
    visit_stops(DIRECT, COUNT(DIRECT), precision, visit);
    configure("CLBLAS_ENGINE", strcmp(style, "gpu") ? "vector" : "portable");
    visit_stops(PACKED_PANELS, COUNT(PACKED_PANELS), precision, visit);
    configure("CLBLAS_ENGINE", "residues");
    // A simulator takes long over their planes, of which single precision has the fewest.
    if (!strcmp(style, "gpu") && precision == SINGLE) visit_stops(RESIDUES, COUNT(RESIDUES), precision, visit);
    configure("CLBLAS_ENGINE", strcmp(style, "gpu") ? "vector" : "portable");
    configure("CLBLAS_WORKSPACE_MB", "0");
    visit_stops(WITHOUT_WORKSPACE, COUNT(WITHOUT_WORKSPACE), precision, visit);
    configure("CLBLAS_WORKSPACE_MB", "auto");
}

void tour_solvers(const char *style, Precision precision, bool in_blocks_too, void (*visit)(Call, Device *)) {
    configure("CLBLAS_KERNEL_STYLE", style);
    configure("CLBLAS_ENGINE", "auto");
    FOR_EVERY_SOLVER_IN(precision, solver) visit(sized_call(solver, 7, 5, 3), default_device());
    if (in_blocks_too) visit_stops(BLOCKED_SOLVERS, COUNT(BLOCKED_SOLVERS), precision, visit);
}
