// Clang stands for a strict driver: OpenCL C 1.2, warnings as errors, and no optional types
// beyond the routine's own.
#include "harness/test.h"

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
static void build_for(const Routine *routine, size_t size) {
    precision = routine->precision;
    Call call = new_call(routine, size);
    prepare(&call, default_device());
    CHECK_OK(invoke(&call));
    release(&call);
}

static void compile_everything(const char *style, const char *engine) {
    configure("CLBLAS_KERNEL_STYLE", style);
    configure("CLBLAS_ENGINE", engine);
    pose_as((Disguise){.knows_only_opencl_1_2 = true, .skips_launches = true, .on_build = compile});
    FOR_EVERY_ROUTINE(routine) build_for(routine, 70);
    CHECK(ledger.builds > 40);
}

TEST(cpu_kernels_build_without_a_warning) { compile_everything("cpu", "vector"); }
TEST(gpu_kernels_build_without_a_warning) { compile_everything("gpu", "portable"); }
