// Runs each test in a child process, a few at a time, and prints the processor time of each
// and the output of those that fail.
#include <dlfcn.h>
#include <libgen.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/test.h"

static const char USAGE[] =
    "usage: suite [--list] [--verbose] [--jobs=N] [--no-fork] [PART | -PART]...\n"
    "Runs the tests whose names hold some PART (all, if none is given) and no -PART.\n";

enum { MAX_TESTS = 512, TIME_LIMIT_SECONDS = 600 };

typedef struct {
    char name[160];
    void (*body)(void);
    pid_t child;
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

static void export_folder_of(const char *variable, const char *file) {
    char *path = realpath(file, NULL);
    CHECK_THAT(path, "cannot find %s", file);
    setenv(variable, dirname(path), 1);
    free(path);
}

static void clear_settings(void) {
    for (char **entry = environ; *entry;) {
        char *name = strndup(*entry, strcspn(*entry, "="));
        if (strncmp(name, "CLBLAS_", strlen("CLBLAS_")) || !getenv(name)) entry++;
        else unsetenv(name), entry = environ;
        free(name);
    }
}

// Shell commands find the suite's files in $SUITE and the library under test in $LIBDIR.
// The user's own settings, cache and tuning file are kept out.
static void prepare_environment(void) {
    Dl_info library;
    CHECK(dladdr(dlsym(RTLD_NEXT, "clblasSetup"), &library));
    export_folder_of("LIBDIR", library.dli_fname);
    export_folder_of("SUITE", "/proc/self/exe");
    clear_settings();
    setenv("CLBLAS_CACHE_PATH", "", 0);
    setenv("CLBLAS_TUNING_FILE", "", 0);
}

static void run_here(const Test *test) {
    char scratch[] = "/tmp/clblas-test-XXXXXX";
    CHECK(mkdtemp(scratch));
    setenv("SCRATCH", scratch, 1);
    CHECK_OK(clblasSetup());
    test->body();
    set_subject(NULL, NULL);
    close_default_device();
    clblasTeardown();
    check_nothing_is_alive();
    shell("rm -r \"$SCRATCH\"");
}

static void start(Test *test) {
    test->output = tmpfile();
    fflush(stdout);
    test->child = fork();
    CHECK(test->output && test->child >= 0);
    if (test->child > 0) return;

    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(fileno(test->output), STDOUT_FILENO);
    dup2(fileno(test->output), STDERR_FILENO);
    alarm(TIME_LIMIT_SECONDS);
    run_here(test);
    exit(EXIT_SUCCESS);
}

static void report_next_to_end(void) {
    int status;
    struct rusage usage;
    pid_t child = wait3(&status, 0, &usage);
    Test *test = tests;
    while (test->child != child) test++;
    test->child = 0;

    *(status == 0 ? &passed : &failed) += 1;
    struct timeval busy;
    timeradd(&usage.ru_utime, &usage.ru_stime, &busy);
    printf("%s %5.1f s  %s\n", status == 0 ? "ok  " : "FAIL", busy.tv_sec + busy.tv_usec * 1e-6, test->name);
    if (status != 0 || verbose) {
        rewind(test->output);
        for (int byte; (byte = getc(test->output)) != EOF;) putchar(byte);
    }
    if (WIFSIGNALED(status)) printf("ended by signal: %s\n", strsignal(WTERMSIG(status)));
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
    (void)count;
    bool list = false, no_fork = false;
    size_t jobs = 2, running = 0;
    for (arguments++; *arguments && !strncmp(*arguments, "--", 2); arguments++) {
        if (!strcmp(*arguments, "--list")) list = true;
        else if (!strcmp(*arguments, "--verbose")) verbose = true;
        else if (!strcmp(*arguments, "--no-fork")) no_fork = true;
        else if (sscanf(*arguments, "--jobs=%zu", &jobs) != 1 || jobs == 0)
            return fputs(USAGE, stderr), EXIT_FAILURE;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    prepare_environment();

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
