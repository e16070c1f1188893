// The fewest and smallest calls that reach every kernel, with whole and ragged tiles.
#ifndef TOUR_H
#define TOUR_H

#include "routines/trial.h"

// `style` is "cpu" or "gpu". `visit` makes each call; try_call is one that does.
void tour_kernels(const char *style, Precision precision, void (*visit)(Call, Device *));

// Problems that are large enough to be cut into blocks take most of the time.
void tour_solvers(const char *style, Precision precision, bool in_blocks_too, void (*visit)(Call, Device *));

#endif
