// Shell commands, captured output, threads and memory use.
#ifndef PROCESS_H
#define PROCESS_H

#include "harness/check.h"

// Runs a command that must succeed, and gives its stdout and stderr. The text lasts until the
// next command. See runner.c for the variables that a command can use.
const char *shell(const char *format, ...) PRINTF_LIKE(1);

// What this process writes to stderr between the two calls.
void capture_stderr(void);
const char *captured_stderr(void);

size_t occurrences(const char *text, const char *part);

// Runs `body` in `count` threads that start together, and waits for them.
void run_threads(size_t count, void (*body)(size_t index));

double resident_megabytes(void);
double seconds_now(void);

#endif
