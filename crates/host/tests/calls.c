// Makes level-3 calls of a BLAS, and compares each whole output array, guards and all, with
// what a second, untouched copy of the BLAS gives. The data are small integers, so both must be exact.
//
//   calls BLAS NAME_FORMAT 32|64 CALLS:LEAST_SIZE-MOST_SIZE|threads ROUTINE...
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "worker.h"

#define REQUIRE(condition, ...) ((condition) ? (void)0 : (fprintf(stderr, __VA_ARGS__), fputc('\n', stderr), _exit(1)))
#define W size_t
typedef void Routine(W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, double, double);

enum { GUARD = 40, UNTOUCHABLE = -777, THREADS = 4 };

static void *blas, *reference;
static const char *format;
static int is_cblas, has_long_integers;
static char **routines;

typedef struct {
    int is_double, parts, is_row_major;
    unsigned *seed;
    W words[15], referents[15][2];
    double reals[2];
    int word_count, real_count;
} Call;

typedef struct {
    void *numbers;
    size_t count, ld;
} Matrix;

static int below(Call *call, int limit) { return rand_r(call->seed) % limit; }

static double get(const Call *call, const void *numbers, size_t at) {
    return call->is_double ? ((const double *)numbers)[at] : ((const float *)numbers)[at];
}

static void set(const Call *call, void *numbers, size_t at, double value) {
    float single = value;
    if (call->is_double) memcpy((double *)numbers + at, &value, sizeof value);
    else memcpy((float *)numbers + at, &single, sizeof single);
}

static void add_word(Call *call, W word) { call->words[call->word_count++] = word; }

static void add_integer(Call *call, W value) {
    // What lies above a short integer must not count.
    *call->referents[call->word_count] = has_long_integers ? value : value | (W)0xbad << 32;
    add_word(call, is_cblas ? value : (W)call->referents[call->word_count]);
}

static void add_flag(Call *call, const char *letters, int first_in_cblas, int choice) {
    add_integer(call, is_cblas ? first_in_cblas + choice : letters[choice] + below(call, 2) * ('a' - 'A'));
}

static void add_scalar(Call *call, int is_complex, double real, double imaginary) {
    if (is_cblas && !is_complex) return set(call, &call->reals[call->real_count++], 0, real);
    set(call, call->referents[call->word_count], 0, real);
    set(call, call->referents[call->word_count], 1, imaginary);
    add_word(call, (W)call->referents[call->word_count]);
}

// Padded and guarded. `triangle` is 'U', 'L' or 0; what lies outside it holds `outside`.
static Matrix add_matrix(Call *call, size_t rows, size_t columns, char triangle, double outside,
                         double (*value)(Call *, size_t, size_t)) {
    size_t ld = (call->is_row_major ? columns : rows) + below(call, 4);
    size_t count = (2 * GUARD + ld * (call->is_row_major ? rows : columns)) * call->parts;
    Matrix matrix = {malloc(count * sizeof(double)), count, ld};
    for (size_t at = 0; at < count; at++) set(call, matrix.numbers, at, outside);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = triangle == 'U' ? i : 0; j < (triangle == 'L' ? i + 1 : columns); j++)
            for (int part = 0; part < call->parts; part++) {
                size_t element = GUARD + (call->is_row_major ? i * ld + j : i + j * ld);
                set(call, matrix.numbers, element * call->parts + part, part && i == j ? 0 : value(call, i, j));
            }
    add_word(call, (W)matrix.numbers + GUARD * call->parts * (call->is_double ? 8 : 4));
    add_integer(call, ld);
    return matrix;
}

static double small(Call *call, size_t i, size_t j) { return (void)i, (void)j, below(call, 7) - 3; }
static double unread(Call *call, size_t i, size_t j) { return (void)call, (void)i, (void)j, NAN; }

// No chain through this triangle is longer than two, so its solutions stay small integers.
static double solvable(Call *call, size_t i, size_t j) {
    return i == j ? 2 * below(call, 2) - 1 : i % 3 == j % 3 + 1 ? below(call, 3) - 1 : 0;
}

static void invoke(void *library, const char *routine, const Call *call) {
    char name[64];
    snprintf(name, sizeof name, format, routine);
    Routine *function = dlsym(library, name);
    REQUIRE(function, "%s", dlerror());
    const W *w = call->words;
    function(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12], w[13], w[14],
             call->reals[0], call->reals[1]);
}

