// Prints the time that the front end adds to a call. `make bench-clblast` builds and runs it.
//
// The same work goes through both interfaces in alternate bursts, and only the enqueueing is timed.
// With alpha = 0 axpy launches nothing, which leaves the host's own time without the driver's noise.

#include <clBLAS-ext.h>
#include <clblast_c.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { N = 16, BURST = 32, ROUNDS = 501 };
typedef enum { IDLE_AXPY, AXPY, DOT, GEMM, ROUTINES } Routine;
static const char *const NAMES[] = {"saxpy, alpha = 0", "saxpy", "sdot", "sgemm"};

static cl_command_queue queue;
static cl_mem a, b, c;

static int through_clblas(Routine routine) {
    switch (routine) {
    case DOT:
        return clblasSdot(N, c, 0, a, 0, 1, b, 0, 1, clblasNoScratch, 1, &queue, 0, NULL, NULL);
    case GEMM:
        return clblasSgemm(clblasColumnMajor, clblasNoTrans, clblasNoTrans, N, N, N, 1, a, 0, N, b, 0, N, 0,
                           c, 0, N, 1, &queue, 0, NULL, NULL);
    default:
        return clblasSaxpy(N, routine == AXPY, a, 0, 1, c, 0, 1, 1, &queue, 0, NULL, NULL);
    }
}

static int through_clblast(Routine routine) {
    switch (routine) {
    case DOT:
        return CLBlastSdot(N, c, 0, a, 0, 1, b, 0, 1, &queue, NULL);
    case GEMM:
        return CLBlastSgemm(CLBlastLayoutColMajor, CLBlastTransposeNo, CLBlastTransposeNo, N, N, N, 1, a, 0,
                            N, b, 0, N, 0, c, 0, N, &queue, NULL);
    default:
        return CLBlastSaxpy(N, routine == AXPY, a, 0, 1, c, 0, 1, &queue, NULL);
    }
}

static double nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e9 + now.tv_nsec;
}

static double time_of_a_call(int (*call)(Routine), Routine routine) {
    double start = nanoseconds();
    for (int i = 0; i < BURST; i++) {
        if (call(routine) != 0) {
            fprintf(stderr, "%s\n", clblasLastErrorMessage());
            exit(1);
        }
    }
    double each = (nanoseconds() - start) / BURST;
    clFinish(queue);
    return each;
}

static int ascending(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

static double median(double *values) {
    qsort(values, ROUNDS, sizeof *values, ascending);
    return values[ROUNDS / 2];
}

// A GPU if there is one.
static cl_device_id find_device(void) {
    cl_platform_id platforms[16];
    cl_uint count = 0;
    cl_device_id device = NULL;
    clGetPlatformIDs(16, platforms, &count);
    for (int any = 0; any < 2; any++)
        for (cl_uint i = 0; i < count && i < 16 && !device; i++)
            clGetDeviceIDs(platforms[i], any ? CL_DEVICE_TYPE_ALL : CL_DEVICE_TYPE_GPU, 1, &device, NULL);
    return device;
}

int main(void) {
    static float zeros[N * N];
    char name[256] = "no device";
    cl_device_id device = find_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    a = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, NULL);
    b = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, NULL);
    c = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, NULL);
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
    clblasSetup();

    printf("%s; medians in ns\n%-18s %8s %8s\n", name, "call of size 16", "clBLAS", "added");
    for (Routine routine = 0; routine < ROUTINES; routine++) {
        double direct[ROUNDS], added[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            if (round % 2) added[round] = time_of_a_call(through_clblast, routine);
            direct[round] = time_of_a_call(through_clblas, routine);
            if (round % 2 == 0) added[round] = time_of_a_call(through_clblast, routine);
            added[round] -= direct[round];
        }
        printf("%-18s %8.0f %8.0f\n", NAMES[routine], median(direct), median(added));
    }
}
