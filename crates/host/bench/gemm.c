// Times warm calls of dgemm_ and sgemm_ through libclBLAS-host.so, beside the host BLAS and NVBLAS.
//
//   gemm LIBCLBLAS_HOST LARGEST_SIZE HOST_BLAS [NVBLAS]
#define _GNU_SOURCE
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef void Gemm(const char *, const char *, const int *, const int *, const int *, const void *, const void *,
                  const int *, const void *, const int *, const void *, void *, const int *, size_t, size_t);

enum { HOST, OURS, NVBLAS, SIDES, ROUNDS = 15, OFFLOADED = 512, LARGE = 2048 };
static const double ROUND_SECONDS = 0.004, SIDE_SECONDS = 0.4;

static int n, is_double;
static void *a, *b, *c;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}

static double get(const void *matrix, size_t at) {
    return is_double ? ((const double *)matrix)[at] : ((const float *)matrix)[at];
}

static void fill(void *matrix) {
    static unsigned long long state = 1;
    for (size_t at = 0; at < (size_t)n * n; at++) {
        state = state * 6364136223846793005 + 1;
        double value = (state >> 11) * 0x1p-52 - 1;
        if (is_double) ((double *)matrix)[at] = value;
        else ((float *)matrix)[at] = value;
    }
}

static double seconds_for_each(Gemm *gemm, long calls) {
    const double doubles[] = {1, 0};
    const float floats[] = {1, 0};
    const void *one = is_double ? (const void *)doubles : floats;
    const void *zero = is_double ? (const void *)(doubles + 1) : floats + 1;
    double start = now();
    for (long call = 0; call < calls; call++) gemm("N", "N", &n, &n, &n, one, a, &n, b, &n, zero, c, &n, 1, 1);
    return (now() - start) / calls;
}

static void check_some_elements(void) {
    for (int sample = 0; sample < 64; sample++) {
        size_t row = rand() % n, column = rand() % n;
        double sum = 0;
        for (size_t k = 0; k < (size_t)n; k++) sum += get(a, row + k * n) * get(b, k + column * n);
        if (fabs(sum - get(c, row + column * n)) <= n * (is_double ? 0x1p-50 : 0x1p-21)) continue;
        fprintf(stderr, "the product of size %d is wrong\n", n);
        exit(2);
    }
}

static int ascending(const void *x, const void *y) { return (*(const double *)x > *(const double *)y) * 2 - 1; }

// Each side gets the median of its rounds. They take turns, so that a drift of the machine touches all alike.
static void measure(Gemm *const gemms[], int sides, double medians[]) {
    double times[SIDES][ROUNDS], spent[SIDES] = {0};
    long calls[SIDES], rounds[SIDES] = {0};
    for (int side = 0; side < sides; side++) {
        // The host does the first calls while the device opens, builds its kernels and races.
        double warm_until = now() + (side != OURS || n < OFFLOADED ? 0 : n == OFFLOADED ? 8 : 3);
        while (now() < warm_until) seconds_for_each(gemms[side], 1);
        fill(c);
        seconds_for_each(gemms[side], 1);
        check_some_elements();
        calls[side] = 1;
        while (n < LARGE && seconds_for_each(gemms[side], calls[side]) * calls[side] < ROUND_SECONDS) calls[side] *= 2;
    }
    for (int turn = 0; turn < ROUNDS * sides; turn++) {
        // But a large round is one call, which would always meet the threads that the host BLAS leaves spinning.
        int side = n < LARGE ? turn % sides : turn / ROUNDS;
        if (spent[side] >= SIDE_SECONDS) continue;
        spent[side] += calls[side] * (times[side][rounds[side]++] = seconds_for_each(gemms[side], calls[side]));
    }
    for (int side = 0; side < sides; side++) {
        qsort(times[side], rounds[side], sizeof(double), ascending);
        medians[side] = times[side][rounds[side] / 2];
    }
}

static int next_size(void) { return n >= 4096 ? 2 * n : n & (n - 1) ? n / 3 * 4 : n / 2 * 3; }

static Gemm *find(const char *file, const char *name) {
    void *library = dlopen(file, RTLD_LAZY), *function = library ? dlsym(library, name) : NULL;
    if (function) return function;
    fprintf(stderr, "%s\n", dlerror());
    exit(2);
}

int main(int argc, char **argv) {
    int largest = argc > 3 ? atoi(argv[2]) : 0, misses = 0;
    size_t bytes = sizeof(double) * largest * largest;
    if (largest < 16 || !(a = malloc(bytes)) || !(b = malloc(bytes)) || !(c = malloc(bytes)))
        return fprintf(stderr, "usage: gemm LIBCLBLAS_HOST LARGEST_SIZE HOST_BLAS [NVBLAS], with a size from 16\n"), 2;
    // Once our library is loaded, the same names lead through it.
    const char *const names[] = {"sgemm_", "dgemm_"};
    Gemm *const plain[] = {find(argv[3], names[0]), find(argv[3], names[1])};
    if (!dlopen(argv[1], RTLD_NOW)) return fprintf(stderr, "%s\n", dlerror()), 2;
    printf("%-6s %5s %13s %13s %8s %13s %8s\n", "call", "size", "host us", "with us", "ratio", "NVBLAS us", "ratio");
    for (is_double = 1; is_double >= 0; is_double--) {
        const char *name = names[is_double];
        Gemm *gemms[SIDES] = {plain[is_double], find(argv[3], name)};
        for (n = 16; n <= largest; n = next_size()) {
            int sides = argc > 4 && n >= LARGE ? SIDES : NVBLAS;
            if (sides == SIDES) gemms[NVBLAS] = find(argv[4], name);
            double time[SIDES];
            fill(a), fill(b);
            measure(gemms, sides, time);
            printf("%-6s %5d %13.3f", name, n, 1e6 * time[HOST]);
            printf(" %13.3f %8.2f", 1e6 * time[OURS], time[HOST] / time[OURS]);
            if (sides == SIDES) printf(" %13.3f %8.2f", 1e6 * time[NVBLAS], time[NVBLAS] / time[OURS]);
            int is_missed = time[OURS] > 1.05 * time[HOST] + 100e-9 || (sides == SIDES && time[OURS] >= time[NVBLAS]);
            puts(is_missed ? "  MISSED" : "");
            fflush(stdout);
            misses += is_missed;
        }
    }
    return misses > 0;
}