static void check(const char *routine, unsigned *seed, int least, int most) {
    const unsigned first_seed = *seed;
    Call state = {.is_double = !!strchr("dz", *routine), .parts = strchr("cz", *routine) ? 2 : 1, .seed = seed};
    Call *call = &state;
    const char *family = routine + 1;
    int is_gemm = *family == 'g', is_in_place = *family == 't', is_hermitian = *family == 'h';
    int is_update = !!strchr(family, 'k'), has_side = !is_gemm && !is_update, is_complex = call->parts == 2;
    int right = below(call, 2), lower = below(call, 2), trans_a = below(call, 3), trans_b = below(call, 3);
    size_t m = least + below(call, most - least + 1), n = is_update ? m : (W)least + below(call, most - least + 1);
    size_t k = has_side ? (right ? n : m) : (W)least + below(call, most - least + 1);
    if (is_update && is_complex && trans_a) trans_a = 1 + is_hermitian;
    if (is_update) trans_b = !trans_a;

    if (is_cblas) add_word(call, 102 - (call->is_row_major = below(call, 2)));
    if (has_side) add_flag(call, "LR", 141, right);
    if (!is_gemm) add_flag(call, "UL", 121, lower);
    if (!has_side || is_in_place) add_flag(call, "NTC", 111, trans_a);
    if (is_gemm) add_flag(call, "NTC", 111, trans_b);
    if (is_in_place) add_flag(call, "NU", 131, below(call, 2));
    if (!is_update) add_integer(call, m);
    add_integer(call, n);
    if (!has_side) add_integer(call, k);
    add_scalar(call, is_complex && strcmp(family, "herk"), 2, -1);
    char triangle = "UL"[lower];
    Matrix a = has_side ? add_matrix(call, k, k, triangle, NAN, is_in_place ? solvable : small)
                        : add_matrix(call, trans_a ? k : m, trans_a ? m : k, 0, NAN, small);
    Matrix b = {0};
    if (has_side && !is_in_place) b = add_matrix(call, m, n, 0, NAN, small);
    if (is_gemm) b = add_matrix(call, trans_b ? n : k, trans_b ? k : n, 0, NAN, small);
    if (strchr(family, '2')) b = add_matrix(call, trans_a ? k : n, trans_a ? n : k, 0, NAN, small);
    int reads_c = is_in_place || below(call, 3);
    if (!is_in_place) add_scalar(call, is_complex && !(is_hermitian && is_update), -3 * reads_c, reads_c);
    int c_word = call->word_count;
    Matrix c = add_matrix(call, m, n, is_update ? triangle : 0, UNTOUCHABLE, reads_c ? small : unread);
    while (call->word_count < 15) add_word(call, 1);

    void *expected = memcpy(malloc(c.count * sizeof(double)), c.numbers, c.count * sizeof(double));
    feclearexcept(FE_DIVBYZERO);
    invoke(blas, routine, call);
    REQUIRE(!fetestexcept(FE_DIVBYZERO), "%s left a flag raised", routine);
    call->words[c_word] += (W)expected - (W)c.numbers;
    invoke(reference, routine, call);
    for (size_t at = 0; at < c.count; at++)
        REQUIRE(get(call, c.numbers, at) == get(call, expected, at),
                "%s %zux%zux%zu, seed %u: number %zu is %g, not %g", routine, m, n, k, first_seed, at,
                get(call, c.numbers, at), get(call, expected, at));
    free(a.numbers), free(b.numbers), free(c.numbers), free(expected);
}

static void check_all(unsigned seed, int calls, int least, int most) {
    for (char **routine = routines; *routine; routine++)
        for (int call = 0; call < calls; call++) check(*routine, &seed, least, most);
}

static void *in_a_thread(void *seed) { return check_all((W)seed, 5, 1, 100), NULL; }

int main(int argc, char **argv) {
    REQUIRE(argc > 5, "too few arguments");
    // The first is private, as a wheel's is.
    REQUIRE((blas = dlopen(argv[1], RTLD_NOW)), "%s", dlerror());
    REQUIRE((reference = dlmopen(LM_ID_NEWLM, argv[1], RTLD_NOW)), "%s", dlerror());
    format = argv[2], is_cblas = !!strstr(format, "cblas"), has_long_integers = atoi(argv[3]) == 64;
    routines = argv + 5;
    int calls, least, most, status;
    if (sscanf(argv[4], "%d:%d-%d", &calls, &least, &most) == 3) {
        check_all(getenv("SEED") ? atoi(getenv("SEED")) : 1, calls, least, most);
        printf("there is %s worker\n", has_worker() ? "a" : "no");
        return 0;
    }
    // Threads, and a fork while they are at work.
    check_all(1, 1, 50, 100);
    pthread_t threads[THREADS];
    for (W i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, in_a_thread, (void *)(i + 2));
    usleep(2000);
    if (fork() == 0) check_all(9, 3, 50, 100), _exit(0);
    for (W i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    REQUIRE(wait(&status) > 0 && status == 0, "the child failed");
}
