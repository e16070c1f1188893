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

// One that needs Linux's shell or its account of memory; or a driver that passes a failed event on, or on which the
// library needs no buffers and launches for proofs. Elsewhere it is compiled and left out.
#ifdef __linux__
#define LINUX_TEST TEST
#else
#define LINUX_TEST(name) static inline void name(void)
#endif

void register_test(const char *file, const char *name, void (*body)(void));

#endif
