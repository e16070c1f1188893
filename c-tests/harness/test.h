// The one header that a test file needs.
#ifndef TEST_H
#define TEST_H

#include "harness/process.h"
#include "interposer/interposer.h"
#include "routines/status.h"
#include "routines/trial.h"

// A test runs in a process of its own, after clblasSetup. It fails if it leaves an OpenCL object.
#define TEST(name)                                                   \
    static void name(void);                                          \
    __attribute__((constructor)) static void register_##name(void) { \
        register_test(__FILE__, #name, name);                        \
    }                                                                \
    static void name(void)

void register_test(const char *file, const char *name, void (*body)(void));

#endif
