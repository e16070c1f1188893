// Loads and calls builds of bound_module.c, by a script of pairs of words.
//
//   now FILE, lazy FILE, global FILE, deep FILE    loads it so
//   unload FILE                                    and says whether netlib's BLAS has gone with it
//   call FILE                                      its print_square
//   tail32 FILE, tail64 FILE                       its multiply, with integers of that width
//   find NAME                                      says whether the process has that symbol
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

typedef void Multiply(const char *, const char *, const void *, const void *, const void *, const double *,
                      const double *, const void *, const double *, const void *, const double *, double *,
                      const void *);

static void *loaded(const char *file) {
    void *module = dlopen(file, RTLD_LAZY | RTLD_NOLOAD);
    if (module) dlclose(module);
    return module;
}

static void load(const char *file, int mode) {
    if (!dlopen(file, mode)) puts(dlerror());
}

static void tail_call(const char *file, const void *two) {
    double a[] = {1, 2, 3, 4}, c[4] = {0}, one = 1, zero = 0;
    ((Multiply *)dlsym(loaded(file), "multiply"))("N", "N", two, two, two, &one, a, two, a, two, &zero, c, two);
    printf("%g %g %g %g\n", c[0], c[1], c[2], c[3]);
}

int main(int argc, char **argv) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (int at = 1; at + 1 < argc; at += 2) {
        const char *verb = argv[at], *object = argv[at + 1];
        if (!strcmp(verb, "now")) load(object, RTLD_NOW);
        else if (!strcmp(verb, "lazy")) load(object, RTLD_LAZY);
        else if (!strcmp(verb, "global")) load(object, RTLD_NOW | RTLD_GLOBAL);
        else if (!strcmp(verb, "deep")) load(object, RTLD_LAZY | RTLD_DEEPBIND);
        else if (!strcmp(verb, "unload")) dlclose(loaded(object)), printf("BLAS stays: %d\n", !!loaded("libblas.so.3"));
        else if (!strcmp(verb, "call")) ((void (*)(void))dlsym(loaded(object), "print_square"))();
        else if (!strcmp(verb, "tail32")) tail_call(object, (int[]){2, -1});
        else if (!strcmp(verb, "tail64")) tail_call(object, (long[]){2});
        else if (!strcmp(verb, "find")) printf("%s: %d\n", object, !!dlsym(RTLD_DEFAULT, object));
        else return printf("no verb %s\n", verb), 99;
    }
}
