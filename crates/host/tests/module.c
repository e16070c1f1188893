// Multiplies two matrices with the dgemm called NAME, and prints the first element and a hash of all.
//
//   module SIZE              as a program, on as many threads as THREADS says
//   module SIZE MODULE...    the same in each of these builds of this file, loaded privately, REPEATS times in turn
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

void NAME(const char *, const char *, const long *, const long *, const long *, const double *, const double *,
          const long *, const double *, const long *, const double *, double *, const long *, size_t, size_t);

void multiply(long n) {
    double *a = malloc(n * n * sizeof *a), *c = calloc(n * n, sizeof *c), one = 1;
    // The first row is 1, 0, 0 and so on.
    for (long at = 0; at < n * n; at++) a[at] = at % n ? 1.0 / (at % 1009 + 1) : at == 0;
    NAME("N", "N", &n, &n, &n, &one, a, &n, a, &n, &one, c, &n, 1, 1);
    unsigned long hash = 0;
    for (size_t at = 0; at < n * n * sizeof *c; at++) hash = 31 * hash + ((unsigned char *)c)[at];
    printf("%g %lx\n", *c, hash);
    free(a), free(c);
}

static void *multiply_in_thread(void *size) { return multiply(atol(size)), NULL; }

int main(int argc, char **argv) {
    int others = getenv("THREADS") ? atoi(getenv("THREADS")) - 1 : 0;
    pthread_t threads[others + 1];
    for (int i = 0; i < others; i++) pthread_create(&threads[i], NULL, multiply_in_thread, argv[1]);
    if (argc == 2) multiply(atol(argv[1]));
    for (int i = 0; i < others; i++) pthread_join(threads[i], NULL);
    int repeats = getenv("REPEATS") ? atoi(getenv("REPEATS")) : 1;
    for (int turn = 0; turn < repeats * (argc - 2); turn++) {
        void *module = dlopen(argv[2 + turn % (argc - 2)], RTLD_NOW | RTLD_LOCAL);
        if (!module) return puts(dlerror()), 1;
        ((void (*)(long))dlsym(module, "multiply"))(atol(argv[1]));
    }
}
