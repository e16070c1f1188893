// Runs each test in a child process, a few at a time, and prints the processor time of each
// and the output of those that fail.
#include <unistd.h>

#include "harness/system.h"
#include "harness/test.h"

static const char USAGE[] =
    "usage: suite [--list] [--verbose] [--jobs=N] [--no-fork] [--cache=FOLDER] [PART | -PART]...\n"
    "Runs the tests whose names hold some PART (all, if none is given) and no -PART.\n"
    "With --cache they share a disk cache, which those that watch builds cannot bear.\n";

// How the suite starts itself for one test.
#define AS_CHILD "--test-number=%zu"

enum { MAX_TESTS = 512 };

typedef struct {
    char name[160];
    void (*body)(void);
    intptr_t process;
    FILE *output;
} Test;

static Test tests[MAX_TESTS];
static size_t test_count, passed, failed;
static bool verbose;

void register_test(const char *file, const char *name, void (*body)(void)) {
    CHECK(test_count < MAX_TESTS);
    Test *test = &tests[test_count++];
    snprintf(test->name, sizeof test->name, "%.*s/%s", (int)strlen(file) - 2, file, name);
    test->body = body;
}

static void clear_settings(void) {
    for (char **entry = environ; *entry;) {
        char *name = strndup(*entry, strcspn(*entry, "="));
        if (strncmp(name, "CLBLAS_", strlen("CLBLAS_")) || !getenv(name)) entry++;
        else unsetenv(name), entry = environ;
        free(name);
    }
}

// The user's own settings, cache and tuning file are kept out.
static void prepare_environment(const char *cache) {
    export_folders();
    clear_settings();
    setenv("CLBLAS_CACHE_PATH", cache, 1);
    setenv("CLBLAS_TUNING_FILE", "", 1);
}

static void run_here(const Test *test) {
    make_scratch();
    CHECK_OK(clblasSetup());
    test->body();
    set_subject(NULL, NULL);
    close_default_device();
    clblasTeardown();
    check_nothing_is_alive();
    remove_scratch();
}

static void start(Test *test) {
    char argument[40];
    snprintf(argument, sizeof argument, AS_CHILD, (size_t)(test - tests));
    CHECK((test->output = tmpfile()));
    test->process = start_copy(argument, test->output);
}

static void report_next_to_end(void) {
    Ending ending = wait_for_a_copy();
    Test *test = tests;
    while (test->process != ending.process) test++;
    test->process = 0;

    *(ending.passed ? &passed : &failed) += 1;
    printf("%s %5.1f s  %s\n", ending.passed ? "ok  " : "FAIL", ending.processor_seconds, test->name);
    if (!ending.passed || verbose) {
        rewind(test->output);
        for (int byte; (byte = getc(test->output)) != EOF;) putchar(byte);
    }
    if (*ending.cause) printf("ended by %s\n", ending.cause);
    fflush(stdout);
    fclose(test->output);
}

static bool is_selected(const Test *test, char **parts) {
    bool any_wanted = false, wanted = false;
    for (; *parts; parts++) {
        bool excludes = **parts == '-', matches = strstr(test->name, *parts + excludes);
        if (excludes && matches) return false;
        any_wanted |= !excludes;
        wanted |= !excludes && matches;
    }
    return wanted || !any_wanted;
}

int main(int count, char **arguments) {
    size_t number;
    if (count == 2 && sscanf(arguments[1], AS_CHILD, &number) == 1 && number < test_count)
        return run_here(&tests[number]), EXIT_SUCCESS;

    const char *cache = "";
    bool list = false, no_fork = false;
    size_t jobs = 2, running = 0;
    for (arguments++; *arguments && !strncmp(*arguments, "--", 2); arguments++) {
        if (!strcmp(*arguments, "--list")) list = true;
        else if (!strcmp(*arguments, "--verbose")) verbose = true;
        else if (!strcmp(*arguments, "--no-fork")) no_fork = true;
        else if (!strncmp(*arguments, "--cache=", strlen("--cache="))) cache = *arguments + strlen("--cache=");
        else if (sscanf(*arguments, "--jobs=%zu", &jobs) != 1 || jobs == 0 || jobs > MAX_JOBS)
            return fputs(USAGE, stderr), EXIT_FAILURE;
    }
    prepare_environment(cache);

    for (Test *test = tests; test < tests + test_count; test++) {
        if (!is_selected(test, arguments)) continue;
        if (list) {
            puts(test->name);
        } else if (no_fork) {
            run_here(test);
            passed++;
        } else {
            if (running == jobs) report_next_to_end(), running--;
            start(test);
            running++;
        }
    }
    if (list) return EXIT_SUCCESS;
    while (running--) report_next_to_end();
    printf("%zu passed, %zu failed\n", passed, failed);
    return passed > 0 && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
