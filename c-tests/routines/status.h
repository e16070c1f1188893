// The status that clBLAS gives for any arguments, worked out from the `checks` in routines.toml.
#ifndef STATUS_H
#define STATUS_H

#include "routines/call.h"

// `call` was prepared by a trial and then changed at will. Its flags are in range.
int expected_status(const Call *call, bool is_set_up);

// Invokes a call that must fail with `status`, enqueue nothing and leave its event slots alone.
void check_refused(Call call, int status);

#endif
