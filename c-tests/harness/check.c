#include "harness/check.h"

#include <stdarg.h>
#include <unistd.h>

static _Thread_local struct {
    void (*describe)(const void *);
    const void *subject;
    char remark[200];
} doing;

void set_subject(void (*describe)(const void *), const void *subject) {
    doing.describe = describe;
    doing.subject = subject;
}

void set_remark(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(doing.remark, sizeof doing.remark, format, arguments);
    va_end(arguments);
}

// Failures go to stdout because some tests capture stderr.
void fail_at(const char *file, int line, const char *format, ...) {
    flockfile(stdout);
    printf("%s:%d: ", file, line);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
    if (doing.remark[0]) printf("  with: %s\n", doing.remark);
    if (doing.subject) doing.describe(doing.subject);
    fflush(stdout);
    _exit(EXIT_FAILURE);
}

void check_equal_at(const char *file, int line, const char *what, double got, double wanted) {
    if (got != wanted) fail_at(file, line, "%s is %.17g, not %.17g", what, got, wanted);
}

void check_status_at(const char *file, int line, const char *what, int got, int wanted) {
    if (got == wanted) return;
    fail_at(file, line, "%s gave %s (%d), not %s (%d)\n  last error: %s", what,
            clblasStatusString(got), got, clblasStatusString(wanted), wanted,
            clblasLastErrorMessage());
}

void check_contains_at(const char *file, int line, const char *text, const char *part) {
    if (!strstr(text, part)) fail_at(file, line, "\"%s\" is missing from:\n%s", part, text);
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    CHECK_THAT(memory, "no memory for %zu elements", count);
    return memory;
}
