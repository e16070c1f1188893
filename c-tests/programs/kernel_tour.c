// kernel-tour LETTER: the fewest and smallest calls of one precision that reach every GPU kernel,
// with whole and ragged tiles. A simulator has no time for more.
#include "routines/trial.h"

typedef struct {
    const char *engine, *family;
    size_t m, n, k;
    int flag_sets;
} Stop;

static const Stop STOPS[] = {
    {"auto", "axpy", 1, 2500, 1, 1},       {"auto", "dot", 1, 20001, 1, 1},
    {"auto", "dotc", 1, 20001, 1, 1},      {"auto", "asum", 1, 20001, 1, 1},
    {"auto", "nrm2", 1, 20001, 1, 1},      {"auto", "amax", 1, 20001, 1, 1},
    {"auto", "gemv", 131, 1101, 1, 1},     {"auto", "gemv", 1101, 19, 1, 4},
    {"auto", "gemv", 19, 1101, 1, 2},      {"auto", "symv", 1, 1101, 1, 1},
    {"auto", "hpmv", 1, 1101, 1, 1},       {"auto", "trsv", 1, 270, 1, 2},
    {"auto", "tbsv", 1, 140, 9, 2},        {"auto", "trsm", 135, 3, 1, 1},
    {"auto", "trsm", 37, 35, 1, 4},        {"auto", "omatcopy", 70, 67, 1, 4},
    {"direct", "gemm", 9, 7, 1500, 2},     {"direct", "gemm", 127, 128, 40, 1},
    {"direct", "gemm", 64, 63, 70, 2},     {"direct", "gemm", 255, 15, 40, 2},
    {"direct", "gemm", 15, 255, 40, 1},    {"direct", "symm", 35, 33, 1, 2},
    {"portable", "gemm", 130, 35, 35, 2},  {"portable", "syrk", 1, 35, 20, 1},
    {"portable", "trmm", 35, 9, 1, 1},     {"portable", "gemmBatched", 9, 8, 7, 1},
};

static void visit(const Stop *stop, const Routine *routine) {
    Call call = new_call(routine, 1);
    call.sizes[M] = stop->m, call.sizes[N] = stop->n, call.sizes[K] = stop->k;
    call.operands[X].inc = call.operands[Y].inc = 1;
    for (int i = 0; i < stop->flag_sets; i++, next_flags(&call)) try_call(call, default_device());
}

int main(int count, char **arguments) {
    const char *letters = "SDCZH", *letter = count == 2 ? strchr(letters, arguments[1][0]) : NULL;
    CHECK_THAT(letter, "usage: kernel-tour S|D|C|Z|H");
    Precision precision = letter - letters;
    configure("CLBLAS_KERNEL_STYLE", "gpu");
    char name[200];
    CHECK_OK(clGetDeviceInfo(default_device()->id, CL_DEVICE_NAME, sizeof name, name, NULL));
    printf("on %s\n", name);
    try_every_routine(precision, 9, default_device());
    for (const Stop *stop = STOPS; stop < STOPS + COUNT(STOPS); stop++) {
        if (strcmp(stop->engine, getenv("CLBLAS_ENGINE") ?: "auto")) configure("CLBLAS_ENGINE", stop->engine);
        FOR_EVERY_ROUTINE(routine)
            if (routine->precision == precision && is_family(routine, stop->family)) visit(stop, routine);
    }
    close_default_device();
    clblasTeardown();
}
