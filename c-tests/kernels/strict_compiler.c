// Clang stands for a strict driver: OpenCL C 1.2, warnings as errors, and no optional types
// beyond the routine's own.
#include "harness/test.h"
#include "routines/tour.h"

static Precision precision;

// Clang's quick declarations lack vload_half unless cl_khr_fp16 is on, though it is core OpenCL.
static const char SLOW_HEADER[] = "-cl-no-stdinc -Xclang -finclude-default-header";

static void compile(const char *source, const char *options) {
    char path[200];
    snprintf(path, sizeof path, "%s/program.cl", getenv("SCRATCH"));
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(source, file) >= 0 && fclose(file) == 0);
    shell("clang -fsyntax-only -target spir64 -cl-std=CL1.2 -Wall -Werror -Wno-unused-function "
          "-Xclang -cl-ext=-all%s %s %s program.cl",
          needs_doubles(precision) ? ",+cl_khr_fp64" : "", precision == HALF ? SLOW_HEADER : "", options);
}

// Nothing runs, which spares the real driver most of its work.
static void only_build(Call call, Device *device) {
    prepare(&call, device);
    CHECK_OK(invoke(&call));
    release(&call);
}

static void compile_everything(const char *style) {
    pose_as((Disguise){.knows_only_opencl_1_2 = true, .skips_launches = true, .on_build = compile});
    for (precision = SINGLE; precision <= HALF; precision++) tour_kernels(style, precision, only_build);
    // Real and complex, single and double: the solvers' sources tell no more apart.
    tour_solvers(style, precision = SINGLE, true, only_build);
    tour_solvers(style, precision = COMPLEX_DOUBLE, true, only_build);
    CHECK(ledger.builds > 60);
}

TEST(cpu_kernels_build_without_a_warning) { compile_everything("cpu"); }
TEST(gpu_kernels_build_without_a_warning) { compile_everything("gpu"); }
