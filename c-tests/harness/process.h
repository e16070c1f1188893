// Shell commands, captured output, threads and memory use.
#ifndef PROCESS_H
#define PROCESS_H

#include "harness/check.h"

// Runs a command that must succeed, and gives its stdout and stderr. The text lasts until the
// next command. See system.h for the variables that a command can use. On Windows the shell is
// cmd, and stderr needs its own 2>&1.
const char *shell(const char *format, ...) PRINTF_LIKE(1);
extern const char SHELL_PRELUDE[];

// What this process writes to stderr between the two calls.
void capture_stderr(void);
const char *captured_stderr(void);

size_t occurrences(const char *text, const char *part);

// Runs `body` in `count` threads that start together, and waits for them.
void run_threads(size_t count, void (*body)(size_t index));

double resident_megabytes(void);  // Only on Linux.
double seconds_now(void);

#endif
