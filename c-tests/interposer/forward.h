// What the interposer's files share.
#ifndef FORWARD_H
#define FORWARD_H

#include "interposer/interposer.h"

#ifdef _WIN32
void *driver_function(const char *name);
#else
#include <dlfcn.h>
#define driver_function(name) dlsym(RTLD_NEXT, name)
#endif

#define REAL(function)                                         \
    ({                                                         \
        static __typeof__(function) *_Atomic real;             \
        if (!real) real = driver_function(#function);          \
        real;                                                  \
    })

// CL_SUCCESS, or an error if it is this call's turn to fail.
cl_int injected_fault(const char *function);

// The body of a function that returns a status.
#define FORWARD(function, ...) (injected_fault(#function) ?: REAL(function)(__VA_ARGS__))

// The body of a function that returns an object and stores `status`, unless `refusal` is an error.
#define CREATE(kind, function, refusal, ...)                                \
    ({                                                                      \
        cl_int outcome = injected_fault(#function) ?: (refusal);            \
        void *object = outcome ? NULL : REAL(function)(__VA_ARGS__, &outcome); \
        if (status) *status = outcome;                                      \
        if (object) ledger.references[kind]++;                              \
        object;                                                             \
    })

// The body of a function that enqueues a command.
#define COMMAND_PARAMETERS cl_uint wait_count, const cl_event *wait_list, cl_event *event
#define ENQUEUE(function, ...) \
    count_command(FORWARD(function, __VA_ARGS__, wait_count, wait_list, event), event)
cl_int count_command(cl_int status, const cl_event *event);

#endif
