// Calls routines of LAPACK, and prints every number that they may have changed, padding and guards too.
//
//   solves LIBRARY FORMAT INTEGER_BITS CALL...
//
// A CALL is a routine's name and a word for each argument but the last:
//   =U          that letter             m n k ld    a size          lw      the length of a working array
//   G H         a general matrix, or a Hermitian positive definite one      Z       zeros
//   P           pivots                  v           small numbers   i       an integer that it writes
//   w           a working array, whose first number must become a length   r lr    w and lw, if complex
// After a matrix, | prints magnitudes because signs are free, - prints nothing, and ! puts in a NaN.
// SIZE in the environment is n, REPEATS how often each call is made, and SMALL_STACK asks for the least stack.
#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define W void *
typedef void Routine(W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W);
enum { MOST = 26 };

static Routine *routine;
static long n, ld, has_long_integers, is_double, parts;

static double get(void *array, long at) { return is_double ? ((double *)array)[at] : ((float *)array)[at]; }

static void set(void *array, long at, double value) {
    if (is_double) ((double *)array)[at] = value;
    else ((float *)array)[at] = value;
}

static double scattered(unsigned long seed) {
    for (int round = 0; round < 3; round++) seed = (seed ^ seed >> 29) * 6364136223846793005 + 1;
    return (seed >> 40) * 0x1p-23 - 1;
}

static double element(char kind, long row, long column, int part) {
    long low = row < column ? row : column, high = row + column - low, side = (row > column) - (row < column);
    if (kind == 'H') return scattered(2 * (low * ld + high) + part) * (part ? side : 1) + (side || part ? 0 : n + 3 * row);
    return kind == 'Z' ? 0 : scattered(2 * (column * ld + row) + part) * (kind == 'v' ? 0.1 : 1);
}

static void *argument(const char *word) {
    long length = 8 * ld * ld + 10000;
    void *room = calloc(length, 16);
    if (*word == '=') *(char *)room = word[1];
    if (strchr("mnkl", *word))
        *(long *)room = *word == 'm' ? n + 11 : *word == 'n' ? n : *word == 'k' ? 7 : word[1] == 'd' ? ld : length;
    for (long at = 0; *word == 'P' && at < n; at++) {
        if (has_long_integers) ((long *)room)[at] = at + 1 + 5 * at % (n - at);
        else ((int *)room)[at] = at + 1 + 5 * at % (n - at);
    }
    for (long at = 0; strchr("GHZv", *word) && at < ld * ld * parts; at++)
        set(room, at, element(*word, at / parts % ld, at / parts / ld, at % parts));
    if (strchr(word, '!')) set(room, (3 * ld + 3) * parts, NAN);
    return room;
}

static void print(const char *word, void *room) {
    long count = strchr(word, '-') ? 0 : strchr("GHZ", *word) ? ld * ld * parts : strchr("vP", *word) ? 2 * ld : !!strchr("wi", *word);
    for (long at = 0; at < count; at++) {
        if (strchr("Pi", *word)) printf("%d\n", ((int *)room)[at]);
        else if (*word == 'w') printf("%d\n", get(room, at) >= 1);
        else if (!strchr(word, '|')) printf("%.9g\n", get(room, at));
        else if (at % parts == 0) printf("%.9g\n", hypot(get(room, at), parts > 1 ? get(room, at + 1) : 0));
    }
}

static void *invoke(void *arguments) {
    void **a = arguments;
    routine(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13], a[14], a[15], a[16],
            a[17], a[18], a[19], a[20], a[21], a[22], a[23], a[24], a[25]);
    return NULL;
}

static void invoke_on_small_stack(void *arguments) {
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, sysconf(_SC_THREAD_STACK_MIN));
    if (pthread_create(&thread, &attributes, invoke, arguments) || pthread_join(thread, NULL)) abort();
}

static void call(void *library, const char *format, const char *text) {
    char line[256], symbol[64], *words[MOST];
    void *a[MOST];
    snprintf(line, sizeof line, "%s i", text);
    snprintf(symbol, sizeof symbol, format, strtok(line, " "));
    is_double = *text == 'd' || *text == 'z', parts = *text == 'c' || *text == 'z' ? 2 : 1;
    int count = 0;
    for (char *word; (word = strtok(NULL, " "));)
        if (parts == 2 || (strcmp(word, "r") && strcmp(word, "lr"))) a[count] = argument(words[count] = word), count++;
    // The hidden lengths.
    for (int at = count; at < MOST; at++) a[at] = (void *)1;
    *(long *)a[count - 1] = 77;
    if (!(routine = dlsym(library, symbol))) exit(puts(dlerror()));
    if (getenv("SMALL_STACK")) invoke_on_small_stack(a);
    else invoke(a);
    for (int at = 0; at < count; at++) {
        if (!getenv("REPEATS")) print(words[at], a[at]);
        free(a[at]);
    }
}

int main(int argc, char **argv) {
    void *library = dlopen(argv[1], RTLD_NOW);
    if (!library) return puts(dlerror()), 1;
    has_long_integers = atoi(argv[3]) == 64;
    n = getenv("SIZE") ? atol(getenv("SIZE")) : 37, ld = n + 14;
    for (int at = 4; at < argc; at++)
        for (int turn = getenv("REPEATS") ? atoi(getenv("REPEATS")) : 1; turn > 0; turn--) call(library, argv[2], argv[at]);
}
