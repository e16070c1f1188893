// A trial gives a call data and buffers, and holds the buffers to the reference afterwards.
//
// Inputs are small integers, so results must be exact. Whatever must not be read holds NaN, and
// everything around an output holds a guard value. A solver's data and verdict come from problems/.
#ifndef TRIAL_H
#define TRIAL_H

#include "harness/device.h"
#include "routines/call.h"

// The whole of a trial: prepare, run, verify, release.
void try_call(Call call, Device *device);

// Every routine of one precision, or every family, once at this size.
void try_every_routine(Precision precision, size_t size, Device *device);
void try_every_family(size_t size, Device *device);

// A plain product: alpha 1, beta 0, no offsets.
Call plain_gemm(const char *name, size_t m, size_t n, size_t k);

// Fills the host copies and chooses padded leading dimensions and strides where they are 0.
void make_data(Call *call);

// Gives each operand without a buffer one of its own, and uploads the data. An operand that
// already has one passes a reference to the trial.
void place_data(Call *call, Device *device);
void prepare(Call *call, Device *device);
void upload(const Call *call, const Device *device);

// Invokes a prepared call, which must succeed, and verifies it.
void run_and_verify(const Call *call, const Device *device);
void verify(const Call *call, const Device *device);
// Reads a solver's outputs into `after`, and checks only that all else is as it was.
void collect(const Call *call, const Device *device);
void verify_unchanged(const Call *call, const Device *device);
void release_buffers_of(Call *call);
void release(Call *call);

// A stride of 0 shares an input between the items of a batch; this asks make_data for that.
#define SHARED_BY_ALL SIZE_MAX

#endif
