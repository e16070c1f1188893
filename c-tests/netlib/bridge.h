// A stand-in for libblas.so.3 that does no arithmetic: each call goes to clblas*, on copies of the
// caller's arrays. entry_points.c has the Fortran and CBLAS functions; bridge.c moves the data.
#ifndef BRIDGE_H
#define BRIDGE_H

#include "routines/call.h"

typedef struct {
    Call call;
    void *arrays[SLOT_COUNT];
    Element result;
} HostCall;

HostCall begin_host_call(const char *routine_name);
void run_host_call(HostCall *host);
const void *run_for_result(HostCall *host);

#endif
