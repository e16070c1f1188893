// What each routine should compute, in plain loops on the host.
#ifndef REFERENCE_H
#define REFERENCE_H

#include "routines/call.h"

// Fills every operand's `after` from `before`. Solves and rotations first put inputs with a
// known answer into `before`.
void compute_reference(Call *call);

// The scalars of one item of a batch.
Value alpha_of(const Call *call, size_t item);
Value beta_of(const Call *call, size_t item);

// Whether the result involves a root or a division, and so cannot be exact.
bool is_rounded(const Routine *routine);

#endif
