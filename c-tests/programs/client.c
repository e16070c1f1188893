// An ordinary clBLAS program: one checked product, then the kind of ending that its argument names.
// Built with LOAD_AT_RUN_TIME, it opens the library itself and closes it with work in flight.
// A second argument names a library to load beside it.
#include <clBLAS.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#define LIBRARY "clBLAS.dll"
#define dlopen(name, flags) LoadLibraryA(name)
#define dlsym(library, name) (void *)GetProcAddress(library, name)
#define dlclose(library) !FreeLibrary(library)
#else
#include <dlfcn.h>
#define LIBRARY "libclBLAS.so.2"
#endif

enum { M = 4, N = 3, K = 5 };

static const char *ending = "teardown";
static __typeof__(clblasSetup) *setup;
static __typeof__(clblasTeardown) *teardown;
static __typeof__(clblasSgemm) *sgemm;

static void require(int status) {
    if (status == 0) return;
    printf("status %d\n", status);
    exit(EXIT_FAILURE);
}

static int ends_with(const char *name) { return !strcmp(ending, name); }

__attribute__((destructor)) static void static_destructor(void) {
    if (ends_with("destructor")) teardown();
}

#ifdef LOAD_AT_RUN_TIME
static void *library;

static void load(void) {
    library = dlopen(LIBRARY, RTLD_NOW);
    require(!library);
    setup = dlsym(library, "clblasSetup");
    teardown = dlsym(library, "clblasTeardown");
    sgemm = dlsym(library, "clblasSgemm");
}

static void unload(void) { require(dlclose(library)); }
#else
static void load(void) { setup = clblasSetup, teardown = clblasTeardown, sgemm = clblasSgemm; }

static void unload(void) {}
#endif

static cl_device_id first_device(void) {
    const cl_device_type types[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ALL};
    cl_platform_id platforms[16] = {0};
    cl_device_id device = NULL;
    require(clGetPlatformIDs(16, platforms, NULL));
    for (int type = 0; type < 2; type++)
        for (int i = 0; i < 16 && platforms[i]; i++)
            if (!clGetDeviceIDs(platforms[i], types[type], 1, &device, NULL)) return device;
    return NULL;
}

// The first product builds the kernels. The others are still running when main returns.
static void leave_work_in_flight(cl_context context, cl_command_queue queue) {
    enum { SIDE = 1000, SQUARE = SIDE * SIDE, PRODUCTS = 40 };
    static float zeros[2 * SQUARE];
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, NULL);
    cl_event events[PRODUCTS];
    for (int i = 0; i < PRODUCTS; i++)
        require(sgemm(clblasColumnMajor, clblasNoTrans, clblasNoTrans, SIDE, SIDE, SIDE, 1, buffer, 0, SIDE, buffer, 0,
                      SIDE, 0, buffer, SQUARE, SIDE, 1, &queue, 0, NULL, &events[i]));
    require(clFlush(queue) || clWaitForEvents(1, &events[0]));
}

int main(int count, char **arguments) {
    if (count > 1) ending = arguments[1];
    if (count > 2) require(!dlopen(arguments[2], RTLD_NOW));
    load();
    // Registered before the driver starts, so that it runs after the driver's own exit handlers.
    if (ends_with("atexit")) atexit(teardown);

    // One buffer holds A, B and C.
    struct { float a[K][M], b[N][K], c[N][M]; } data = {0};
    for (int p = 0; p < K; p++) {
        for (int i = 0; i < M; i++) data.a[p][i] = (i + 2 * p) % 7 - 3;
        for (int j = 0; j < N; j++) data.b[j][p] = (3 * p + j) % 5 - 2;
    }
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof data, &data, NULL);
    cl_event gate = clCreateUserEvent(context, NULL);

    require(setup());
    require(sgemm(clblasColumnMajor, clblasNoTrans, clblasNoTrans, M, N, K, 1, buffer, 0, M, buffer,
                  M * K, K, 0, buffer, M * K + K * N, M, 1, &queue, 1, &gate, NULL));
    unload();
    require(clSetUserEventStatus(gate, CL_COMPLETE));
    require(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof data, &data, 0, NULL, NULL));
    for (int j = 0; j < N; j++)
        for (int i = 0; i < M; i++) {
            for (int p = 0; p < K; p++) data.c[j][i] -= data.a[p][i] * data.b[j][p];
            require(data.c[j][i] != 0);
        }
    puts("exact");

    if (ends_with("busy")) return leave_work_in_flight(context, queue), EXIT_SUCCESS;
    if (ends_with("teardown")) teardown();
    require(clReleaseEvent(gate) || clReleaseMemObject(buffer) || clReleaseCommandQueue(queue) ||
            clReleaseContext(context));
}
