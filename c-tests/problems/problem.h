// What a trial gives a solver, and what it asks of the answer.
//
// Problems are well-conditioned, so a right answer is off by a few roundings and a wrong one by far more.
// `clblas verify` has the hard matrices.
#ifndef PROBLEM_H
#define PROBLEM_H

#include "problems/matrix.h"
#include "routines/call.h"

// One item of a call.
typedef struct {
    const Call *call;
    size_t index;
} Problem;

// Fills the inputs of every item.
void pose_problems(Call *call);

// Holds collected outputs to the equations that define them. With an `info` above 0, only getrf has any,
// and B must be as it was.
void judge(Problem problem, int info);

// The whole matrix that an operand stands for, before and after the call.
Matrix input(Problem problem, Slot slot);
Matrix output(Problem problem, Slot slot);

// Keeps the elements that the operand stores, rounded to its precision.
void set_input(Problem problem, Slot slot, Matrix values);

// The same dice each time, so that a judge can draw again what was posed.
Dice dice_of(Problem problem);
Matrix random_like(Problem problem, Slot slot, Dice *dice);

// The two may differ by a few roundings for each step of a factorisation, relative to what is wanted.
#define CHECK_NEAR(problem, got, wanted) check_near(problem, #got " is not " #wanted, got, wanted)
void check_near(Problem problem, const char *complaint, Matrix got, Matrix wanted);

// Each list ends with an entry that has no name.
typedef struct {
    const char *name;  // what a row `computes`
    void (*pose)(Problem problem, Dice *dice);  // The matrices are random until it sets them.
    void (*judge)(Problem problem);
} Formula;

extern const Formula CHOLESKY_FORMULAS[], LU_FORMULAS[], QR_FORMULAS[], SPECTRAL_FORMULAS[];

#endif
