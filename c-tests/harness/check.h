// Assertions. A failed one prints where and why, and ends the process.
#ifndef CHECK_H
#define CHECK_H

#include <clBLAS-ext.h>
#include <clBLAS-solvers.h>
#include <clBLAS.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#ifdef _WIN32
#define PRINTF_LIKE(position) __attribute__((format(gnu_printf, position, position + 1)))
#else
#define PRINTF_LIKE(position) __attribute__((format(printf, position, position + 1)))
#endif

#define FAIL(...) fail_at(__FILE__, __LINE__, __VA_ARGS__)
#define CHECK(condition) ((condition) ? (void)0 : FAIL("%s", #condition))
#define CHECK_THAT(condition, ...) ((condition) ? (void)0 : FAIL(__VA_ARGS__))
#define CHECK_EQUAL(got, wanted) check_equal_at(__FILE__, __LINE__, #got, got, wanted)
#define CHECK_STATUS(got, wanted) check_status_at(__FILE__, __LINE__, #got, got, wanted)
#define CHECK_OK(got) check_status_at(__FILE__, __LINE__, #got, got, CL_SUCCESS)
#define CHECK_CONTAINS(text, part) check_contains_at(__FILE__, __LINE__, text, part)

_Noreturn void fail_at(const char *file, int line, const char *format, ...) PRINTF_LIKE(3);
void check_equal_at(const char *file, int line, const char *what, double got, double wanted);
void check_status_at(const char *file, int line, const char *what, int got, int wanted);
void check_contains_at(const char *file, int line, const char *text, const char *part);

// What this thread is doing, printed with a failure: `describe(subject)` gives the details.
void set_subject(void (*describe)(const void *), const void *subject);
void set_remark(const char *format, ...) PRINTF_LIKE(1);

// Zeroed memory.
void *allocate(size_t count, size_t size);

#endif
