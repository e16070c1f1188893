// What the runner needs of the operating system. linux/ and windows/ each have it.
#ifndef SYSTEM_H
#define SYSTEM_H

#include "harness/check.h"

enum { TIME_LIMIT_SECONDS = 600, MAX_JOBS = 64 };

typedef struct {
    intptr_t process;
    bool passed;
    double processor_seconds;
    char cause[80];  // Empty if the process ended by itself.
} Ending;

// Tells commands where the suite's files are, in $SUITE, and on Linux the library under test, in $LIBDIR.
void export_folders(void);

// Runs this program again with one argument. It is ended after the time limit, or with this process.
intptr_t start_copy(const char *argument, FILE *output);
Ending wait_for_a_copy(void);

// A test's own folder, in $SCRATCH.
void make_scratch(void);
void remove_scratch(void);

#endif
