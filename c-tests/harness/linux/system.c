#include "harness/system.h"

#include <dlfcn.h>
#include <libgen.h>
#include <malloc.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/process.h"

const char SHELL_PRELUDE[] = "exec 2>&1; set -e; cd \"$SCRATCH\"; ";

static void export_folder_of(const char *variable, const char *file) {
    char *path = realpath(file, NULL);
    CHECK_THAT(path, "cannot find %s", file);
    setenv(variable, dirname(path), 1);
    free(path);
}

void export_folders(void) {
    Dl_info library;
    CHECK(dladdr(dlsym(RTLD_NEXT, "clblasSetup"), &library));
    export_folder_of("LIBDIR", library.dli_fname);
    export_folder_of("SUITE", "/proc/self/exe");
}

intptr_t start_copy(const char *argument, FILE *output) {
    pid_t child = fork();
    CHECK(child >= 0);
    if (child > 0) return child;

    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(fileno(output), STDOUT_FILENO);
    dup2(fileno(output), STDERR_FILENO);
    alarm(TIME_LIMIT_SECONDS);
    execl("/proc/self/exe", "suite", argument, NULL);
    FAIL("the suite cannot start itself");
}

Ending wait_for_a_copy(void) {
    int status;
    struct rusage usage;
    struct timeval busy;
    Ending ending = {.process = wait3(&status, 0, &usage)};
    timeradd(&usage.ru_utime, &usage.ru_stime, &busy);
    ending.passed = status == 0;
    ending.processor_seconds = busy.tv_sec + busy.tv_usec * 1e-6;
    if (WIFSIGNALED(status)) snprintf(ending.cause, sizeof ending.cause, "signal: %s", strsignal(WTERMSIG(status)));
    return ending;
}

void make_scratch(void) {
    char scratch[] = "/tmp/clblas-test-XXXXXX";
    CHECK(mkdtemp(scratch));
    setenv("SCRATCH", scratch, 1);
}

void remove_scratch(void) { shell("rm -r \"$SCRATCH\""); }

double resident_megabytes(void) {
    malloc_trim(0);
    size_t pages;
    FILE *statm = fopen("/proc/self/statm", "r");
    CHECK(statm && fscanf(statm, "%*u %zu", &pages) == 1);
    fclose(statm);
    return pages * (sysconf(_SC_PAGESIZE) / 1048576.0);
}
