// Every way by which control enters the library. It exports no name of the BLAS: binding/mod.rs says why.
// This is C because Rust cannot ask for a return address.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdarg.h>
#include <stddef.h>

// Elsewhere one signature would not do for all routines, and the library is empty.
#if defined(__x86_64__) || defined(__AARCH64EL__)

struct arguments {
    size_t words[15];
    double reals[2];
    va_list *further;
};

void clblas_host_enter(size_t door, const struct arguments *arguments);
void clblas_host_loaded(const void *module);
int clblas_host_locate(const void *address, Dl_info *info);
void clblas_host_start(void);
void clblas_host_finish(void);

__attribute__((visibility("hidden"))) void clblas_host_read_further(va_list *list, size_t *words, size_t count) {
    while (count--) *words++ = va_arg(*list, size_t);
}

// A door stands in for one function of one library. words.rs says why one signature serves all. Any further words are
// on the stack, where a variable list has them too.
#define DOOR(number)                                                                                        \
    static void door_##number(size_t a, size_t b, size_t c, size_t d, size_t e, size_t f, size_t g,         \
                              size_t h, size_t i, size_t j, size_t k, size_t l, size_t m, size_t n,         \
                              size_t o, double x, double y, ...) {                                          \
        va_list rest;                                                                                       \
        va_start(rest, y);                                                                                  \
        const struct arguments arguments = {{a, b, c, d, e, f, g, h, i, j, k, l, m, n, o}, {x, y}, &rest};  \
        clblas_host_enter(number, &arguments);                                                              \
        va_end(rest);                                                                                       \
    }
#define ADDRESS(number) door_##number,

// Each appends an octal digit to a number.
#define EIGHT(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define HALF(X, n, a, b, c, d) EIGHT(X, n##a) EIGHT(X, n##b) EIGHT(X, n##c) EIGHT(X, n##d)
#define SIXTY_FOUR(X, n) HALF(X, n, 0, 1, 2, 3) HALF(X, n, 4, 5, 6, 7)
#define QUARTER(X, n, a, b, c, d) SIXTY_FOUR(X, n##a) SIXTY_FOUR(X, n##b) SIXTY_FOUR(X, n##c) SIXTY_FOUR(X, n##d)
#define EVERY(X) \
    QUARTER(X, 00, 0, 1, 2, 3) QUARTER(X, 00, 4, 5, 6, 7) QUARTER(X, 01, 0, 1, 2, 3) QUARTER(X, 01, 4, 5, 6, 7)

EVERY(DOOR)
__attribute__((visibility("hidden"))) const void *const clblas_host_doors[] = {EVERY(ADDRESS)};
_Static_assert(sizeof clblas_host_doors / sizeof(void *) == 1024, "COUNT in binding/doors.rs must follow");

// The C runtime of every module calls this, if it exists, after the loader has bound the module and before its
// constructors run. It is meant for gprof, and a program that is built for gprof keeps its own.
void __gmon_start__(void) { clblas_host_loaded(__builtin_return_address(0)); }

__attribute__((constructor)) static void start(void) {
    clblas_host_loaded(start);
    clblas_host_start();
}

__attribute__((destructor)) static void finish(void) { clblas_host_finish(); }

// Programs ask which file holds their BLAS, as R does, and must not be told of a door.
int dladdr(const void *address, Dl_info *info) { return clblas_host_locate(address, info); }

// Under --as-needed a linker keeps only the libraries that a program takes a symbol from. Every program takes this.
int __libc_start_main(void *main, int count, void *words, void *init, void *fini, void *loader_fini, void *stack) {
    __typeof__(__libc_start_main) *glibcs = dlsym(RTLD_NEXT, "__libc_start_main");
    return glibcs(main, count, words, init, fini, loader_fini, stack);
}

#endif
